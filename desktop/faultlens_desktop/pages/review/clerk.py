"""Decisions are stored one after another, so that a reviewer never waits for the disk."""

from collections import deque

from PySide6.QtCore import QObject, Signal

from faultlens.core.text import tr
from faultlens.jobs.review.decide import DecideSpec, UndoSpec, decide, undo
from faultlens.reports.review_wording import decided
from faultlens.store.workspace.labels import Decision
from faultlens_desktop.pages.page import Page


class Clerk(QObject):
    stored = Signal(object, str)  # the decision, or None for an undoing; and what to say of it
    failed = Signal()
    finished = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._lane = page.lane()
        self._waiting: deque[DecideSpec | UndoSpec] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def take(self, spec: DecideSpec | UndoSpec) -> None:
        self._waiting.append(spec)
        if len(self._waiting) == 1:
            self._start()

    def _start(self) -> None:
        if isinstance(spec := self._waiting[0], UndoSpec):
            self._lane.start(undo, spec, self._on_done, on_abort=self._on_abort, saves=True)
        else:
            self._lane.start(decide, spec, self._on_done, on_abort=self._on_abort, saves=True)

    def _on_done(self, made: tuple[Decision, int]) -> None:
        words = decided(made[0].kind, made[0].text, made[1])
        if isinstance(self._waiting[0], UndoSpec):
            self.stored.emit(None, tr("Undone. {words}", words=words))
        else:
            self.stored.emit(made[0], words)
        self._go_on()

    def _on_abort(self) -> None:
        """An undoing that follows would take back another decision than the one that was meant."""
        first, *rest = self._waiting
        self._waiting = deque([first, *(own for own in rest if isinstance(own, DecideSpec))])
        self.failed.emit()
        self._go_on()

    def _go_on(self) -> None:
        self._waiting.popleft()
        if self._waiting:
            self._start()
        else:
            self.finished.emit()
