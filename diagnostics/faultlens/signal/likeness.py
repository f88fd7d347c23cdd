"""A few numbers for each event, such that like events lie within about 1 of one another."""

import numpy as np
from scipy import fft, ndimage

from faultlens.core.arrays import Floats
from faultlens.signal.bands import band_edges, band_levels, power_of, unit_lines

_BANDS = 32
_ALIKE_DB = 1.4
_BACKGROUND_BANDS, _LEAST_LEAD = 10, 64
_PEAK_RANKS = 0.5, 0.9, 0.99


def _excess(power: Floats) -> Floats:
    """As shares of the whole. Squaring leaves little of the background."""
    weights = np.square(power / (power.max() or 1), dtype=np.float64) + 1e-12
    return np.asarray(weights / weights.sum())


def _places(shares: Floats, *ranks: float) -> Floats:
    return np.asarray((np.searchsorted(np.cumsum(shares), ranks) + 1) / len(shares))


def _breadth(shares: Floats) -> float:
    """In decades: the share of the axis that it fills."""
    return float((-shares @ np.log10(shares)) - np.log10(len(shares)))


def _over_the_background(samples: Floats, lead: int) -> np.ndarray:
    """Its lines, against the smoothed spectrum of what came before it."""
    lines, before = unit_lines(samples)[0], samples[: lead * 4 // 5]
    if len(before) < _LEAST_LEAD or not np.ptp(before):
        return lines
    edges = band_edges(len(before) // 2, _BACKGROUND_BANDS, widening=2.5)
    middles = (edges[:-1] + edges[1:]) / 2 / edges[-1]
    floor_db = np.interp(np.linspace(0, 1, len(lines)), middles, band_levels(before, edges))
    return np.asarray(lines * 10 ** ((floor_db.max() - floor_db).clip(0, 60) / 20))


def burst_likeness(samples: Floats, lead: int) -> Floats:
    """Pitch, bandwidth, length and attack. Loudness is left out: it depends on the distance."""
    if len(samples) < 4 or not np.ptp(samples):
        return np.zeros(6)
    lines = _over_the_background(samples, lead)
    spectrum = _excess(power_of(lines))
    envelope = power_of(fft.ifft(lines))
    swell = _excess(ndimage.uniform_filter1d(envelope, max(1, len(envelope) // 100)))
    start, middle, end = _places(swell, 0.02, 0.5, 0.9)
    return np.array(
        [
            1.2 * np.log10(_places(spectrum, 0.5)[0]),
            1.2 * _breadth(spectrum),
            1.2 * _breadth(_excess(envelope)),
            1.5 * _breadth(swell),
            2.0 * (middle - start),
            1.0 * (end - start),
        ]
    )


def steady_likeness(windows: Floats) -> Floats:
    """The mean spectrum of windows x channels x samples, and how peaked they are."""
    lines = windows.shape[-1] // 2
    levels_db = band_levels(windows, band_edges(lines, min(_BANDS, lines // 2))).mean(0)
    envelope = power_of(fft.ifft(unit_lines(windows)[0], norm="ortho"))
    peaks_db = 10 * np.log10(np.quantile(envelope, _PEAK_RANKS, axis=-1).mean(1) + 1e-12)
    parts = (own.ravel() / np.sqrt(own.size) for own in (levels_db, peaks_db))
    return np.asarray(np.concatenate(list(parts)) / _ALIKE_DB)
