"""How each gas has moved, up to each sample and since the last degassing."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.gases import YEAR_S, Samples

MONTH_S = YEAR_S / 12
_DAY_S = 86_400
_FEWEST, _MOST = 3, 6  # samples in a rate
# A few days short still counts, since months differ in length.
_SHORTEST_S, _LONGEST_S = round(4 * MONTH_S) - 3 * _DAY_S, round(24 * MONTH_S) + 3 * _DAY_S
_APART_S = 2**35  # between runs on one line of time: longer than all dates span
_DECIMALS = 6  # so that a steady gas has no rise at all


@dataclass(frozen=True)
class Movement:
    """For each sample. NaN where too few came before it."""

    change: Floats  # since the sample before
    months_since: Floats
    rate: Floats  # a year
    months_of_rate: Floats


class History:
    """Dated samples in runs: each is one transformer's, between degassings."""

    def __init__(self, samples: Samples) -> None:
        order = samples.in_order()
        self._order, self._count = order[~np.isnat(samples.times[order])], len(samples)
        seconds = samples.times[self._order].view(np.int64)
        owners = samples.owners[self._order].astype(np.int64)
        degassings = sorted(
            number * _APART_S + moment
            for number, own in enumerate(samples.transformers)
            for moment in own.degassed_at
        )
        passed = np.searchsorted(
            np.array(degassings, np.int64), owners * _APART_S + seconds, "right"
        )
        self._clock = (owners + passed) * _APART_S + seconds

    def _for_all(self, rows: Integers, values: Floats) -> Floats:
        found = np.full(self._count, np.nan)
        found[rows] = values
        return found

    def movement(self, levels: Floats) -> Movement:
        is_measured = ~np.isnan(levels[self._order])
        rows, clock = self._order[is_measured], self._clock[is_measured]
        own = levels[rows]
        # Two results for one moment are one sample tried twice, of which the later counts.
        is_last = np.append(np.diff(clock) > 0, True)[: len(clock)]
        moments, results = clock[is_last], own[is_last]
        places = np.searchsorted(moments, clock)
        since = (clock - moments[places - 1]).astype(np.float64)
        since[(places == 0) | (since > _APART_S / 2)] = np.nan
        change = np.where(np.isnan(since), np.nan, np.round(own - results[places - 1], _DECIMALS))
        rate, span = _rates(moments, results, places, own)
        found = change, since / MONTH_S, rate, span / MONTH_S
        return Movement(*(self._for_all(rows, values) for values in found))


def _rates(
    moments: Integers, results: Floats, last: Integers, latest: Floats
) -> tuple[Floats, Floats]:
    """The slope of the latest three to six samples, and the seconds that they span.

    Where those span less than four months, as a monitor's do, six are spread over that time.
    """
    now = moments[last]
    earliest = np.searchsorted(moments, now - _LONGEST_S)
    far_enough = np.searchsorted(moments, now - _SHORTEST_S, "right") - 1
    first = np.maximum(earliest, np.minimum(last - _MOST + 1, far_enough))
    counts = np.minimum(last - first + 1, _MOST)
    steps = np.arange(_MOST)
    strides = (last - first) / np.maximum(counts - 1, 1)
    chosen = np.maximum(last[:, None] - np.round(steps * strides[:, None]).astype(int), 0)
    is_used = steps < counts[:, None]
    years = (moments[chosen] - now[:, None]) / YEAR_S * is_used
    years = (years - years.sum(1, keepdims=True) / counts[:, None]) * is_used
    rises = results[chosen] - latest[:, None]
    rises[:, 0] = 0
    is_enough = (counts >= _FEWEST) & (first <= far_enough)
    spread = np.where(is_enough, (years**2).sum(1), np.nan)
    spans = np.where(is_enough, now - moments[first], np.nan)
    return np.round((years * rises).sum(1) / spread, _DECIMALS), spans
