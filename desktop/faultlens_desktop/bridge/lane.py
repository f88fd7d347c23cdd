"""A line of requests of one kind."""

from collections.abc import Callable
from typing import Any, Protocol

from faultlens.jobs.runner import Job, Result, Spec
from faultlens_desktop.bridge.jobs import Jobs, Task


class Messages(Protocol):
    def show_error(self, message: str) -> None: ...

    def show_notice(self, message: str) -> None: ...


class Lane:
    """Starts jobs for a page, and sends their errors and notices to it."""

    def __init__(
        self, jobs: Jobs, messages: Messages, on_change: Callable[[], None] = lambda: None
    ) -> None:
        self._jobs, self._messages, self._on_change = jobs, messages, on_change
        self._tasks: set[Task] = set()

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def start(
        self,
        job: Job[Spec, Result],
        spec: Spec,
        on_done: Callable[[Result], None],
        *,
        on_event: Callable[[Any], None] = lambda event: None,
        on_abort: Callable[[], None] = lambda: None,
        title: str | None = None,
        in_child: bool = False,
        lasting: bool = False,
        saves: bool = False,
    ) -> None:
        def on_end() -> None:
            self._tasks.discard(task)
            self._on_change()

        messages = self._messages
        task = Task(
            title,
            on_done,
            on_event,
            messages.show_error,
            messages.show_notice,
            on_end,
            on_abort,
            lasting,
            saves,
        )
        self._tasks.add(task)
        self._jobs.start(task, job, spec, in_child)
        self._on_change()

    def drop(self) -> "Lane":
        """Cancel what is running and ignore its replies, as a newer request supersedes it."""
        while self._tasks:
            self._tasks.pop().drop()
            self._on_change()
        return self
