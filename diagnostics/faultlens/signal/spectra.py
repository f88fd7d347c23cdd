"""Averaged spectra in physical units."""

import numpy as np
from scipy import fft

from faultlens.core.arrays import Floats
from faultlens.signal.tapers import taper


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

    def power(self, frames: Floats) -> Floats:
        """Frames x lines of raw power, with the square of the mean on the first."""
        means = frames.mean(-1, keepdims=True)
        centred = frames - means
        centred *= self._taper
        lines = fft.rfft(centred, overwrite_x=True)
        power = np.abs(lines).astype(np.float64)  # its square could overflow a float32
        power[..., :1] = means
        return np.asarray(np.square(power, out=power))

    def add(self, frames: Floats) -> None:
        self.add_power(self.power(frames))

    def add_power(self, power: Floats) -> None:
        if self._hold:
            self._power = np.maximum(self._power, power.max(0, initial=0))
        else:
            self._power += power.sum(0)
        self.frames += len(power)

    def amplitude(self, power: Floats | None = None) -> Floats:
        """Peak amplitude, in the signal's unit: of the average, or of some raw power."""
        power = self._average() if power is None else power
        values = (1 + self.is_doubled) * np.sqrt(power) / self._taper.sum(dtype=np.float64)
        values[..., 0] = np.sqrt(power[..., 0])
        return np.asarray(values)

    def psd(self, power: Floats | None = None) -> Floats:
        """In the signal's unit squared per hertz."""
        power = self._average() if power is None else power
        taper_power = np.square(self._taper).sum(dtype=np.float64)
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
    magnitude = np.abs(fft.ifft(fft.rfft(frames) * passed, samples))
    return np.asarray(magnitude - magnitude.mean(-1, keepdims=True))


def cepstrum(amplitude: Floats) -> Floats:
    """The real cepstrum, in dB, up to half the frame's length."""
    lines = np.concatenate([amplitude[1:2], amplitude[1:]])  # 0 Hz holds the bias
    decibels = 20 * np.log10(np.maximum(lines, 1e-7 * lines.max()))
    return np.asarray(fft.irfft(decibels)[: len(amplitude)])
