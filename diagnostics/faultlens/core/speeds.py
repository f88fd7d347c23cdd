"""Shaft speeds, and how far one lies from those that were learnt. NaN is a speed not stated."""

from collections.abc import Sequence

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers

SAME_SPEED = 0.007  # a tachometer's scatter is less, and a motor's slip under load is more
_BEYOND_THE_RANGE, _BETWEEN_TWO = 0.01, 0.1
_MOST_KEPT = 100


def speed_groups(rpm: Floats, most: int) -> Integers:
    """Numbers speeds that are alike, from the slowest. Those not stated come last."""
    logs = np.log(np.unique(rpm[~np.isnan(rpm)]))
    width = max(SAME_SPEED, float(np.ptp(logs)) / most) if len(logs) else 0
    firsts: list[float] = []
    for value in logs.tolist():
        if not firsts or value - firsts[-1] > width:
            firsts.append(value)
    return np.where(np.isnan(rpm), len(firsts), np.searchsorted(firsts, np.log(rpm) + 1e-9) - 1)


def outside_learnt_speeds(rpm: Floats, learnt_rpm: Sequence[float]) -> Flags:
    """Slower or faster than all that were learnt, or between two and far from both."""
    if not learnt_rpm:
        return np.zeros(len(rpm), bool)
    away = np.log(rpm[:, None] / np.array(learnt_rpm))
    beyond = (away.min(1) > _BEYOND_THE_RANGE) | (away.max(1) < -_BEYOND_THE_RANGE)
    return np.asarray(beyond | (np.abs(away).min(1) > _BETWEEN_TWO))


def learnt_speeds(rpm: Floats) -> tuple[float, ...]:
    """The slowest and the fastest of each group of like speeds."""
    stated = rpm[~np.isnan(rpm)]
    groups = speed_groups(stated, _MOST_KEPT)
    ends = (pick(stated[groups == n]) for n in np.unique(groups) for pick in (np.min, np.max))
    return tuple(sorted(set(map(float, ends))))
