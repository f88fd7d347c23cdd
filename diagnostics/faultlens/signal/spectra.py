"""Averaged spectra in physical units."""

import numpy as np
from numpy import fft

from faultlens.core.arrays import Floats
from faultlens.signal.tapers import taper

_SAFE_POWERS = 1e-15, 1e37  # beyond them, squares in float32 would be lost or overflow


class SpectrumAverage:
    """The mean power of tapered frames, or each line's highest, gathered a block at a time.

    Each frame's mean is taken out and reported on the 0 Hz line alone, so that a sensor's bias
    does not leak into the lines beside it.
    """

    def __init__(
        self,
        frame_samples: int,
        sample_rate_hz: float,
        taper_name: str = "hann",
        hold: bool = False,
    ) -> None:
        self.frames = 0
        self.frequencies_hz = fft.rfftfreq(frame_samples, 1 / sample_rate_hz)
        self.is_doubled = np.arange(len(self.frequencies_hz)) * 2 % frame_samples != 0
        self._rate, self._hold = sample_rate_hz, hold
        self._taper = taper(taper_name, frame_samples)
        self._power = np.zeros(len(self.frequencies_hz))

    def _lines(self, frames: Floats) -> Floats:
        """Frames x lines x (real, imaginary), with each frame's mean on the first line."""
        means = frames.mean(-1, keepdims=True)
        centred = np.subtract(frames, means, order="C")
        centred *= self._taper
        lines = fft.rfft(centred, norm="forward")  # with no norm, NumPy works in float64
        lines[..., :1] = means
        return np.asarray(lines.view(centred.dtype).reshape(*lines.shape, 2))

    def power(self, frames: Floats) -> Floats:
        """Frames x lines of raw power."""
        squares = np.square(self._lines(frames), dtype=np.float64)
        return np.asarray(squares[..., 0] + squares[..., 1])

    def gathered(self, frames: Floats) -> tuple[Floats, int]:
        """A block's share of the average. It changes nothing, so threads can work on several."""
        if not self._hold:
            parts = self._lines(frames).reshape(len(frames), 2 * len(self._power))
            sums = np.einsum("fl,fl->l", parts, parts).reshape(-1, 2).sum(1, dtype=np.float64)
            if _SAFE_POWERS[0] < sums[1:].max() < _SAFE_POWERS[1] > sums[0]:
                return sums, len(frames)
        power = self.power(frames)
        return power.max(0, initial=0) if self._hold else power.sum(0), len(frames)

    def take(self, power: Floats, frames: int) -> None:
        self._power = np.maximum(self._power, power) if self._hold else self._power + power
        self.frames += frames

    def add(self, frames: Floats) -> None:
        self.take(*self.gathered(frames))

    def amplitude(self, power: Floats | None = None) -> Floats:
        """Peak amplitude, in the signal's unit: of the average, or of some raw power."""
        power = self._average() if power is None else power
        values = (1 + self.is_doubled) * np.sqrt(power) / self._taper.mean(dtype=np.float64)
        values[..., 0] = np.sqrt(power[..., 0])
        return np.asarray(values)

    def psd(self, power: Floats | None = None) -> Floats:
        """In the signal's unit squared per hertz."""
        power = self._average() if power is None else power
        taper_power = np.square(self._taper).mean(dtype=np.float64) / len(self._taper)
        values = (1 + self.is_doubled) * power / (self._rate * taper_power)
        values[..., 0] = power[..., 0] * len(self._taper) / self._rate
        return np.asarray(values)

    def _average(self) -> Floats:
        return self._power / (1 if self._hold else self.frames)


def envelope(frames: Floats, sample_rate_hz: float, band_hz: tuple[float, float]) -> Floats:
    """The magnitude of each frame's analytic signal within a band, less its mean."""
    samples = frames.shape[-1]
    hz = fft.rfftfreq(samples, 1 / sample_rate_hz)
    passed = np.float32(2) * ((hz > 0) & (hz >= band_hz[0]) & (hz <= band_hz[1]))
    magnitude = np.abs(fft.ifft(fft.rfft(frames, norm="ortho") * passed, samples, norm="ortho"))
    return np.asarray(magnitude - magnitude.mean(-1, keepdims=True))


def cepstrum(amplitude: Floats) -> Floats:
    """The real cepstrum, in dB, up to half the frame's length."""
    lines = np.concatenate([amplitude[1:2], amplitude[1:]])  # 0 Hz holds the bias
    decibels = 20 * np.log10(np.maximum(lines, 1e-7 * lines.max()))
    return np.asarray(fft.irfft(decibels)[: len(amplitude)])
