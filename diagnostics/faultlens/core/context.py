"""What long work may ask of whoever runs it."""

from collections.abc import Callable
from dataclasses import dataclass

from faultlens.core.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    share: float  # from 0 to 1
    activity: str


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, though the work goes on."""

    message: str


@dataclass(frozen=True)
class Context:
    """Carries progress, notices and partial results out, and the wish to cancel in."""

    emit: Callable[[object], None] = lambda event: None
    is_cancelled: Callable[[], bool] = lambda: False

    def check(self) -> None:
        if self.is_cancelled():
            raise Cancelled

    def progress(self, share: float, activity: str) -> None:
        """Report progress. Every report is also a chance to cancel."""
        self.check()
        self.emit(Progress(share, activity))

    def notice(self, message: str) -> None:
        self.emit(Notice(message))

    def part(self, start: float, stop: float) -> "Context":
        """The context for a step whose own 0 to 1 is `start` to `stop` of the whole."""

        def emit(event: object) -> None:
            if isinstance(event, Progress):
                event = Progress(start + event.share * (stop - start), event.activity)
            self.emit(event)

        return Context(emit, self.is_cancelled)

    def as_one(self, activity: str) -> "Context":
        """For work inside other work: its progress takes this name, and all else is dropped."""

        def emit(event: object) -> None:
            if isinstance(event, Progress):
                self.emit(Progress(event.share, activity))

        return Context(emit, self.is_cancelled)

    def step(self, index: int, count: int) -> "Context":
        return self.part(index / count, (index + 1) / count)
