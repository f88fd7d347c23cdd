"""When a burst reached each sensor, whether it came through steel or cables, and from where."""

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.events import Region

_FASTEST_M_S = 5300.0  # the first arrival in steel
_SPEEDS_M_S = np.geomspace(2200, _FASTEST_M_S, 6)  # in noise, only the bending wave may be heard
_NEAREST = 1.15
_SWELL_S = 3e-4  # by which the picks on one swelling signal can differ
_SAME_WAVEFORM = 0.75
_MOST_SPIKE_SAMPLES = 16
_CELLS = 4000


def arrival_samples(heard: Floats) -> Integers:
    """For each row, the split into noise and signal that Akaike's criterion likes best."""
    found = []
    for row in np.square(heard, dtype=np.float64):
        # The first strike counts, though a rebound may be louder.
        strike = int(np.argmax(row >= row.max() / 2))
        sums = np.cumsum(row[: strike + 9] + 1e-9 * row.max() + 1e-300)
        before = np.arange(1, len(sums))
        after = len(sums) - before
        scores = before * np.log(sums[:-1] / before) + after * np.log(
            (sums[-1] - sums[:-1]) / after
        )
        skipped = min(8, strike // 2)  # a few samples can be quiet by chance
        found.append(skipped + int(scores[skipped:].argmin()) + 1)
    return np.array(found)


def lacks_ring_down(strongest: Floats, noise_rms: float) -> bool:
    """Steel rings for hundreds of samples, and a spike is over in a few."""
    size = np.abs(strongest)
    is_plain = size.max() > 5 * noise_rms
    loud = np.flatnonzero(size > max(size.max() / 4, 4.5 * noise_rms))
    if not is_plain or len(loud) > _MOST_SPIKE_SAMPLES:
        return False
    peak = int(size.argmax())
    echo = size[peak + 12 : peak + 76]
    return bool(len(echo) and np.sqrt(np.mean(echo**2)) < max(1.6 * noise_rms, size.max() / 40))


def is_simultaneous(
    heard: Floats, arrivals: Integers, span_m: float | None, rate_hz: float
) -> bool:
    """The strongest row comes first. Sensors that sit together hear anything at one instant."""
    if len(heard) < 2 or (span_m is not None and span_m / _FASTEST_M_S * rate_hz < 4):
        return False
    if len(heard) > 2 and np.ptp(arrivals) <= 1:
        return True
    if np.ptp(arrivals) > _SWELL_S * rate_hz:  # a pure tone can be in step by chance
        return False
    own = heard[:, np.abs(heard[0]) > np.abs(heard[0]).max() / 3].astype(np.float64)
    own /= np.linalg.norm(own, axis=1, keepdims=True) + 1e-300
    return bool(own.shape[1] >= 8 and (np.abs(own[1:] @ own[0]) > _SAME_WAVEFORM).all())


class Locator:
    """The speed is known only within bounds, so arrival times give a region and not a point."""

    def __init__(self, positions_m: Floats) -> None:
        low, high = positions_m.min(0), positions_m.max(0)
        room = 0.15 * (high - low).max() * (high > low)  # sensors on a plate or a pipe stay flat
        axes = max(1, int(np.count_nonzero(room)))
        self._cell_m = (high - low + 2 * room) / min(60, _CELLS ** (1 / axes))
        steps = [
            np.arange(a + step / 2, b, step) if step else [a]
            for a, b, step in zip(low - room, high + room, self._cell_m, strict=True)
        ]
        self._cells = np.stack(np.meshgrid(*steps), -1).reshape(-1, 3)
        self._distances_m = np.linalg.norm(self._cells - positions_m[:, None], axis=-1)

    def region(self, sensors: Integers, delays_s: Floats, rate_hz: float) -> Region:
        """The box round every place that these arrivals, in order, could have come from."""
        distances, half_cell = self._distances_m[sensors], float(np.linalg.norm(self._cell_m)) / 2
        # The first sensor to hear it is about the nearest.
        near = np.flatnonzero(distances[0] <= _NEAREST * self._distances_m.min(0) + half_cell / 2)
        near = near if len(near) else np.arange(len(self._cells))
        misfit_s = np.inf
        for speed in _SPEEDS_M_S:
            origins = delays_s[:, None] - distances[:, near] / speed
            misfit_s = np.minimum(misfit_s, np.abs(origins - np.median(origins, 0)).mean(0))
        slack_s = 1 / rate_hz + half_cell / _FASTEST_M_S / 3
        fits = self._cells[near[misfit_s <= 1.5 * np.min(misfit_s) + slack_s]]
        ends = fits.min(0) - self._cell_m / 2, fits.max(0) + self._cell_m / 2
        return tuple((round(float(a), 3), round(float(b), 3)) for a, b in zip(*ends, strict=True))
