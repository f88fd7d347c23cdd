"""From a table's numbers to a signal: its channels, in order of time, with its pauses."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.errors import InputError
from faultlens.core.text import tr
from faultlens.io.columns import Roles, find_roles, name_and_unit
from faultlens.io.formats.cells import ClockColumn
from faultlens.io.formats.dialect import Dialect, no_table
from faultlens.io.formats.mirror import BLOCK_VALUES, Mirror
from faultlens.io.formats.spool import Spool
from faultlens.io.pauses import HEAD_ROWS, Timing, timing_of

_MOST_HEAD_ROWS = 2**17


def _reader(
    spool: Spool, pick: Callable[[Floats], Floats], rows: int, is_reversed: bool
) -> Callable[[int, int], Floats]:
    """Of what `pick` takes from a block of columns x rows."""

    def read(first: int, last: int) -> Floats:
        span = (rows - last, rows - first) if is_reversed else (first, last)
        values = np.concatenate([pick(block.T) for block in spool.blocks(*span)], axis=-1)
        return values[..., ::-1] if is_reversed else values

    return read


def _timed(spool: Spool, times_in: Callable[[Floats], Floats]) -> tuple[Timing, int, bool]:
    """With how many rows there are up to the last time, and whether the newest comes first."""
    read = _reader(spool, times_in, spool.rows, False)
    head, tail_start = read(0, min(spool.rows, HEAD_ROWS)), max(0, spool.rows - HEAD_ROWS)
    tail = read(tail_start, spool.rows)
    first, last = np.flatnonzero(np.isfinite(head)), np.flatnonzero(np.isfinite(tail))
    if not (len(first) and len(last)):
        return Timing(), spool.rows, False
    rows = tail_start + int(last[-1]) + 1  # a row of totals has no time
    is_reversed = bool(tail[last[-1]] < head[first[0]])
    return timing_of(_reader(spool, times_in, rows, is_reversed), rows), rows, is_reversed


def _median(spool: Spool, column: int) -> float:
    stride = 1 + spool.rows // _MOST_HEAD_ROWS
    some = [block[::stride, column].copy() for block in spool.blocks(0, spool.rows)]
    return float(np.nanmedian(np.concatenate(some)))


@np.errstate(all="ignore")  # infinity is judged as missing
def write_signal(
    name: str, spool: Spool, dialect: Dialect, clock: ClockColumn, mirror: Mirror
) -> None:
    if not len(used := np.flatnonzero(spool.is_used)):
        raise no_table()
    names = [dialect.name(dialect.numbers[n]) for n in used]
    head = spool.read(0, min(spool.rows, _MOST_HEAD_ROWS, BLOCK_VALUES // len(dialect.numbers)))
    roles: Roles = find_roles(names, list(head.T[used]))
    if roles.clocks_differ:
        raise InputError(tr("its columns of times differ. Save each rate as a table of its own."))
    timing, rows, is_reversed = Timing(), spool.rows, False
    if roles.clock:
        timing, rows, is_reversed = _timed(spool, lambda block: roles.times_in(block, used))
        if roles.clock_is_a_guess and not timing.ticks:  # it only began like one
            roles = replace(roles, channels=sorted([*roles.channels, *roles.clock]), clock={})
            timing, rows, is_reversed = Timing(), spool.rows, False
    if not roles.clock and dialect.clock is not None:
        timing, rows, is_reversed = _timed(spool, lambda block: block[-1].copy())
        roles.time_name = dialect.name(dialect.clock) or tr("the column of times")
        roles.time_unit = 1.0
        roles.start_time = clock.last_cell if is_reversed else clock.first_cell
    channels = used[roles.channels]
    titles = [name_and_unit(names[n]) for n in roles.channels]
    mirror.signal(
        name,
        (len(channels), rows),
        _reader(spool, lambda block: block[channels].astype(np.float32), rows, is_reversed),
        roles.rates(timing.ticks),
        {
            **dict(dialect.remarks),
            "channel_names": [title for title, _ in titles],
            "unit": [unit for _, unit in titles],
            "rpm": None if roles.speed is None else _median(spool, used[roles.speed]),
            "start_time": roles.start_time,
        },
        timing.pauses,
    )
