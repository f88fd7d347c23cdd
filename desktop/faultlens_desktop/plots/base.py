"""What every plot shares."""

import html

import pyqtgraph as pg
from PySide6.QtGui import QColor

from faultlens_desktop.look.theme import THEME


def tint_region(region: pg.LinearRegionItem, colour: str, opacity: float) -> None:
    fill = QColor(colour)
    fill.setAlphaF(opacity)
    region.setBrush(fill)
    for line in region.lines:
        line.setPen(colour)


class Plot(pg.PlotWidget):
    """Follows the theme. pyqtgraph's own menus are gone: their FFT shows wrong amplitudes."""

    def __init__(self, view: pg.ViewBox | None = None) -> None:
        super().__init__(enableMenu=False, viewBox=view)
        self.view: pg.ViewBox = self.plotItem.vb
        self.view.setMenuEnabled(False)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(0, 4, 10, 0)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)  # or g would turn into "mg" or "kg"
            self.getAxis(side).setStyle(maxTickLevel=1, maxTextLevel=1)
        self.setMinimumHeight(90)
        THEME.changed.connect(self.recolour)

    def name_axis(self, side: str, text: str) -> None:
        self.getAxis(side).setLabel(html.escape(text), color=THEME.colours.muted)
        self.getAxis(side).resizeEvent()  # only this centres the new label

    def recolour(self) -> None:
        self.setBackground(THEME.colours.panel)
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(THEME.colours.line)
            self.getAxis(side).setTextPen(THEME.colours.muted)
