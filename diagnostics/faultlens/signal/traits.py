"""What a window sounds like, as a row of numbers that owe nothing to where the window starts."""

from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy import fft

from faultlens.core.arrays import Floats, Integers
from faultlens.core.threads import side_by_side
from faultlens.signal.bands import band_edges, band_means, floored_log, power_of, unit_lines

_BANDS, _ENVELOPES, _RHYTHMS, _COHERENCES, _ORDERS = 64, 4, 12, 16, 48
_WIDENING = 1.35
_HIGHEST_ORDER = 40
_QUANTILES = np.array([0.25, 0.5, 0.75, 0.9, 0.97, 0.999])
_CHANNELS_IN_FULL = 6  # more channels get less detail each, so that the row stays short
_BLOCK_SAMPLES = 2**18  # stays in the processor's cache


def _log_quantiles(power: Floats) -> Floats:
    """Of the magnitude, relative to its RMS: how peaked it is, whatever its level."""
    ranks = np.round(_QUANTILES * (power.shape[-1] - 1)).astype(int)
    relative = np.sort(power)[..., ranks] / (power.mean(-1, keepdims=True) + np.float32(1e-30))
    return floored_log(relative) / 2


class View(IntEnum):
    """In the order of the columns."""

    BANDS = 0  # the log power in each band, and so the only view that holds the level
    IMPULSES = 1  # how peaked the envelope is, in each part of the spectrum
    TONES = 2  # how peaked the spectrum is
    RHYTHMS = 3  # how fast the envelope swells and fades
    COHERENCE = 4  # how each channel moves with the next, by band
    ORDERS = 5  # the envelope's spectrum, in multiples of the shaft speed


class Traits:
    def __init__(self, channels: int, samples: int, sample_rate_hz: float) -> None:
        lines, detail = samples // 2, min(1, _CHANNELS_IN_FULL / channels)

        def count(full: int, fewest: int, lines_each: int) -> int:
            return max(1, min(max(fewest, round(full * detail)), lines // lines_each))

        self.channels, self._samples = channels, samples
        self._line_hz = sample_rate_hz / samples
        self.band_edges = band_edges(lines, count(_BANDS, 8, 2), _WIDENING)
        self._envelopes = count(_ENVELOPES, 1, 32)
        rhythm_edges = np.geomspace(1, lines // 2, count(_RHYTHMS, 2, 4) + 1)
        self._rhythm_edges = np.unique(rhythm_edges.round().astype(int)) - 1
        self._coherence_edges = band_edges(lines, count(_COHERENCES, 2, 8))
        self._order_edges = np.linspace(0, _HIGHEST_ORDER, count(_ORDERS, 4, 2) + 1)
        self._pairs = channels if channels > 2 else channels - 1

    @cached_property
    def views(self) -> Integers:
        """The `View` to which each column belongs."""
        per_channel = (
            len(self.band_edges) - 1,
            self._envelopes * len(_QUANTILES),
            len(_QUANTILES),
            len(self._rhythm_edges) - 1,
        )
        sizes = [self.channels * size for size in per_channel]
        sizes.append(self._pairs * 2 * (len(self._coherence_edges) - 1))
        sizes.append(self.channels * (len(self._order_edges) - 1))
        return np.repeat(np.arange(len(sizes)), sizes)

    @property
    def without_orders(self) -> slice:
        return slice(int(np.searchsorted(self.views, View.ORDERS)))

    def levels(self, rows: Floats) -> Floats:
        """The log power of each channel."""
        weights = np.diff(self.band_edges) / self.band_edges[-1]
        bands = rows[:, : self.channels * len(weights)].reshape(len(rows), self.channels, -1)
        return np.asarray(np.log(np.exp(bands, dtype=np.float64) @ weights))

    def __call__(self, windows: Floats, rpm: Floats) -> Floats:
        """A row for each of windows x channels x samples. Without a speed, its orders are 0."""
        rows = np.zeros((len(windows), len(self.views)), np.float32)
        step = max(1, _BLOCK_SAMPLES // (self.channels * self._samples))

        def fill(first: int) -> None:
            block = slice(first, first + step)
            views = self._views_of(windows[block], rpm[block])
            values = np.concatenate([view.reshape(len(view), -1) for view in views], 1)
            rows[block, : values.shape[1]] = values

        list(side_by_side(fill, range(0, len(windows), step)))
        return rows

    def _views_of(self, windows: Floats, rpm: Floats) -> list[Floats]:
        lines, log_power = unit_lines(windows)
        power = power_of(lines)
        width = lines.shape[-1] // self._envelopes
        parts = lines[..., : width * self._envelopes].reshape(*lines.shape[:2], -1, width)
        rhythm = power_of(fft.rfft(power_of(fft.ifft(lines, norm="ortho")), norm="ortho")[..., 1:])
        views = [
            floored_log(band_means(power, self.band_edges)) + log_power,
            _log_quantiles(power_of(fft.ifft(parts))),
            _log_quantiles(power),
            floored_log(band_means(rhythm, self._rhythm_edges)) / 2,
        ]
        if self._pairs:
            views.append(self._coherence(lines, power))
        if not np.isnan(rpm).all():
            views.append(self._orders(rhythm, np.nan_to_num(rpm)))
        return views

    def _coherence(self, lines: np.ndarray, power: Floats) -> Floats:
        own = np.sqrt(band_means(power, self._coherence_edges) + np.float32(1e-10))
        cross = band_means(lines * np.roll(lines, -1, 1).conj(), self._coherence_edges)
        coherence = (cross / (own * np.roll(own, -1, 1)))[:, : self._pairs]
        return np.stack([coherence.real, coherence.imag], -1)

    def _orders(self, rhythm: Floats, rpm: Floats) -> Floats:
        """Lines are shared out between the bands that they straddle, so any speed fits."""
        lines = rhythm.shape[-1]
        edges = (np.outer(rpm / 60 / self._line_hz, self._order_edges) - 0.5).clip(0, lines)
        whole = np.minimum(edges.astype(int), lines - 1)[:, None]
        reach = rhythm[..., : whole.max() + 1]
        below = np.take_along_axis(np.cumsum(reach, -1, np.float64) - reach, whole, -1)
        below += np.take_along_axis(reach, whole, -1) * (edges[:, None] - whole)
        mean = np.diff(below).clip(0) / np.maximum(np.diff(edges), 1e-9)[:, None]
        return np.asarray(mean**0.25)
