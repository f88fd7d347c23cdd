"""Where a signal's times show that samples are absent, and reading it with those as missing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultlens.core.arrays import Floats, Integers


@dataclass(frozen=True)
class Pauses:
    rows: tuple[int, ...] = ()  # of those stored, each row that follows a pause
    lengths: tuple[int, ...] = ()  # in samples

    @cached_property
    def _tables(self) -> tuple[Integers, Integers]:
        """For each stretch between pauses, its first row and the samples absent before it."""
        return np.array([0, *self.rows]), np.cumsum([0, *self.lengths])

    @property
    def samples(self) -> int:
        return int(self._tables[1][-1]) if self.rows else 0

    def places_of(self, rows: Integers) -> Integers:
        firsts, absent = self._tables
        return np.asarray(rows + absent[np.searchsorted(firsts, rows, "right") - 1])

    def _rows_before(self, place: int) -> int:
        firsts, absent = self._tables
        stretch = int(np.searchsorted(firsts + absent, place, "right")) - 1
        return min([place - int(absent[stretch]), *self.rows[stretch : stretch + 1]])

    def read(
        self, read_rows: Callable[[int, int], Floats], channels: int, start: int, stop: int
    ) -> Floats:
        """Channels x samples between two places of the timeline, from the stored rows."""
        if not self.rows:
            return read_rows(start, stop)
        first, last = self._rows_before(start), self._rows_before(stop)
        if last - first == stop - start:
            return read_rows(first, last)
        block = np.full((channels, stop - start), np.nan, np.float32)
        if first < last:
            block[:, self.places_of(np.arange(first, last)) - start] = read_rows(first, last)
        return block
