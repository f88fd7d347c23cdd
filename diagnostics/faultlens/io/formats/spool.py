"""A table's numbers on disk, from when they are read until it is known what each column is."""

from collections.abc import Iterator
from typing import IO

import numpy as np

from faultlens.core.arrays import Flags, Floats
from faultlens.io.formats.mirror import BLOCK_VALUES

_MOST_BLANK_LINES, _MOST_FOOTER_LINES = 5, 10


class Spool:
    """Rows x columns: the numbers, and after them the seconds of any clock."""

    def __init__(self, file: IO[bytes], numbers: int, has_clock: bool) -> None:
        self._file, self._width, self._numbers = file, numbers + has_clock, numbers
        self._written = self._blanks = 0  # the blank rows at the end may yet be taken back
        self.rows = 0  # up to the last that holds a number
        self.is_used = np.zeros(numbers, bool)

    def add(self, rows: Floats, is_blank: Flags) -> None:
        """pandas writes a lost sample as an empty row, but nobody leaves many by hand."""
        again = min(self._blanks, _MOST_BLANK_LINES + 1)
        is_blank = np.append(np.ones(again, bool), is_blank)
        runs = np.flatnonzero(np.diff(is_blank, prepend=False, append=False)).reshape(-1, 2)
        self._blanks = int(np.diff(runs[-1])[0]) if is_blank[-1] else 0
        is_kept = (np.diff(runs)[:, 0] > _MOST_BLANK_LINES) | (runs[:, 1] == len(is_blank))
        for first, last in runs[is_kept].tolist():
            is_blank[first:last] = False
        if len(runs):
            rows = np.vstack([np.full((again, self._width), np.nan), rows])[~is_blank]
        self._written -= again
        self._file.seek(self._written * self._width * 8)
        self._file.write(np.ascontiguousarray(rows, np.float64).data)
        there = ~np.isnan(rows[:, : self._numbers])
        self.is_used |= there.any(0)
        if len(filled := np.flatnonzero(there.any(1))):
            self.rows = self._written + int(filled[-1]) + 1
        self._written += len(rows)

    def drop_footer(self) -> None:
        """Such as a row that begins with "Max", where the others begin with a number."""
        first = max(0, self.rows - _MOST_FOOTER_LINES - 1)
        begins = ~np.isnan(self.read(first, self.rows)[:, 0])
        if begins[:1].any():
            self.rows = first + int(np.flatnonzero(begins)[-1]) + 1

    def read(self, first: int, last: int) -> Floats:
        self._file.seek(first * self._width * 8)
        values = np.frombuffer(self._file.read((last - first) * self._width * 8))
        return values.reshape(-1, self._width)

    def blocks(self, first: int, last: int) -> Iterator[Floats]:
        step = max(1, BLOCK_VALUES // self._width)
        return (self.read(start, min(last, start + step)) for start in range(first, last, step))
