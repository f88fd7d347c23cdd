"""The latest samples of an unbroken run."""

from collections import deque

import numpy as np

from faultlens.core.arrays import Floats


class Tape:
    def __init__(self, position: int) -> None:
        self.start = self.stop = position
        self._parts: deque[Floats] = deque()

    def add(self, samples: Floats) -> None:
        self._parts.append(samples)
        self.stop += samples.shape[1]

    def shift(self, samples: int) -> None:
        self.start += samples
        self.stop += samples

    def read(self, start: int, stop: int) -> Floats:
        """A copy, which keeps no block alive."""
        parts, at = [], self.stop
        for part in reversed(self._parts):
            at -= part.shape[1]
            parts.append(part[:, max(0, start - at) : max(0, stop - at)])
            if at <= start:
                break
        return np.concatenate(parts[::-1], 1)

    def forget(self, before: int) -> None:
        while len(self._parts) > 1 and self.start + self._parts[0].shape[1] <= before:
            self.start += self._parts.popleft().shape[1]
