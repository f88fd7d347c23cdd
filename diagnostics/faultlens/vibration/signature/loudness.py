"""How loud each class has been, since a fault that grows keeps its signature."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.signal.bands import DB_PER_LOG_POWER
from faultlens.vibration.split import groups_of

MARGIN_DB = 8.0
_POWER_PER_SPEED = 4  # the force of an unbalance grows with the square of the speed
_MOST_ALLOWED_FOR_SPEED_DB = 24.0


@dataclass(frozen=True)
class Loudness:
    loudest: Floats  # cells x channels, as log power
    labels: Integers
    speeds: Floats  # cells x (slowest, fastest); 0 where none is stated

    @classmethod
    def fit(cls, levels: Floats, cells: Integers, labels: Integers, speeds: Floats) -> "Loudness":
        return cls(np.array([levels[own].max(0) for own in groups_of(cells)]), labels, speeds)

    def could_be_louder(self, levels: Floats) -> Flags:
        """Than some class, at least."""
        return np.asarray((levels - self.loudest.min(0)).max(1) * DB_PER_LOG_POWER > MARGIN_DB)

    def excess_db(self, levels: Floats, label: Integers, rpm: Floats) -> Floats:
        """By how much any channel passes the most that this class reached at such a speed."""
        excess = np.zeros(len(levels))
        for rows in groups_of(label):
            own = self.labels == label[rows[0]]
            slowest, fastest = np.where(self.speeds[own] > 0, self.speeds[own], np.nan).T
            faster = np.nan_to_num(np.log(rpm[rows, None] / fastest)).clip(0)
            slower = np.nan_to_num(np.log(slowest / rpm[rows, None])).clip(0)
            away = faster + slower
            # Between two learnt speeds, both count.
            is_near = away <= 3 * away.min(1, keepdims=True) + 0.05
            raised = (_POWER_PER_SPEED * faster).clip(
                0, _MOST_ALLOWED_FOR_SPEED_DB / DB_PER_LOG_POWER
            )
            limits = self.loudest[own] + np.where(is_near, raised, -np.inf)[..., None]
            excess[rows] = (levels[rows] - limits.max(1)).max(1)
        return np.asarray(excess * DB_PER_LOG_POWER)
