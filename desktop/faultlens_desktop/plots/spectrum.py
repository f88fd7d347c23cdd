"""An amplitude spectrum."""

import math

import numpy as np
import pyqtgraph as pg

from faultlens.core.arrays import Floats
from faultlens.core.text import tr
from faultlens.signal.extremes import Extremes
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.plots.base import Plot

_DECADES = 7  # below the highest line; a line of exactly zero has no logarithm


class SpectrumPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.frequencies_hz: Floats = np.zeros(0)
        self.amplitudes: Floats = np.zeros(0)
        self._logarithmic = False
        self._curve = pg.PlotCurveItem()
        self.addItem(self._curve)
        self.view.setMouseEnabled(x=True, y=False)
        self.view.disableAutoRange()
        self.view.sigXRangeChanged.connect(self._redraw)
        self.getAxis("left").setWidth(72)
        self.name_axis("bottom", tr("Frequency (Hz)"))
        self.recolour()

    def show_spectrum(self, frequencies_hz: Floats, amplitudes: Floats, unit: str) -> None:
        """The 0 Hz line is left out: a sensor's bias would dwarf the rest."""
        self.frequencies_hz, self.amplitudes = frequencies_hz[1:], amplitudes[1:]
        self.name_axis("left", tr("Peak ({unit})", unit=unit))
        top = float(frequencies_hz[-1])
        if top != self.view.state["limits"]["xLimits"][1]:
            self.view.setLimits(xMin=0, xMax=top)
            self.view.setXRange(0, top, padding=0)
        self._redraw()

    def clear_spectrum(self) -> None:
        self.frequencies_hz = self.amplitudes = np.zeros(0)
        self._curve.clear()

    def set_logarithmic(self, logarithmic: bool) -> None:
        self._logarithmic = logarithmic
        self._redraw()

    def _redraw(self) -> None:
        first, last = np.searchsorted(self.frequencies_hz, self.view.viewRange()[0])
        visible = slice(max(0, first - 1), last + 1)
        hz, values = self.frequencies_hz[visible], self.amplitudes[visible]
        if not len(values):
            return
        extremes = Extremes(1, len(values), max(200, self.width()))
        extremes.add(values[None], 0)
        values = np.stack([extremes.lows[0], extremes.highs[0]], -1).ravel()
        highest = float(values.max()) or 1.0
        if self._logarithmic:
            values = np.log10(np.maximum(values, highest / 10**_DECADES))
        self._curve.setData(hz[:: extremes.per_column].repeat(2), values)
        top = float(np.log10(highest)) + 0.1 if self._logarithmic else 1.05 * highest
        bottom = min(float(values.min()), top - 2.1) if self._logarithmic else 0
        self.view.setYRange(bottom, top, padding=0)
        # pyqtgraph's own logarithmic labels overprint one another on a low plot.
        decades = range(math.floor(top), math.ceil(bottom) - 1, -1 if top - bottom < 4 else -2)
        ticks = (
            [[(decade, f"{10.0**decade:g}") for decade in decades]] if self._logarithmic else None
        )
        self.getAxis("left").setTicks(ticks)

    def recolour(self) -> None:
        super().recolour()
        self._curve.setPen(THEME.colours.trace, width=1)
