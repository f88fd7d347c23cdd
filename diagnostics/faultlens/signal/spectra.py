"""Averaged spectra in physical units."""

import numpy as np
from scipy import fft

from faultlens.core.arrays import Floats


class SpectrumAverage:
    """The mean power of Hann-windowed frames, gathered a block at a time.

    Each frame's mean is taken out and reported on the 0 Hz line alone, so that a sensor's bias
    does not leak into the lines beside it.
    """

    def __init__(self, frame_samples: int, sample_rate_hz: float) -> None:
        self.frames = 0
        self.frequencies_hz = fft.rfftfreq(frame_samples, 1 / sample_rate_hz)
        self._rate = sample_rate_hz
        self._taper = np.hanning(frame_samples + 1)[:-1].astype(np.float32)
        self._power = np.zeros(len(self.frequencies_hz))
        self._mean_square = 0.0
        self._sides = np.full(len(self._power), 2.0)
        if frame_samples % 2 == 0:
            self._sides[-1] = 1  # the Nyquist line has no mirror image

    def add(self, frames: Floats) -> None:
        means = frames.mean(-1, keepdims=True, dtype=np.float64)
        lines = fft.rfft((frames - means.astype(np.float32)) * self._taper)
        self._power += np.square(np.abs(lines), dtype=np.float64).sum(0)
        self._mean_square += float(np.square(means).sum())
        self.frames += len(frames)

    def amplitude(self) -> Floats:
        """Peak amplitude, in the signal's unit."""
        values = self._sides * np.sqrt(self._power / self.frames) / self._taper.sum()
        values[0] = np.sqrt(self._mean_square / self.frames)
        return np.asarray(values)

    def psd(self) -> Floats:
        """In the signal's unit squared per hertz."""
        taper_power = np.square(self._taper).sum(dtype=np.float64)
        values = self._sides * self._power / (self.frames * self._rate * taper_power)
        values[0] = self._mean_square / self.frames * len(self._taper) / self._rate
        return np.asarray(values)


def envelope(frames: Floats, sample_rate_hz: float, band_hz: tuple[float, float]) -> Floats:
    """The magnitude of each frame's analytic signal within a band, less its mean."""
    samples = frames.shape[-1]
    hz = fft.rfftfreq(samples, 1 / sample_rate_hz)
    passed = np.float32(2) * ((hz > 0) & (hz >= band_hz[0]) & (hz <= band_hz[1]))
    magnitude = np.abs(fft.ifft(fft.rfft(frames) * passed, samples))
    return np.asarray(magnitude - magnitude.mean(-1, keepdims=True))
