"""What every plot shares."""

import html

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QPaintEvent
from PySide6.QtWidgets import QGraphicsGridLayout, QGraphicsItem, QSizePolicy

from faultlens.reports.figures import Axis
from faultlens_desktop.look.theme import THEME, faint
from faultlens_desktop.look.turns import Patience

_KEY_HEIGHT_PX = 30


def tint_region(region: pg.LinearRegionItem, colour: str, opacity: float) -> None:
    region.setBrush(faint(colour, opacity))
    for line in region.lines:
        line.setPen(colour)


class Plot(pg.GraphicsView):
    """A view with two axes, which follows the theme.

    pyqtgraph's PlotWidget takes four times as long to make, for menus whose FFT is wrong.
    """

    def __init__(self, view: pg.ViewBox | None = None, across: pg.AxisItem | None = None) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(90)
        self.view: pg.ViewBox = view or pg.ViewBox(enableMenu=False)
        self.left, self.bottom = pg.AxisItem("left"), across or pg.AxisItem("bottom")
        self._key: pg.LabelItem | None = None
        self._grid: QGraphicsGridLayout = self.centralLayout  # the view is in row 1, column 1
        self._grid.setContentsMargins(0, 4, 10, 0)
        self._grid.setSpacing(0)
        self._grid.addItem(self.view, 1, 1)
        self._grid.setRowStretchFactor(1, 100)
        self._grid.setColumnStretchFactor(1, 100)
        for axis, cell in ((self.left, (1, 0)), (self.bottom, (2, 1))):
            axis.enableAutoSIPrefix(False)  # or g would turn into "mg" or "kg"
            axis.setStyle(maxTickLevel=1, maxTextLevel=1)
            axis.linkToView(self.view)
            axis.setZValue(0.5)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)  # text is slow
            self._grid.addItem(axis, *cell)
        # pyqtgraph would do this as it paints, which makes it paint again.
        self.view.sigRangeChanged.connect(self._follow_the_range)
        self._patience = Patience(self, keeps_its_pixels=True)

    def _follow_the_range(self) -> None:
        self.view.updateMatrix()

    def hideEvent(self, event: QHideEvent) -> None:
        self._patience.forget()
        super().hideEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._patience.waits(self, event):
            super().paintEvent(event)

    def add(self, *items: QGraphicsItem, sets_the_range: bool = False) -> None:
        for item in items:
            self.view.addItem(item, ignoreBounds=not sets_the_range)

    def put_above(self, item: pg.GraphicsWidget) -> None:
        self._grid.addItem(item, 0, 1, Qt.AlignmentFlag.AlignRight)

    def put_beside(self, item: pg.GraphicsWidget) -> None:
        self._grid.addItem(item, 1, 2, Qt.AlignmentFlag.AlignTop)

    def name_axis(self, axis: pg.AxisItem, text: str) -> None:
        axis.setLabel(html.escape(text), color=THEME.colours.muted)
        axis.resizeEvent()  # only this centres the new label

    def show_axes(self, across: Axis, upright: Axis) -> None:
        """Their names and ticks, and not their ranges."""
        for own, axis in ((self.bottom, across), (self.left, upright)):
            self.name_axis(own, axis.name)
            own.setTicks(None if axis.ticks is None else [list(axis.ticks)])

    def show_decades(self, decades: range) -> None:
        """pyqtgraph's own logarithmic labels overprint one another on a low plot."""
        self.left.setTicks([[(decade, f"{10.0**decade:g}") for decade in decades]])

    def show_key(self, entries: list[tuple[str, str]]) -> None:
        """A line above the view, of colours and their words."""
        if entries and not self._key:
            self._key = pg.LabelItem(size="8pt")
            self._grid.addItem(self._key, 0, 1)
        if self._key:
            spans = (
                f"<span style='color: {c}'>{html.escape(words)}</span>" for c, words in entries
            )
            self._key.setText("&nbsp; ".join(spans))
            self._key.setMinimumSize(0, 0)  # or a long key would push the view out of the plot
            self._key.setMaximumHeight(height := _KEY_HEIGHT_PX if entries else 0)
            self._grid.setRowFixedHeight(0, height)

    def recolour(self) -> None:
        self.setBackground(THEME.colours.panel)
        for axis in (self.left, self.bottom):
            axis.setPen(THEME.colours.line)
            axis.setTextPen(THEME.colours.muted)
