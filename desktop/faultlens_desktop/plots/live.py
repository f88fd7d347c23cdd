"""Plots that are redrawn many times a second. Their axes hold still, which keeps that cheap."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal

from faultlens.core.arrays import Floats
from faultlens.core.text import tr
from faultlens.reports.figures import Axis, Marker
from faultlens.signal.extremes import pooled
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.plots.analysis import Markers
from faultlens_desktop.plots.base import Plot
from faultlens_desktop.plots.colour_bar import picture
from faultlens_desktop.plots.lanes import Lanes
from faultlens_desktop.plots.traces import Drawn, Traces

_DECADES = 4


class StackPlot(Plot):
    """All channels of a short stretch."""

    lane_clicked = Signal(int)

    def __init__(self, across: str) -> None:
        super().__init__()
        self.lanes, self._span = Lanes(self), (0.0, 0.0)
        self.view.setMouseEnabled(x=False, y=False)
        self.view.disableAutoRange()
        self.name_axis(self.bottom, across)
        self.scene().sigMouseClicked.connect(
            lambda event: self.lane_clicked.emit(
                self.lanes.at(self.view.mapSceneToView(event.scenePos()).y())
            )
        )
        self.recolour()

    def look_at(self, start: float, stop: float) -> None:
        if self._span != (start, stop):
            self._span = start, stop
            self.view.setLimits(xMin=start, xMax=stop)
            self.view.setXRange(start, stop, padding=0)


class _SteadyPlot(Plot):
    def __init__(self, across: str, upright: str = "") -> None:
        super().__init__()
        self.view.setMouseEnabled(x=False, y=False)
        self.view.disableAutoRange()
        self.left.setWidth(64)
        self.name_axis(self.bottom, across)
        self.name_axis(self.left, upright)


class LiveSpectrum(_SteadyPlot):
    """Amplitudes on a logarithmic scale, under the highest that each line has been."""

    def __init__(self) -> None:
        super().__init__(tr("Frequency (Hz)"))
        self.view.setMouseEnabled(x=True, y=False)
        self.held, self.average, self._markers = Traces("accent"), Traces(), Markers()
        self.add(self.held, self.average, self._markers)
        self.top: int | None = None  # the decade
        self._line_hz = 1.0
        self.recolour()

    def set_extent(self, line_hz: float, lines: int, upright: str) -> None:
        self._line_hz, self.top = line_hz, None
        self.name_axis(self.left, upright)
        self.view.setLimits(xMin=0, xMax=line_hz * (lines - 1), minXRange=10 * line_hz)
        self.view.setXRange(0, line_hz * (lines - 1), padding=0)

    def show_markers(self, markers: Sequence[Marker]) -> None:
        if markers != self._markers.markers:
            self._markers.markers = markers
            self._markers.update()

    def show_spectra(self, average: Floats, held: Floats | None) -> None:
        highest = float(np.fmax.reduce((average if held is None else held)[1:], initial=1e-30))
        wanted = math.log10(highest)
        if self.top is None or not self.top - 1.7 < wanted <= self.top:
            self.top = math.ceil(wanted)
            decades = range(self.top - _DECADES, self.top + 1)
            self.show_decades(decades)
            self.view.setYRange(decades[0], self.top, padding=0.06)
        for traces, values in ((self.average, average), (self.held, held)):
            traces.show_traces(None if values is None else self._drawn(values))

    def _drawn(self, values: Floats) -> Drawn:
        """The lines in view alone. 0 Hz holds the bias."""
        low, high = (hz / self._line_hz for hz in self.view.viewRange()[0])
        first = max(1, int(low))
        heights = np.log10(np.maximum(values[None, first : int(high) + 2], 1e-30))
        is_raw = heights.size < self.view.width()
        return Drawn(
            first * self._line_hz,
            self._line_hz,
            heights,
            heights,
            np.zeros((1, 0), bool),
            is_raw,
            None,
        )


class Waterfall(_SteadyPlot):
    def __init__(self) -> None:
        super().__init__(tr("Frequency (Hz)"), tr("Time (s)"))
        self.image = picture("row-major")
        self.add(self.image)
        self._box = QRectF()
        self.recolour()

    def show_rows(
        self, rows: Floats, line_hz: float, row_s: float, span_hz: Sequence[float], top: int
    ) -> None:
        """Oldest first. Its colours cover the same decades as the spectrum's axis."""
        first, last = max(1, int(span_hz[0] / line_hz)), int(span_hz[1] / line_hz) + 1
        shown = pooled(rows[:, first:last], len(rows), max(50, int(self.view.width())))
        with np.errstate(divide="ignore"):
            shades = (np.log10(shown) - (top - _DECADES)) * (255 / _DECADES)
        self.image.setImage(np.nan_to_num(shades).clip(0, 255).astype(np.uint8), autoLevels=False)
        box = QRectF(
            first * line_hz, -len(rows) * row_s, (last - first) * line_hz, len(rows) * row_s
        )
        self.image.setRect(box)
        if box != self._box:
            self._box = box
            self.view.setRange(xRange=span_hz, yRange=(box.top(), 0), padding=0)


class LinesPlot(_SteadyPlot):
    """A curve, perhaps over a fainter one, and a threshold."""

    def __init__(self, threshold_angle: int) -> None:
        super().__init__("")
        self.faint, self.curve = (
            pg.PlotCurveItem(connect="finite"),
            pg.PlotCurveItem(connect="finite"),
        )
        self.line = pg.InfiniteLine(angle=threshold_angle)
        self.add(self.faint, self.curve, self.line)
        self._axes: tuple[Axis, Axis] | None = None
        self.recolour()

    def set_axes(self, across: Axis, upright: Axis, threshold: float) -> None:
        if (across, upright) != self._axes:
            self._axes = across, upright
            self.show_axes(across, upright)
            self.view.setRange(
                xRange=(across.low, across.high), yRange=(upright.low, upright.high), padding=0.05
            )
        self.line.setValue(threshold)

    def recolour(self) -> None:
        super().recolour()
        self.curve.setPen(THEME.colours.text)
        self.faint.setPen(pg.mkPen(THEME.colours.series[2], style=Qt.PenStyle.DashLine))
        self.line.setPen(THEME.colours.accent)
