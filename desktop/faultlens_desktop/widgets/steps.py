"""Long work on widgets, which no worker may touch, done a step at a time."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import QObject, QTimer

from faultlens_desktop.look.turns import TURNS

_BREATH_MS = 5


class Steps(QTimer):
    """At each yield, the window paints and answers the user. It is active until the last."""

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner, singleShot=True, interval=_BREATH_MS)
        self._steps: Iterator[None] = iter(())
        self.timeout.connect(self._take_one_in_turn)

    def take(self, steps: Iterator[None]) -> None:
        """The first is taken at once, and any that were left from before are dropped."""
        self._steps = steps
        self._take_one()

    def _take_one_in_turn(self) -> None:
        with TURNS.take():
            if TURNS.is_over:
                self.start()
            else:
                self._take_one()

    def _take_one(self) -> None:
        for _ in islice(self._steps, 1):
            self.start()
