"""Doing something now and then in a loop, such as redrawing."""

import time


class Pace:
    def __init__(self, seconds: float, at_once: bool = False) -> None:
        self._seconds = seconds
        self._due_at = time.monotonic() + (0 if at_once else seconds)

    def is_due(self) -> bool:
        """A yes starts the next wait."""
        if (now := time.monotonic()) < self._due_at:
            return False
        self._due_at = now + self._seconds
        return True
