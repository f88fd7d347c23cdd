"""Progress, cancelling and notices, as Python programs expect them."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

from faultlens.core import context
from faultlens.core.context import Context, Progress

OnProgress = Callable[[float, str], object]
_watcher: ContextVar[tuple[OnProgress | None, Event | None]] = ContextVar(
    "watcher", default=(None, None)
)


class Notice(UserWarning):
    """Something to know, such as a row that was left out, though the work went on."""


@contextmanager
def watching(progress: OnProgress | None = None, stop: Event | None = None) -> Iterator[None]:
    """Follow the calls that this thread makes inside the block.

    `progress` gets the share done, from 0 to 1, and the activity. Once any thread sets `stop`,
    the call raises `Cancelled`.
    """
    token = _watcher.set((progress, stop))
    try:
        yield
    finally:
        _watcher.reset(token)


def _callers_level() -> int:
    """So that a warning names the user's own line."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").startswith(("faultlens.", "contextlib")):
        frame, level = frame.f_back, level + 1
    return level


def job_context(take: Callable[[object], object] = lambda part: None) -> Context:
    """For one call. `take` gets its partial results."""
    progress, stop = _watcher.get()
    noticed: set[str] = set()

    def emit(news: object) -> None:
        if isinstance(news, Progress):
            if progress:
                progress(news.share, news.activity)
        elif not isinstance(news, context.Notice):
            take(news)
        elif news.message not in noticed:
            noticed.add(news.message)
            warnings.warn(news.message, Notice, stacklevel=_callers_level())

    own = Context(emit, stop.is_set) if stop else Context(emit)
    own.check()
    return own
