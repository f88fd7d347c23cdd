"""How loud each frame of a stream is, by the three measures that a burst trigger watches."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import butter, sosfilt

from faultlens.core.arrays import Floats

# Short-term power and highest value in the band of impacts, and power over a longer time in all.
BAND, PEAK, WIDE = range(3)
BAND_FRAMES, WIDE_FRAMES = 4, 16
_LOW_HZ, _HIGH_HZ = 1000, 20_000
_SETTLING_FRAMES = 2
_SILENCE = 1e-40


@cache
def impact_band(rate_hz: float) -> Floats:
    """From 1 to 20 kHz, or as near as the rate allows."""
    low_hz = min(_LOW_HZ, rate_hz / 10)
    if not 3 * _HIGH_HZ < rate_hz <= 100 * _HIGH_HZ:  # beyond it, the sensor is an ultrasonic one
        low_hz = max(low_hz, rate_hz / 2000)
        return np.asarray(butter(2, low_hz, "highpass", fs=rate_hz, output="sos"), np.float32)
    band = butter(2, (low_hz, _HIGH_HZ), "bandpass", fs=rate_hz, output="sos")
    return np.asarray(band, np.float32)


def in_band(samples: Floats, rate_hz: float) -> Floats:
    return np.asarray(sosfilt(impact_band(rate_hz), np.nan_to_num(samples - samples[..., :1])))


class Loudness:
    """Gives the same frames however the stream is cut into blocks."""

    def __init__(self, channels: int, rate_hz: float, frame: int) -> None:
        self._frame, self._band = frame, impact_band(rate_hz)
        self._state = np.zeros((len(self._band), channels, 2), np.float32)
        self._bias = np.full((channels, 1), np.nan, np.float32)
        self._rest: Floats = np.zeros((channels, 0), np.float32)
        self._sums = np.zeros((3, channels, WIDE_FRAMES - 1))
        self._unsettled = _SETTLING_FRAMES

    def _centred(self, samples: Floats) -> Floats:
        """About each channel's first sample, so that the filter meets no step."""
        if (unset := np.isnan(self._bias[:, 0])).any():
            own = np.where(np.isfinite(samples[unset]), samples[unset], np.nan)
            self._bias[unset] = np.take_along_axis(own, np.isnan(own).argmin(1)[:, None], 1)
        return samples - self._bias

    def __call__(self, samples: Floats) -> Floats:
        """Measures x channels x frames, in dB. NaN in and just after missing data."""
        if self._rest.size:
            samples = np.concatenate([self._rest, samples], 1)
        count = samples.shape[1] // self._frame
        self._rest = samples[:, count * self._frame :]
        if not count:
            return np.zeros((3, len(samples), 0))
        with np.errstate(over="ignore", invalid="ignore"):  # absurd values count as missing
            return self._levels(self._centred(samples[:, : count * self._frame]), count)

    def _levels(self, centred: Floats, count: int) -> Floats:
        frames = centred.reshape(len(centred), count, self._frame)
        totals, squares = frames.sum(-1), np.einsum("cfi,cfi->cf", frames, frames)
        if (missing := ~np.isfinite(squares)).any():
            centred = np.where(missing[..., None], np.float32(0), frames).reshape(centred.shape)
        passed, self._state = sosfilt(self._band, centred, zi=self._state)
        self._state[np.abs(self._state) < 1e-25] = 0  # denormal numbers are slow
        powers = np.square(passed, out=passed).reshape(frames.shape)
        sums = np.array([powers.sum(-1), totals, squares], np.float64) / self._frame
        sums[:, missing] = np.nan
        sums = np.concatenate([self._sums, sums], -1)
        self._sums = sums[..., 1 - WIDE_FRAMES :]
        spans = sliding_window_view(sums, WIDE_FRAMES, -1)
        mean, mean_square = spans[1:].mean(-1)
        wide = mean_square - mean**2
        measures = spans[0, ..., -BAND_FRAMES:].mean(-1), powers.max(-1), wide
        levels = 10 * np.log10(np.maximum(measures, _SILENCE))
        levels[:, np.isnan(wide)] = np.nan
        levels[..., : self._unsettled] = np.nan
        self._unsettled = max(0, self._unsettled - count)
        return np.asarray(levels)
