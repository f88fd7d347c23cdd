"""A window's spectrum in bands that widen with frequency."""

from functools import cache

import numpy as np
from numpy import fft

from faultlens.core.arrays import Floats, Integers

_TAPERED_SHARE = 0.05  # of each end; a full Hann window would hide a burst that comes early
_FLOOR = 1e-10  # of the mean power: below any sensor's noise, and above rounding
DB_PER_LOG_POWER = 10 / np.log(10)


def band_edges(lines: int, bands: int, widening: float = 1.5) -> Integers:
    """Every band holds at least one line."""
    spare = (lines - bands) * np.linspace(0, 1, bands + 1) ** widening
    return np.asarray(np.arange(bands + 1) + spare.round(), np.int64)


def band_means(values: np.ndarray, edges: Integers) -> np.ndarray:
    sums = np.add.reduceat(values[..., : edges[-1]], edges[:-1], axis=-1)
    return np.asarray(sums / np.diff(edges).astype(np.float32))


def power_of(lines: np.ndarray) -> Floats:
    squares = np.square(lines.view(lines.real.dtype))
    return np.asarray(squares[..., ::2] + squares[..., 1::2])


def floored_log(relative_power: Floats) -> Floats:
    return np.asarray(np.log(relative_power + np.float32(_FLOOR)))


@cache
def end_taper(samples: int) -> Floats:
    position = (np.arange(samples) + 0.5) / samples
    ramp = np.minimum(np.minimum(position, 1 - position) / _TAPERED_SHARE, 1)
    return np.asarray(np.sin(np.pi / 2 * ramp) ** 2, np.float32)


def band_levels(windows: Floats, edges: Integers) -> Floats:
    """Each band's mean power for a line, in dB."""
    lines, log_power = unit_lines(windows)
    return np.asarray(
        (floored_log(band_means(power_of(lines), edges)) + log_power) * DB_PER_LOG_POWER
    )


def unit_lines(windows: Floats) -> tuple[np.ndarray, Floats]:
    """The FFT lines above 0 Hz, scaled to a mean power of 1, and the log of the power taken out.

    The two are kept apart so that no unit, however large or small, overflows a float32.
    """
    peak = np.maximum(windows.max(-1, keepdims=True), -windows.min(-1, keepdims=True))
    scaled = np.divide(windows, peak, order="C")
    scaled -= scaled.mean(-1, keepdims=True)
    scaled *= end_taper(windows.shape[-1])
    lines = fft.rfft(scaled, norm="ortho")[..., 1:]
    parts = lines.view(lines.real.dtype)
    power = np.einsum("...i,...i", parts, parts)[..., None] / lines.shape[-1] + np.float32(1e-30)
    parts /= np.sqrt(power)
    return lines, np.log(power) + 2 * np.log(peak)
