"""Channels stacked along a time axis, on which the user selects a span."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.plots.bands import Bands
from faultlens_desktop.plots.base import Plot, tint_region
from faultlens_desktop.plots.lanes import AXIS_WIDTH_PX, Lanes


class _TimeAxis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        """Written out in full: pyqtgraph would show a month of seconds as 2.592e+06."""
        decimals = max(0, math.ceil(-math.log10(spacing * scale) - 1e-9))
        return [f"{value * scale:,.{decimals}f}" for value in values]


class _SelectingView(pg.ViewBox):
    """The left button selects, the wheel zooms, and the other buttons pan."""

    dragged = Signal(float, float, bool)
    clicked = Signal(float, float)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        now = self.mapToView(event.pos()).x()
        if event.button() == Qt.MouseButton.LeftButton and axis is None:
            began = self.mapToView(event.buttonDownPos()).x()
            self.dragged.emit(min(began, now), max(began, now), event.isFinish())
        else:
            self.translateBy(x=self.mapToView(event.lastPos()).x() - now)

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            point = self.mapToView(event.pos())
            self.clicked.emit(point.x(), point.y())


class _TimePlot(Plot):
    def __init__(self, bands: Bands, across: pg.AxisItem | None = None) -> None:
        super().__init__(_SelectingView(enableMenu=False), across)
        self.view.setMouseEnabled(x=True, y=False)
        self.view.disableAutoRange()
        self.left.setWidth(AXIS_WIDTH_PX)
        self.bands = bands
        self.add(self.bands)


class TimeStrip(_TimePlot):
    """Marks above verdicts, with the time axis beneath them."""

    MARKS, VERDICTS = 0, 1

    def __init__(self) -> None:
        super().__init__(Bands(0.5, Qt.AlignmentFlag.AlignCenter), _TimeAxis("bottom"))
        self.setFixedHeight(4 * self.fontMetrics().height() + 22)
        self.view.setYRange(-1.5, 0.5, padding=0)
        lanes = [(-self.MARKS, tr("Your marks")), (-self.VERDICTS, tr("Verdicts"))]
        self.left.setTicks([lanes])
        self.count_in(None)
        self.recolour()

    def count_in(self, record_s: float | None) -> None:
        """Number the axis in records of this length, or else in seconds."""
        self.bottom.setScale(1 / (record_s or 1))
        self.name_axis(self.bottom, tr("Record number") if record_s else tr("Time (s)"))


class WaveformPlot(_TimePlot):
    view_changed = Signal()
    span_dragged = Signal(float, float, bool)  # start, stop, and whether the drag is over
    moment_clicked = Signal(float, object)  # time, and the lane if one was hit

    def __init__(self) -> None:
        super().__init__(Bands(0.3, Qt.AlignmentFlag.AlignTop))
        self.bottom.hide()
        self.left.setStyle(hideOverlappingLabels=4)  # or the lowest might be cut in half
        self.strip = TimeStrip()
        self.lanes = Lanes(self)
        self._selection = pg.LinearRegionItem(movable=False)
        self._selection.hide()
        self.add(self._selection)
        self.view.sigXRangeChanged.connect(self._on_range)
        self.strip.view.sigXRangeChanged.connect(self._on_range)
        self.view.clicked.connect(self._on_click)
        self.strip.view.clicked.connect(lambda x, _: self.moment_clicked.emit(x, None))
        for view in (self.view, self.strip.view):
            view.dragged.connect(self.span_dragged)
        self.recolour()

    def _on_range(self, source: pg.ViewBox, span_s: tuple[float, float]) -> None:
        # pyqtgraph's own link lines views up by their place on screen, and so drifts while hidden.
        for view in (self.view, self.strip.view):
            if view is not source and tuple(view.viewRange()[0]) != tuple(span_s):
                view.setXRange(*span_s, padding=0)
        if source is self.view:
            self.view_changed.emit()

    def _on_click(self, time_s: float, height: float) -> None:
        self.moment_clicked.emit(time_s, self.lanes.at(height))

    @property
    def visible_s(self) -> tuple[float, float]:
        start, stop = self.view.viewRange()[0]
        return start, stop

    def look_at(self, start_s: float, stop_s: float) -> None:
        self.view.setXRange(start_s, stop_s, padding=0)

    def set_extent(self, length_s: float, shortest_s: float) -> None:
        for view in (self.view, self.strip.view):
            view.setLimits(xMin=0, xMax=length_s, minXRange=min(shortest_s, length_s))

    def show_selection(self, span_s: tuple[float, float] | None) -> None:
        self._selection.setVisible(span_s is not None)
        if span_s:
            self._selection.setRegion(span_s)

    def recolour(self) -> None:
        super().recolour()
        tint_region(self._selection, THEME.colours.text, 0.1)
