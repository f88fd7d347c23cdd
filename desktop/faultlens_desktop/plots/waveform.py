"""Channels stacked along a time axis, on which the user selects a span."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from faultlens.core.analysis import Waveform
from faultlens.core.arrays import Floats
from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.plots.bands import Bands
from faultlens_desktop.plots.base import Plot, tint_region
from faultlens_desktop.plots.traces import Drawn, Traces

MOST_LANES = 16
AXIS_WIDTH_PX = 140


def centred(found: Waveform) -> tuple[Floats, Floats, Floats]:
    """Each channel's lows and highs about its own middle, and how far they reach from it."""
    lows, highs = found.lows.astype(np.float64), found.highs.astype(np.float64)
    there = np.isfinite(lows)
    middles = (
        np.where(there, lows + highs, 0).sum(1, keepdims=True)
        / 2
        / there.sum(1, keepdims=True).clip(1)
    )
    lows, highs = lows - middles, highs - middles
    return lows, highs, np.fmax.reduce(np.fmax(-lows, highs), 1, keepdims=True, initial=1e-37)


def _rounded_up(value: float) -> float:
    """To a few steps in each decade, so that the scale holds still while the view moves."""
    decade = 10.0 ** math.floor(math.log10(value))
    return float(
        f"{next(s for s in (1, 1.5, 2, 3, 5, 7, 10.0001) if s * decade >= value) * decade:.2g}"
    )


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
    def __init__(self, bands: Bands) -> None:
        super().__init__(_SelectingView())
        self.view.setMouseEnabled(x=True, y=False)
        self.view.disableAutoRange()
        self.getAxis("left").setWidth(AXIS_WIDTH_PX)
        self.bands = bands
        self.addItem(self.bands, ignoreBounds=True)


class TimeStrip(_TimePlot):
    """Marks above verdicts, with the time axis beneath them."""

    MARKS, VERDICTS = 0, 1

    def __init__(self) -> None:
        super().__init__(Bands(0.5, Qt.AlignmentFlag.AlignCenter))
        self.setAxisItems({"bottom": _TimeAxis("bottom", maxTickLength=-5)})
        self.getAxis("bottom").enableAutoSIPrefix(False)
        self.getAxis("bottom").setStyle(maxTickLevel=1, maxTextLevel=1)
        self.setFixedHeight(4 * self.fontMetrics().height() + 22)
        self.view.setYRange(-1.5, 0.5, padding=0)
        lanes = [(-self.MARKS, tr("Your marks")), (-self.VERDICTS, tr("Verdicts"))]
        self.getAxis("left").setTicks([lanes])
        self.count_in(None)
        self.recolour()

    def count_in(self, record_s: float | None) -> None:
        """Number the axis in records of this length, or else in seconds."""
        self.getAxis("bottom").setScale(1 / (record_s or 1))
        self.name_axis("bottom", tr("Record number") if record_s else tr("Time (s)"))


class WaveformPlot(_TimePlot):
    view_changed = Signal()
    span_dragged = Signal(float, float, bool)  # start, stop, and whether the drag is over
    moment_clicked = Signal(float, object)  # time, and the lane if one was hit

    def __init__(self) -> None:
        super().__init__(Bands(0.3, Qt.AlignmentFlag.AlignTop))
        self.hideAxis("bottom")
        self.strip = TimeStrip()
        self._lanes, self._unit = 1, ""
        self.traces, self._shares_a_scale, self._scale_name = Traces(), True, ""
        self._selection = pg.LinearRegionItem(movable=False)
        self._selection.hide()
        for item in (self.traces, self._selection):
            self.addItem(item, ignoreBounds=True)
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
        self.moment_clicked.emit(time_s, min(max(0, round(-height)), self._lanes - 1))

    @property
    def visible_s(self) -> tuple[float, float]:
        start, stop = self.view.viewRange()[0]
        return start, stop

    def look_at(self, start_s: float, stop_s: float) -> None:
        self.view.setXRange(start_s, stop_s, padding=0)

    def set_extent(self, length_s: float, shortest_s: float) -> None:
        for view in (self.view, self.strip.view):
            view.setLimits(xMin=0, xMax=length_s, minXRange=min(shortest_s, length_s))

    def set_lanes(self, names: list[str], unit: str, shares_a_scale: bool = True) -> None:
        self._lanes, self._unit, self._shares_a_scale = len(names), unit, shares_a_scale
        fit = self.fontMetrics().elidedText
        short = [fit(name, Qt.TextElideMode.ElideMiddle, AXIS_WIDTH_PX - 26) for name in names]
        ticks = [[(-lane, name) for lane, name in enumerate(short)]]
        self.getAxis("left").setTicks(ticks if len(names) > 1 else None)
        self._name_the_scale(unit)
        self.view.setYRange(0.5 - max(1, len(names)), 0.5, padding=0)
        self.traces.show_traces(None)

    def _name_the_scale(self, name: str) -> None:
        if name != self._scale_name:  # a new label lays the whole plot out again
            self._scale_name = name
            self.name_axis("left", name)

    def show_waveform(self, found: Waveform) -> None:
        """One lane shows true values. Several share a scale, each around its own middle."""
        lows: Floats = found.lows.astype(np.float64)
        highs: Floats = found.highs.astype(np.float64)
        if self._lanes > 1:
            lows, highs, reaches = centred(found)
            if self._shares_a_scale:
                reaches = _rounded_up(float(reaches.max())) * np.ones_like(reaches)
                self._name_the_scale(
                    tr("Each ±{reach:g} {unit}", reach=reaches[0, 0], unit=self._unit)
                )
            lanes = np.arange(self._lanes)[:, None]
            lows, highs = (own / (2 * reaches) - lanes for own in (lows, highs))
        elif np.isfinite(lows).any():
            low, high = float(np.nanmin(lows)), float(np.nanmax(highs))
            room = 0.05 * (high - low) or 0.1 * abs(high) or 1
            self.view.setYRange(low - room, high + room, padding=0)
        lane_height = 1 if self._lanes > 1 else None
        self.traces.show_traces(
            Drawn(found.start_s, found.column_s, lows, highs, found.gaps, found.is_raw, lane_height)
        )

    def show_selection(self, span_s: tuple[float, float] | None) -> None:
        self._selection.setVisible(span_s is not None)
        if span_s:
            self._selection.setRegion(span_s)

    def recolour(self) -> None:
        super().recolour()
        tint_region(self._selection, THEME.colours.text, 0.1)
