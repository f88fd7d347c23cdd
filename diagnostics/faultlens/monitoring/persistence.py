"""A condition holds once most recent windows show it, and until few do."""

from collections import deque

import numpy as np

from faultlens.core.arrays import Flags

_TO_BEGIN, _TO_END = 0.8, 0.3


class Persistence:
    def __init__(self, lanes: int, windows: int) -> None:
        self.flags: deque[Flags] = deque(maxlen=windows)
        self.counts = np.zeros(lanes, int)
        self.holds = np.zeros(lanes, bool)
        self._windows = windows

    @property
    def is_over(self) -> bool:
        """Surely so: not for want of windows, as after a restart."""
        is_full = len(self.flags) == self._windows
        return is_full and bool(self.counts.max() <= _TO_END * self._windows)

    def add(self, flags: Flags) -> Flags:
        if len(self.flags) == self._windows:
            self.counts -= self.flags[0]
        self.flags.append(flags)
        self.counts += flags
        shares = self.counts / self._windows
        self.holds = (shares >= _TO_BEGIN) | (self.holds & (shares > _TO_END))
        return self.holds

    def as_text(self) -> str:
        return " ".join(np.packbits(flags).tobytes().hex() for flags in self.flags)

    def recall(self, text: str) -> None:
        for word in text.split():
            bits = np.unpackbits(
                np.frombuffer(bytes.fromhex(word), np.uint8), count=len(self.holds)
            )
            self.add(bits.astype(bool))
