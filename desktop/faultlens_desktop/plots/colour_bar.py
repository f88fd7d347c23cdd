"""The colours of a picture, and the scale that says what they mean."""

import pyqtgraph as pg
from PySide6.QtGui import QPainter

_GAP_PX, _WIDTH_PX = 6, 12


def picture(axis_order: str) -> pg.ImageItem:
    made = pg.ImageItem(axisOrder=axis_order)
    made.setLookupTable(pg.colormap.get("viridis").getLookupTable(nPts=256))
    return made


class ColourBar(pg.GraphicsWidget):
    """pyqtgraph's own is a whole plot, and slow to make."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(_GAP_PX + _WIDTH_PX)
        self.axis = pg.AxisItem("right")
        self.axis.enableAutoSIPrefix(False)
        self.axis.setStyle(maxTickLevel=1, maxTextLevel=1)

    def paint(self, painter: QPainter, *_: object) -> None:
        box = self.rect().adjusted(_GAP_PX, 0, 0, 0)
        colours = pg.colormap.get("viridis")
        painter.fillRect(box, colours.getGradient(box.bottomLeft(), box.topLeft()))
