"""Array work on every core. NumPy lets go of the interpreter lock, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 8  # more only queue for the interpreter lock
_allowed: ContextVar[int] = ContextVar("threads", default=_MOST_THREADS)


def cores() -> int:
    """Those that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def at_most_threads(count: int) -> Iterator[None]:
    before = _allowed.set(min(count, _allowed.get()))
    try:
        yield
    finally:
        _allowed.reset(before)


def side_by_side(
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Result, None, None]:
    """Like `map`. It takes items only a little ahead, and work inside it starts no more threads."""
    threads, rest = min(_allowed.get(), cores()), iter(items)
    first = list(islice(rest, threads))
    if len(first) < 2:
        yield from map(work, chain(first, rest))
        return
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads, initializer=_allowed.set, initargs=(1,)) as pool:
        for item in chain(first, rest):
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
