"""Axes whose ticks fall on round numbers and round dates."""

import math

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.text import tr
from faultlens.reports.figures import Axis

_DATE_STEPS = (
    *(("D", days) for days in (1, 2, 7, 14)),
    *(("M", months) for months in (1, 2, 3, 6)),
    *(("Y", years) for years in (1, 2, 5, 10, 50)),
)
_A_DAY, _EPOCH = np.timedelta64(1, "D"), np.datetime64(0, "s")


def round_axis(
    name: str, low: float, high: float, unit: str = "", least_step: float = 0, most_steps: int = 6
) -> Axis:
    rough = max((high - low) / most_steps, least_step) or 1
    decade = 10 ** math.floor(math.log10(rough))
    step = next(each * decade for each in (1, 2, 5, 10) if each * decade >= rough)
    ticks = [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Axis(name, float(low), float(high), [(at, f"{at:g}{unit}") for at in ticks])


def on_date_axis(times: np.ndarray) -> Floats:
    """Days since 1970."""
    return np.asarray((times.astype(_EPOCH.dtype) - _EPOCH) / _A_DAY)


def date_axis(times: np.ndarray, most_ticks: int = 6) -> Axis:
    """From the first of these to the last."""
    first, last = times[0], times[-1]
    for unit, step in _DATE_STEPS:
        kind = f"datetime64[{unit}]"
        marks = np.arange(first.astype(kind), last.astype(kind) + 1)
        marks = marks[(marks.astype(np.int64) % step == 0) & (marks > first - _A_DAY)]
        if len(marks) <= most_ticks:
            break
    low, high = on_date_axis(times[[0, -1]]).tolist()
    if low == high:
        low, high = low - 1, high + 1
    low = min(low, on_date_axis(marks).min(initial=low))
    ticks = zip(on_date_axis(marks).tolist(), map(str, marks), strict=True)
    return Axis(tr("Date"), low, high, list(ticks))
