"""Readings gathered into the points of a trend."""

import numpy as np

from faultlens.core.events import TrendPoint
from faultlens.core.verdicts import Status
from faultlens.monitoring.readings import Reading

_STEP_S = 10.0


class Trend:
    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self._first: tuple[float, float] | None = None
        self._levels: list[np.ndarray] = []
        self._counts = np.zeros(len(Status), int)
        self._stopped = True

    def add(self, reading: Reading) -> TrendPoint | None:
        """The point that this reading comes too late for, if any."""
        is_late = (
            self._first is not None
            and max(reading.start_s - self._first[0], abs(reading.time - self._first[1]))
            >= _STEP_S - 1e-3
        )
        point = self.close() if is_late else None
        self._first = self._first or (reading.start_s, reading.time)
        self._levels.append(np.array([reading.rms, reading.peak, reading.velocity_mm_s]))
        self._stopped &= reading.is_stopped
        if reading.verdicts and not reading.is_stopped:
            self._counts += reading.verdicts.counts(self._threshold)
        return point

    def close(self) -> TrendPoint | None:
        if not self._first:
            return None
        levels, judged = (
            np.ma.masked_invalid(self._levels),
            self._counts[[Status.KNOWN, Status.UNKNOWN]],
        )
        rms, velocity = (np.sqrt((levels[:, row] ** 2).mean(0).filled(np.nan)) for row in (0, 2))
        share = float(judged[1] / judged.sum()) if judged.any() else None
        peak = levels[:, 1].max(0).filled(np.nan)
        point = TrendPoint(*self._first, rms, peak, velocity, share, self._stopped)
        self._first, self._levels, self._stopped = None, [], True
        self._counts[:] = 0
        return point
