"""Worker processes on this computer."""

import threading
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from faultlens.core.child import Child
from faultlens.core.errors import Cancelled
from faultlens.jobs.batch.judging import News, Orders, judge_parts
from faultlens.jobs.batch.parts import Part

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Workers(Protocol):
    def slots(self) -> int:
        """How many calls of `judge` keep them all busy."""

    def judge(self, parts: Sequence[Part]) -> list[list[News]]:
        """Raises `ChildEnded` if these parts may have cost a worker its life."""

    def close(self) -> None:
        """Also ends the calls that other threads are waiting for."""


class LocalWorkers:
    def __init__(self, orders: Orders, count: int) -> None:
        self._serve = partial(judge_parts, orders)
        self._count, self._turns = count, threading.Semaphore(count)
        self._changing = threading.Lock()
        self._idle: list[Child[Sequence[Part], list[list[News]]]] = []
        self._busy: set[Child[Sequence[Part], list[list[News]]]] = set()
        self._is_closed = False

    def slots(self) -> int:
        return self._count

    def judge(self, parts: Sequence[Part]) -> list[list[News]]:
        with self._turns:
            with self._changing:
                if self._is_closed:
                    raise Cancelled
                child = self._idle.pop() if self._idle else self._start()
                self._busy.add(child)
            try:
                return child.ask(parts)
            finally:
                with self._changing:
                    self._busy.remove(child)
                    if child.is_alive and not self._is_closed:
                        self._idle.append(child)
                    else:
                        child.close()

    def _start(self) -> Child[Sequence[Part], list[list[News]]]:
        return Child(self._serve, "faultlens.vibration.judge", _ONE_THREAD)

    def close(self) -> None:
        with self._changing:
            self._is_closed = True
            for child in self._busy:
                child.kill()
            while self._idle:
                self._idle.pop().close()
