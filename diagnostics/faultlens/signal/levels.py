"""RMS, peak, crest factor and kurtosis, about the mean, and the overall velocity."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.text import tr
from faultlens.core.units import conversion_factor, quantity_of
from faultlens.signal.quantities import QUANTITIES, gains

_HIGHEST_HZ, _LOWEST_HZ, _LOWEST_WHEN_SLOW_HZ, _SLOW_RPM = 1000, 10, 2, 600
_FEWEST_LINES_BELOW = 4


@dataclass(frozen=True)
class Moments:
    """Along the last axis, about a value near the mean. Missing samples count for nothing."""

    near: Floats
    sums: Floats  # of the powers from 0 to 4
    low: Floats
    high: Floats

    @classmethod
    def of(cls, samples: Floats, near: Floats | None = None) -> "Moments":
        there = np.isfinite(samples)
        values = samples.astype(np.float64)
        values[~there] = np.nan
        low, high = np.fmin.reduce(values, -1), np.fmax.reduce(values, -1)
        near = (
            (low + high) / 2 if near is None else np.where(np.isnan(near), (low + high) / 2, near)
        )
        values -= near[..., None]
        values[~there] = 0
        squares = values * values
        products = (np.einsum("...i,...i", own, squares) for own in (values, squares))
        sums = np.array([there.sum(-1), values.sum(-1), squares.sum(-1), *products])
        return cls(near, sums, low, high)

    def with_more(self, samples: Floats) -> "Moments":
        more = Moments.of(samples, self.near)
        ends = np.fmin(self.low, more.low), np.fmax(self.high, more.high)
        return Moments(more.near, self.sums + more.sums, *ends)

    def levels(self) -> dict[str, Floats]:
        """NaN where there is no data, or no ratio because it is flat."""
        with np.errstate(divide="ignore", invalid="ignore"):
            mean, second, third, fourth = self.sums[1:] / self.sums[0]
            variance = np.maximum(second - mean**2, 0)
            peaked = fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4
            peak = np.maximum(self.high - self.near - mean, self.near + mean - self.low)
            rms = np.sqrt(variance)
            return {"rms": rms, "peak": peak, "crest": peak / rms, "kurtosis": peaked / variance**2}


def velocity_band_hz(rpm: float | None) -> tuple[float, float]:
    return _LOWEST_WHEN_SLOW_HZ if rpm and rpm < _SLOW_RPM else _LOWEST_HZ, _HIGHEST_HZ


def why_no_velocity(unit: str | None, rate_hz: float, frame_s: float, rpm: float | None) -> str:
    """Empty if the overall velocity can be measured."""
    low, high = velocity_band_hz(rpm)
    if quantity_of(unit) not in QUANTITIES:
        return tr("the signal has no unit of acceleration, velocity or displacement")
    if rate_hz < 2 * high:
        return tr("the sample rate does not reach {hz:,} Hz", hz=high)
    if frame_s < _FEWEST_LINES_BELOW / low:
        return tr(
            "it takes {seconds:g} s to reach down to {hz} Hz",
            seconds=_FEWEST_LINES_BELOW / low,
            hz=low,
        )
    return ""


def velocity_mm_s(density: Floats, hz: Floats, unit: str | None, rpm: float | None) -> Floats:
    """RMS within the band, from the power density: summed amplitudes would read high."""
    low, high = velocity_band_hz(rpm)
    factors, own_unit = gains(hz, unit, "velocity", low)
    weights = np.square(factors) * ((hz >= low) & (hz <= high)) * hz[1]
    return np.asarray(np.sqrt(density @ weights) * (conversion_factor(own_unit, "mm/s") or 1))
