"""The ways in which a member can look at a window. Each gives windows x rows x length."""

from collections.abc import Callable

import numpy as np
from numpy import fft

from faultlens.core.arrays import Floats
from faultlens.signal.bands import band_edges, band_means, floored_log, power_of, unit_lines

_SPECTRUM_BANDS, _ENVELOPE_BANDS = 256, 128
_FRAMES, _FRAME_BANDS = 64, 16
_SHORTEST_FRAME = 8


def _log_bands(power: Floats, most: int, widening: float) -> Floats:
    lines = power.shape[-1]
    return floored_log(band_means(power, band_edges(lines, min(most, lines), widening)))


def _waveform(windows: Floats) -> Floats:
    return np.asarray(windows - windows.mean(-1, keepdims=True, dtype=np.float64), np.float32)


def _spectrum(windows: Floats) -> Floats:
    lines, log_power = unit_lines(windows)
    return _log_bands(power_of(lines), _SPECTRUM_BANDS, 1.5) + log_power


def _envelope(windows: Floats) -> Floats:
    magnitude = np.abs(fft.ifft(unit_lines(windows)[0], norm="ortho"))
    return _log_bands(power_of(fft.rfft(magnitude, norm="ortho")[..., 1:]), _ENVELOPE_BANDS, 3)


def _time_frequency(windows: Floats) -> Floats:
    size = max(_SHORTEST_FRAME, 2 * windows.shape[-1] // _FRAMES)
    centred = _waveform(windows)
    peak = np.abs(centred).max(-1, keepdims=True)
    frames = np.lib.stride_tricks.sliding_window_view(centred / peak, size, -1)[:, :, :: size // 2]
    power = power_of(fft.rfft(frames * np.hanning(size).astype(np.float32), norm="ortho")[..., 1:])
    levels = _log_bands(power + np.float32(1e-7), _FRAME_BANDS, 1.5) + 2 * np.log(peak)[..., None]
    return np.asarray(levels.swapaxes(2, 3).reshape(len(windows), -1, frames.shape[2]))


VIEWS: dict[str, Callable[[Floats], Floats]] = {
    "waveform": _waveform,
    "spectrum": _spectrum,
    "envelope": _envelope,
    "time-frequency": _time_frequency,
}
ALONG_FREQUENCY = {"spectrum", "envelope"}  # where a thing lies matters; in time it does not
