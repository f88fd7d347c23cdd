"""Jobs run in Qt's thread pool, and their events come back on the GUI thread."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, QThreadPool, QTimer, Signal

from faultlens.core.context import Context, Notice, Progress
from faultlens.core.threads import at_most_threads, cores
from faultlens.io.probe import PROBE
from faultlens.jobs.runner import Done, Failed, Job, Result, Spec, Stopped, run, run_in_child
from faultlens_desktop.look.turns import TURNS

_THREADS = 16  # most wait for a child process or a disk, and a plot must not queue behind them
# An idle thread that once ran torch keeps its OpenMP team, which slows the next scan.
_IDLE_MS = 500
_NICER = 5
_POLL_S = 0.01


def _give_way() -> None:
    """To the window and the monitors. On Linux, Qt's low priority is the same as its normal."""
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid it
            usual = os.getpriority(os.PRIO_PROCESS, os.getpid())
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), usual + _NICER)


def _ignore(*_: object) -> None:
    pass


@dataclass(eq=False)
class Task:
    """A plain object, so that no worker can race Qt's deletion of it."""

    title: str | None  # a task with a title shows its progress and can be cancelled
    on_done: Callable[[Any], None] = _ignore
    on_event: Callable[[Any], None] = _ignore
    on_error: Callable[[str], None] = _ignore
    on_notice: Callable[[str], None] = _ignore
    on_end: Callable[[], None] = _ignore  # however it ends
    on_abort: Callable[[], None] = _ignore  # if it fails or is cancelled
    lasting: bool = False  # it runs for as long as the window is open
    saves: bool = False  # the user's work, which closing the window must not lose
    stale: bool = False  # nobody wants to hear of it any more
    cancelled: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        self.cancelled.set()

    def drop(self) -> None:
        self.stale = True
        self.cancel()


class Jobs(QObject):
    started = Signal(object)
    progressed = Signal(object, object)
    ended = Signal(object)
    _posted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: set[Task] = set()
        self._is_shut = False
        self._lasting: set[Task] = set()
        self._inbox: deque[tuple[Task, object]] = deque()
        self._pool, self._lasting_pool = (
            QThreadPool(self, maxThreadCount=_THREADS, expiryTimeout=_IDLE_MS) for _ in range(2)
        )
        self._pool.setThreadPriority(QThread.Priority.LowPriority)
        self._pause = QTimer(self, singleShot=True, interval=2)
        self._pause.timeout.connect(self._deliver_some)
        self._posted.connect(self._deliver_some, Qt.ConnectionType.QueuedConnection)

    def start(self, task: Task, job: Job[Spec, Result], spec: Spec, in_child: bool) -> None:
        def post(event: object) -> None:
            self._inbox.append((task, event))
            self._posted.emit()

        def work() -> None:
            if not task.lasting:
                _give_way()
            runner = run_in_child if in_child else run
            # A worker that loses its core while it holds the interpreter stalls the window.
            with at_most_threads(max(1, cores() - 1)):
                post(runner(job, spec, Context(post, task.cancelled.is_set)))

        if self._is_shut and not task.saves:  # a timer outlives the window's closing
            return
        (self._lasting if task.lasting else self.running).add(task)
        self.started.emit(task)
        (self._lasting_pool if task.lasting else self._pool).start(work)

    def _deliver_some(self) -> None:
        if self._inbox and not self._pause.isActive():
            try:
                with TURNS.take():
                    while self._inbox and not TURNS.is_over:
                        self._deliver(*self._inbox.popleft())
            finally:
                if self._inbox:
                    self._pause.start()

    def _deliver(self, task: Task, event: object) -> None:
        if isinstance(event, Done | Failed | Stopped):
            self.running.discard(task)
            self._lasting.discard(task)
            self.ended.emit(task)
            if not task.stale:
                task.on_end()
            if not task.stale and not isinstance(event, Done):
                task.on_abort()
        if task.stale or isinstance(event, Stopped):
            return
        if isinstance(event, Done):
            task.on_done(event.result)
        elif isinstance(event, Failed):
            task.on_error(event.message)
        elif isinstance(event, Notice):
            task.on_notice(event.message)
        elif isinstance(event, Progress):
            self.progressed.emit(task, event)
        else:
            task.on_event(event)

    def shut_down(self) -> None:
        self._is_shut = True
        for task in self.running | self._lasting:
            if not task.saves:
                task.drop()
        while any(task.saves for task in self.running):  # the end of one may start the next
            if self._inbox:
                self._deliver(*self._inbox.popleft())
            else:
                time.sleep(_POLL_S)
        while not (self._pool.waitForDone(500) and self._lasting_pool.waitForDone(500)):
            PROBE.close()  # a worker may be waiting on a file that hangs
