"""Finding the rate and the pauses of a column of times, which may be longer than memory."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.limits import MAX_PAUSES, MAX_SEARCHED_FOR_PAUSES
from faultlens.core.pauses import Pauses
from faultlens.core.recording import StatedRate, rates_agree
from faultlens.io.times import Ticks

ReadTimes = Callable[[int, int], Floats]  # between two rows
HEAD_ROWS = 10_000
_BLOCK_ROWS = _FITTED_ROWS = 2**16
_MOST_FILLED = 10  # times the rows that are there
_PAUSES_ARE_RARE = 0.01


@dataclass(frozen=True)
class Timing:
    ticks: Ticks | None = None
    pauses: Pauses = field(default_factory=Pauses)


@dataclass(frozen=True)
class Times:
    """What they say of the samples beside them."""

    rates: list[StatedRate] = field(default_factory=list)
    pauses: Pauses = field(default_factory=Pauses)

    def keep_to(self, rates: Sequence[StatedRate]) -> bool:
        """If not, they may be when packets arrived, and then their pauses lose nothing."""
        pairs = product(self.rates, rates)
        return not rates or any(rates_agree(own.hz, other.hz) for own, other in pairs)


def _known(read: ReadTimes, first: int, last: int) -> tuple[Floats, Integers]:
    times = read(first, last)
    rows = np.flatnonzero(np.isfinite(times))
    return times[rows], rows + first


def _blocks(read: ReadTimes, rows: int) -> Iterator[tuple[Floats, Integers]]:
    """The times that are known, and their rows. Each block begins where the last ended."""
    before: tuple[Floats, Integers] = np.zeros(0), np.zeros(0, int)
    for first in range(0, rows, _BLOCK_ROWS):
        times, places = _known(read, first, min(rows, first + _BLOCK_ROWS))
        times, places = np.append(before[0], times), np.append(before[1], places)
        before = times[-1:], places[-1:]
        if len(times) > 1:
            yield times, places


def _shortened(rows: Integers, lengths: Floats, stored: int) -> Pauses:
    rows, lengths = rows[lengths > 0], lengths[lengths > 0]
    if stored + lengths.sum() > _MOST_FILLED * stored:
        lengths = np.minimum(lengths, _MOST_FILLED * stored // len(rows))
    return Pauses(tuple(rows.tolist()), tuple(lengths.astype(int).tolist()))


def _ticks_between_pauses(read: ReadTimes, rows: int, after: Integers) -> Ticks | None:
    edges = np.array([0, *after, rows])
    first, last = edges[np.diff(edges).argmax() :][:2].tolist()
    # A clock may wander by more than a sample, though not in a short while.
    lasts = (min(last, first + length) for length in (_BLOCK_ROWS, HEAD_ROWS))
    return next(filter(None, (Ticks.of(*_known(read, first, own)) for own in lasts)), None)


@np.errstate(all="ignore")
def timing_of(read: ReadTimes, rows: int) -> Timing:
    stride, usual, least, is_coarse = 1 + rows // _FITTED_ROWS, 0.0, math.inf, False
    fitted, found, count = [], [(np.zeros(0, int), np.zeros(0))], 0
    for times, places in _blocks(read, rows):
        moves, apart = np.diff(times), np.diff(places)
        if moves.min() < 0:
            return Timing()
        is_coarse |= not moves.all()
        least = min(least, moves.min(where=moves > 0, initial=math.inf))
        fitted.append((times[:-1:stride].copy(), places[:-1:stride].copy()))
        if not is_coarse and count <= MAX_PAUSES:
            steps = moves / apart
            usual = usual or steps[steps <= 1.5 * np.median(steps)].mean()
            # Fewer than none are absent where empty rows stand between two times that run on.
            absent = np.maximum(1, np.round(moves / usual)) - apart
            found.append((places[1:][absent != 0], absent[absent != 0]))
            count += len(found[-1][0])
    if not fitted:
        return Timing()
    times, places = map(np.concatenate, zip(*fitted, (times[-1:], places[-1:]), strict=True))
    ticks = Ticks.of(times, places, least if is_coarse else None)
    if ticks or is_coarse or count > MAX_PAUSES or len(times) < 3:
        return Timing(ticks)
    after, lengths = map(np.concatenate, zip(*found, strict=True))
    numbers = places + np.append(0, lengths.cumsum())[np.searchsorted(after, places, "right")]
    if not (ticks := Ticks.of(times, numbers)):
        if count > _PAUSES_ARE_RARE * rows:
            return Timing()
        ticks = _ticks_between_pauses(read, rows, after)
        if ticks and not rates_agree(float(ticks.step * np.ptp(numbers)), float(np.ptp(times))):
            ticks = None
    return Timing(ticks, _shortened(after, lengths, rows))


def timing_in(times: Floats) -> Timing:
    return timing_of(lambda first, last: times[first:last], len(times))


@np.errstate(all="ignore")
def stored_timing(read: ReadTimes, rows: int, values_in_a_row: int = 1) -> Timing:
    """Of a file that is opened in place. All of it is read only if its two ends disagree."""
    timing = timing_in(head := read(0, min(rows, HEAD_ROWS)))
    if not (ticks := timing.ticks) or rows <= HEAD_ROWS:
        return timing if ticks else Timing()
    last = read(rows - 1, rows)[0]
    steps = (last - head[0]) / ticks.step
    is_unbroken = not timing.pauses.rows and abs(steps - rows + 1) < 0.5 + rows * ticks.doubt
    if not is_unbroken and rows * values_in_a_row <= MAX_SEARCHED_FOR_PAUSES:
        return whole if (whole := timing_of(read, rows)).ticks else Timing()
    if timing.pauses.rows or not rates_agree(steps, rows - 1):
        return Timing()
    return Timing(Ticks.of(np.append(head, last), np.append(range(HEAD_ROWS), rows - 1)) or ticks)
