"""Channels stacked on one plot."""

import math

import numpy as np
from PySide6.QtCore import Qt

from faultlens.core.analysis import Waveform
from faultlens.core.arrays import Floats
from faultlens.core.text import tr
from faultlens_desktop.plots.base import Plot
from faultlens_desktop.plots.traces import Drawn, Traces

MOST_LANES = 16  # that can each have a name beside them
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


class Lanes:
    def __init__(self, plot: Plot) -> None:
        self._plot, self._lanes, self._unit = plot, 1, ""
        self.traces, self._shares_a_scale, self._scale_name = Traces(), True, ""
        plot.left.setWidth(AXIS_WIDTH_PX)
        plot.add(self.traces)

    def at(self, height: float) -> int:
        return min(max(0, round(-height)), self._lanes - 1)

    def set(self, names: list[str], unit: str, shares_a_scale: bool = True) -> None:
        self._lanes, self._unit, self._shares_a_scale = len(names), unit, shares_a_scale
        fit = self._plot.fontMetrics().elidedText
        short = [fit(name, Qt.TextElideMode.ElideMiddle, AXIS_WIDTH_PX - 26) for name in names]
        ticks = [
            [(-lane, name) for lane, name in enumerate(short)][
                :: math.ceil(len(names) / MOST_LANES) or 1
            ]
        ]
        self._plot.left.setTicks(ticks if len(names) > 1 else None)
        self._name_the_scale(unit)
        self._plot.view.setYRange(0.5 - max(1, len(names)), 0.5, padding=0)
        self.traces.show_traces(None)

    def _name_the_scale(self, name: str) -> None:
        if name != self._scale_name:  # a new label lays the whole plot out again
            self._scale_name = name
            self._plot.name_axis(self._plot.left, name)

    def show(self, found: Waveform) -> None:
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
            self._plot.view.setYRange(low - room, high + room, padding=0)
        lane_height = 1 if self._lanes > 1 else None
        self.traces.show_traces(
            Drawn(found.start_s, found.column_s, lows, highs, found.gaps, found.is_raw, lane_height)
        )
