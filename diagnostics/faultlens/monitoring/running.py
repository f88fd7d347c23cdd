"""Telling a stopped machine from a running one, and from a dead sensor."""

from collections import deque

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.events import Event
from faultlens.core.verdicts import Defect, Status
from faultlens.monitoring.critic import Critic
from faultlens.monitoring.readings import Reading

_STOPPED_DB, _SILENT_DB = -15.0, -30.0
_QUIETER_DB, _MOVING_DB = -1.5, 0.7
_MEMORY_WINDOWS = 6000
_TREND_WINDOWS = 18
_SQUARE = 0.85  # of the peak: an RMS this high lies at the rails


def _decibels(rms: Floats | float) -> Floats:
    return np.asarray(20 * np.log10(np.maximum(rms, 1e-30)))


class Running:
    """Its yardstick is the user's level, or else the model's quietest example, or else the past."""

    def __init__(self, channels: int, stopped_rms: float | None, critic: Critic | None) -> None:
        self._stopped_rms, self._critic = stopped_rms, critic
        self.usual_db = np.full(channels, np.nan)
        self._windows = np.zeros(channels)
        self._is_starting = False  # stopped, or not yet back at its level
        self._is_fading = False
        self._is_dead = np.zeros(channels, bool)
        self._latest_db: deque[float] = deque(maxlen=_TREND_WINDOWS)

    def recall(self, usual_db: list[float]) -> None:
        self.usual_db = np.array(usual_db)
        self._windows = np.isfinite(self.usual_db) * _MEMORY_WINDOWS / 10

    def explains(self, burst: Event, row: int) -> bool:
        """As a machine's start, a sensor that is mended, or the least step of a flat signal."""
        if burst.character == "sustained":
            return self._is_starting or bool(self._is_dead[row])
        return bool(self._is_dead[row] and _decibels(burst.peak) < self.usual_db[row])

    def assess(self, reading: Reading) -> None:
        level_db, critic = _decibels(reading.rms), self._critic
        is_there, is_sound = reading.defects != Defect.MISSING, reading.defects == Defect.NONE
        learnt = critic.quietest_rms if critic else None
        below_db = level_db - (self.usual_db if learnt is None else _decibels(learnt))
        if self._stopped_rms is not None:
            is_still = reading.rms < self._stopped_rms
        else:
            is_still = (below_db < _STOPPED_DB) & (not self._is_known(reading))
        # A coarse converter reads a machine that has run down as flat.
        has_faded = (self._is_starting or self._is_fading) and is_there.any()
        reading.is_stopped = bool((is_sound.any() or has_faded) and is_still[is_there].all())
        change_db = level_db - self.usual_db
        others_run = bool((below_db[is_sound] > _STOPPED_DB / 2).any())
        reading.silent = (np.fmin(change_db, below_db) < _SILENT_DB) & others_run
        is_saturated = (reading.rms > _SQUARE * reading.peak) & (change_db > -_STOPPED_DB / 2)
        reading.defects = np.where(is_saturated, Defect.CLIPPED, reading.defects)
        is_sound &= ~is_saturated
        if not reading.is_disturbed:
            self._is_dead = reading.silent | (reading.defects == Defect.FLAT)
        if reading.is_disturbed or not is_sound.any():
            return
        self._latest_db.append(float(level_db[is_sound].mean()))
        is_quieter = bool((below_db[is_sound] < _QUIETER_DB).all())
        reading.is_coasting = is_quieter and self._is_moving()
        self._is_fading = bool((below_db[is_sound] < _STOPPED_DB / 2).all())
        self._is_starting = reading.is_stopped or (self._is_starting and is_quieter)
        if not (reading.is_stopped or reading.is_coasting):
            own = is_sound & ~reading.silent
            self._windows += own
            step = np.nan_to_num(change_db[own]) / self._windows[own].clip(1, _MEMORY_WINDOWS)
            self.usual_db[own] = (level_db - np.nan_to_num(change_db))[own] + step

    def _is_known(self, reading: Reading) -> bool:
        if not (self._critic and reading.verdicts):
            return False
        return bool((reading.verdicts.status(self._critic.threshold) == Status.KNOWN).any())

    def _is_moving(self) -> bool:
        """Each third of the latest windows carries on the way of the one before."""
        if len(self._latest_db) < _TREND_WINDOWS:
            return False
        steps = np.diff(np.reshape(self._latest_db, (3, -1)).mean(1))
        return bool(steps[0] * steps[1] > 0 and np.abs(steps).min() > _MOVING_DB / 4) and bool(
            abs(steps.sum()) > _MOVING_DB
        )
