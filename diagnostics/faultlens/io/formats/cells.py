"""The cells of a table of samples, where they are not plain numbers."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.errors import InputError
from faultlens.core.text import tr
from faultlens.core.units import conversion_factor, is_unit
from faultlens.io.tables.numbers import PLAIN, is_in_doubt, marks_in_use, tidy, value_of
from faultlens.io.times import SECONDS

if TYPE_CHECKING:
    import pandas as pd

CLOCK = re.compile(r"\d:\d\d:\d\d")
HALF_WIDTH = {ord(c) + 0xFEE0: c for c in "0123456789.-+()[]"}
_NUMBER_AND_REST = re.compile(r"(\(?[-+−]?[.,]?\d[\d.,'\s]*+(?:[eE][-+]?\d++)?+[-)]?+)\s*+(.*)")
_DATE = re.compile(r"\d\d?\.\d\d?\.\d{2,4}|\d{4}\.\d\d\.\d\d")
_HALF_A_DAY_S = 12 * 3600


def is_known_unit(text: str) -> bool:
    return is_unit(text) or text.replace("μ", "u").replace("µ", "u") in (*SECONDS, "rpm")


def number_and_unit(cell: str) -> tuple[str, str]:
    """Of "0.2", "1,234.5", "(3)" or "0.2 g". Both are empty for a cell that is no such thing."""
    found = _NUMBER_AND_REST.fullmatch(cell)
    if found and (not found[2] or is_known_unit(found[2])) and not _DATE.fullmatch(cell):
        return found[1].strip(), found[2]
    return "", ""


def is_like_a_number(cell: str) -> bool:
    return bool(number_and_unit(cell)[0])


def _factor(unit: str, wanted: str) -> float | None:
    if unit in SECONDS and wanted in SECONDS:
        return SECONDS[unit] / SECONDS[wanted]
    return conversion_factor(unit, wanted)


class NumberColumn:
    """Reads a column block by block, and remembers which decimal mark it has shown."""

    def __init__(
        self, name: str, table_mark: str, has_thousands: bool, unit: str, unit_is_in_cells: bool
    ) -> None:
        self._name, self._table_mark = name, table_mark
        self._unit, self._unit_is_in_cells = unit, unit_is_in_cells
        ending = f"(?:{re.escape(unit)}){'' if unit_is_in_cells else '?'}"
        self._usual = re.compile(rf"((?ai:{PLAIN[table_mark].pattern})) *+{ending} *|#.*|\D*")
        self._marks: set[str] = set()
        self._suggests_thousands = has_thousands  # so does 987 beside 1,234

    def _number(self, text: str) -> float | None:
        if not is_in_doubt(text):
            return next((v for mark in ".," if (v := value_of(text, mark)) is not None), None)
        if len(self._marks) == 1:
            return value_of(text, *self._marks)
        is_settled = self._table_mark in text or (self._suggests_thousands and not self._marks)
        return value_of(text, self._table_mark) if is_settled else None

    def _value(self, cell: str, number: str, unit: str, line: int) -> float:
        # Such as a dash, a spreadsheet's error, or the header again.
        if cell.startswith("#") or not re.search(r"\d", cell) or self._name.startswith(cell):
            return np.nan
        value = self._number(number)
        # An oscilloscope's 500m beside 1.2 is not in metres.
        factor = _factor(unit, self._unit) if unit or self._unit_is_in_cells else 1
        if value is not None and factor is not None:
            return value * factor
        if value is None and is_in_doubt(number):
            words = tr(
                "line {line}: “{cell}” could be thousands or decimals. Write all of the table's "
                "numbers with one decimal mark, and none between thousands.",
                line=line,
                cell=cell,
            )
        elif value is None:
            words = tr("line {line}: “{cell}” is not a number.", line=line, cell=cell[:60])
        else:
            words = tr(
                "line {line}: the unit of “{cell}” does not fit the rest of its column.",
                line=line,
                cell=cell[:60],
            )
        raise InputError(words)

    def _usual_values(self, cells: Sequence[str]) -> Floats | None:
        """Quickly, if each is a plain number in the column's unit, or has no digit."""
        found = list(map(self._usual.fullmatch, cells))
        if not all(found) or self._marks - {self._table_mark}:
            return None
        return np.array([float((own[1] or "nan").replace(",", ".")) for own in found if own])

    def values(self, cells: Sequence[str], lines: Sequence[int]) -> Floats:
        if (usual := self._usual_values(cells)) is not None:
            return usual
        first_lines = dict(zip(reversed(cells), reversed(lines), strict=True))
        parts = {cell: number_and_unit(cell.strip().translate(HALF_WIDTH)) for cell in first_lines}
        parts = {cell: (tidy(number), unit) for cell, (number, unit) in parts.items()}
        self._marks |= marks_in_use(number for number, _ in parts.values())
        self._suggests_thousands |= any(n.lstrip("-+").isdecimal() for n, _ in parts.values())
        known = {
            cell: self._value(cell.strip(), *parts[cell], first_lines[cell])
            for cell in sorted(parts, key=first_lines.__getitem__)
        }
        return np.fromiter(map(known.__getitem__, cells), np.float64, len(cells))


class ClockColumn:
    """Only the time of day counts, so the order of day and month does not matter."""

    def __init__(self) -> None:
        self.first_cell = self.last_cell = ""
        self._last_s: list[float] = []

    def seconds(self, cells: "pd.Series[str]") -> Floats:
        parts = cells.str.replace(",", ".").str.extract(r"(\d{1,4}):(\d\d):(\d\d(?:\.\d+)?)")
        seconds = parts.to_numpy(np.float64) @ np.array([3600, 60, 1])
        if len(known := np.flatnonzero(np.isfinite(seconds))):
            joined = np.unwrap(np.append(self._last_s, seconds[known]), period=_HALF_A_DAY_S)
            seconds[known], self._last_s = joined[-len(known) :], [joined[-1]]
            self.first_cell = self.first_cell or cells.iloc[known[0]].strip()
            self.last_cell = cells.iloc[known[-1]].strip()
        return np.asarray(seconds)
