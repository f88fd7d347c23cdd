"""Sharing parts out among workers, and taking their news back in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from itertools import islice

from faultlens.core.child import ChildEnded
from faultlens.core.text import tr
from faultlens.jobs.batch.judging import Failure, News
from faultlens.jobs.batch.parts import PART_BYTES, Part
from faultlens.jobs.batch.workers import Workers

_AHEAD = 3  # lots for each slot, so that a slow one holds up no worker
_MOST_LOTS_AHEAD = 1024
_LOTS_FOR_EACH = 8  # at least, so that all finish together
_POLL_S = 0.1


def _lots(parts: Sequence[Part], slots: int) -> Iterator[list[Part]]:
    """Small files travel together."""
    most = min(PART_BYTES // 2, sum(part.cost for part in parts) // (slots * _LOTS_FOR_EACH))
    lot: list[Part] = []
    cost = 0
    for part in parts:
        if lot and cost + part.cost > most:
            yield lot
            lot, cost = [], 0
        lot.append(part)
        cost += part.cost
    if lot:
        yield lot


def _alone(workers: Workers, part: Part) -> list[News]:
    with suppress(ChildEnded):
        return workers.judge([part])[0]
    crashed = tr(
        "{file}: the worker that read it crashed twice. It is damaged, or memory ran out.",
        file=part.source.file,
    )
    return [Failure(crashed)]


def _judged(workers: Workers, lot: list[Part]) -> list[list[News]]:
    with suppress(ChildEnded):
        return workers.judge(lot)
    return [_alone(workers, part) for part in lot]


def shared_out(
    workers: Workers, parts: Sequence[Part], while_waiting: Callable[[bool], None]
) -> Generator[list[News], None, None]:
    """Each part's news in turn. `while_waiting` is told whether there is any worker."""
    waiting: deque[Future[list[list[News]]]] = deque()
    with ThreadPoolExecutor(_MOST_LOTS_AHEAD) as threads, closing(workers):
        lots = _lots(parts, max(1, workers.slots()))
        while True:
            slots = workers.slots()
            room = max(0, min(_MOST_LOTS_AHEAD, _AHEAD * max(1, slots)) - len(waiting))
            waiting += (threads.submit(_judged, workers, lot) for lot in islice(lots, room))
            if not waiting:
                return
            if wait([waiting[0]], _POLL_S).done:
                yield from waiting.popleft().result()
            else:
                while_waiting(slots > 0)
