"""The GUI thread answers the user only between its turns: a paint, a step or a delivery."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractScrollArea

from faultlens_desktop.look.theme import THEME

_TURN_S = 0.018
_BREATH_S = 0.001  # a turn that follows sooner shares the time of the one before
_NEXT_TURN_MS, _LONGEST_WAIT_S = 3, 0.15


class Turns:
    """Whatever can wait asks here whether it should."""

    _due_at = math.inf  # outside a turn, as for a saved picture, nothing waits
    _last_began = _last_ended = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        if self._due_at != math.inf:  # one inside another
            yield
            return
        began = time.perf_counter()
        follows_on = began - self._last_ended < _BREATH_S
        self._due_at = (self._last_began if follows_on else began) + _TURN_S
        try:
            yield
        finally:
            self._due_at = math.inf
            self._last_began, self._last_ended = began, time.perf_counter()

    @property
    def is_over(self) -> bool:
        return time.perf_counter() > self._due_at


TURNS = Turns()


class Patience:
    """Lets a view that is slow to paint wait for the next turn, once this one is over."""

    def __init__(self, view: QAbstractScrollArea, keeps_its_pixels: bool) -> None:
        """A view that does not keep them waits only when it comes into sight."""
        self._keeps_its_pixels = keeps_its_pixels
        self._painted_at: QRect | None = None
        self._waits_until: float | None = None
        if keeps_its_pixels:
            view.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def forget(self) -> None:
        self._painted_at = self._waits_until = None

    def waits(self, view: QAbstractScrollArea, event: QPaintEvent) -> bool:
        now, place = time.perf_counter(), QRect(view.mapTo(view.window(), QPoint()), view.size())
        self._waits_until = self._waits_until or now + _LONGEST_WAIT_S
        would_flicker = self._painted_at is not None and not self._keeps_its_pixels
        if would_flicker or not TURNS.is_over or now > self._waits_until:
            self._painted_at, self._waits_until = place, None
            return False
        if place != self._painted_at:
            with QPainter(view.viewport()) as painter:
                painter.fillRect(event.rect(), QColor(THEME.colours.panel))
        QTimer.singleShot(_NEXT_TURN_MS, view, view.viewport().update)
        return True
