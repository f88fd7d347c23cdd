"""How a table of samples is written, from its first lines."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice
from statistics import mode

from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_CHANNELS
from faultlens.core.text import tr
from faultlens.io.formats.cells import (
    CLOCK,
    HALF_WIDTH,
    NumberColumn,
    is_known_unit,
    is_like_a_number,
    number_and_unit,
)
from faultlens.io.formats.separators import SPACES, cells_of, separator_and_mark
from faultlens.io.tables.names import words_in

_GAP = re.compile(r"|nan?|n/a|-+|[-+]?inf(inity)?|#.*", re.IGNORECASE)
_RUN = 4  # so many rows of numbers together, and the data has begun
_LONGEST_NAME = 200


def no_table() -> InputError:
    return InputError(tr("holds no table of numbers, and is in no other format that is read."))


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal_mark: str
    has_thousands: bool  # beyond doubt, as in 1,234.5
    first_line: int  # of the data, from 0
    numbers: tuple[int, ...]  # the columns that hold them
    sparse: tuple[int, ...]  # those of them that are mostly empty at first
    clock: int | None  # the column of dates or times of day
    names: tuple[str, ...]  # of all columns, with any unit from the row beneath
    remarks: tuple[tuple[str, str], ...]  # names and values above the header
    cell_units: dict[int, str]  # of the columns in which each cell has one

    def _title(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else ""

    def _titled_unit(self, column: int) -> str:
        found = re.search(r"[(\[]([^(\[]+)[)\]]$", self._title(column))
        return found[1].strip() if found and is_known_unit(found[1].strip()) else ""

    def name(self, column: int) -> str:
        """With the unit of its cells, if the header gives none."""
        title, unit = self._title(column), self.cell_units.get(column)
        if not unit or self._titled_unit(column):
            return title
        return title or "rpm" if unit == "rpm" else f"{title} ({unit})".strip()

    def column(self, column: int) -> NumberColumn:
        titled, own = self._titled_unit(column), self.cell_units.get(column, "")
        return NumberColumn(
            self._title(column),
            self.decimal_mark,
            self.has_thousands,
            titled or own,
            bool(own and not titled),
        )


def _remark(line: str, separator: str, mark: str) -> tuple[str, str] | None:
    """Such as "Sample rate: 25.6 kHz", in one cell or in up to three."""
    text = " ".join(cells_of(line, separator)) if mark != separator else line
    text = text[:_LONGEST_NAME]
    found = re.match(r'[#%"\s]*([^\W\d][^:=]*?)(?:\s*[:=]\s*|\s+(?=[-+]?\d))(.+)', text)
    if not found:
        return None
    value = found[2].strip()
    if mark == ",":
        value = re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", value).replace(",", ".")
    return found[1], value


def _titles(line: str, width: int) -> list[str]:
    """Where spaces separate the cells, one may also stand within a name or before its unit."""
    line = line.strip().lstrip("#% ")
    ways = (re.split(between, line) for between in (r"\s++(?![(\[])", r"\s+", r"\s\s+|\t"))
    return next((cells for cells in ways if len(cells) == width), [])


def _names(above: list[list[str]], columns: tuple[int, ...]) -> tuple[str, ...]:
    def has_units(row: list[str]) -> bool:
        cells = [cell.strip("()[] ") for cell in row]
        return any(cells) and all(not c or c in "-" or is_known_unit(c) for c in cells)

    units = above.pop() if len(above) > 1 and has_units(above[-1]) else []
    names = above[-1] if above and len(above[-1]) > columns[-1] else []
    names = [name.lstrip("#% ")[:_LONGEST_NAME] for name in names]
    beneath = zip(names, [*units, *[""] * len(names)], strict=False)
    return tuple(
        f"{n} ({u.strip('()[] ')})" if words_in(u) and not n.endswith((")", "]")) else n
        for n, u in beneath
    )


def _cell_units(rows: list[list[str]], columns: tuple[int, ...]) -> dict[int, str]:
    def unit_of(column: int) -> str:
        cells = (number_and_unit(row[column]) for row in rows if column < len(row))
        return mode([*islice((unit for number, unit in cells if number), _RUN + 1)] or [""])

    return {column: unit for column in columns if (unit := unit_of(column))}


def find_dialect(lines: list[str]) -> Dialect:
    lines = [line.translate(HALF_WIDTH) for line in lines]
    separator, mark = separator_and_mark(lines)
    rows = {n: cells for n, line in enumerate(lines) if any(cells := cells_of(line, separator))}
    later = list(rows.values())[len(rows) // 2 :]
    kinds = [
        Counter(i for row in later for i, cell in enumerate(row) if fits(cell))
        for fits in (is_like_a_number, CLOCK.search)
    ]
    numbers, clocks = (
        tuple(sorted(i for i, count in kind.items() if 4 * count > len(later))) for kind in kinds
    )

    def is_data(row: list[str]) -> bool:
        """A cell that is spoilt leaves its row a row of data, which is then refused by its line."""
        cells = [row[column] if column < len(row) else "" for column in numbers]
        has_words = any(not (re.search(r"\d", cell) or _GAP.fullmatch(cell)) for cell in cells)
        telling = (is_like_a_number(c) or CLOCK.search(c) or c.casefold() == "nan" for c in row)
        return 2 * len(row) > len(numbers) and not has_words and any(telling)

    listed = list(rows.values())
    start = next((i for i in range(len(listed)) if all(map(is_data, listed[i : i + _RUN]))), None)
    if start is None or not numbers:
        raise no_table()
    # One odd cell among the first rows must not make them a header.
    start = next((i for i in range(max(0, start - _RUN), start) if is_data(listed[i])), start)
    counted = [cell for cell in listed[start] if cell]
    if len(counted) > 1 and counted == [str(n) for n in range(len(counted))] and not start:
        listed[0], start = [""] * len(listed[0]), 1  # pandas names columns by their numbers
    if start >= len(listed):
        raise InputError(tr("has a header but no rows."))
    first_line = list(rows)[start]
    remarks = tuple(filter(None, (_remark(line, separator, mark) for line in lines[:first_line])))
    above = listed[:start]
    if separator == SPACES:
        width = mode(map(len, listed[start:]))
        above = [_titles(lines[number], width) for number in list(rows)[:start]]
    names = _names(above, numbers) if any(map(any, listed[:start])) else ()
    # A channel may begin late or end early. One that stays empty is dropped once all is read.
    filled = {
        i for row in listed[start:] for i, c in enumerate(row) if c and not is_like_a_number(c)
    }
    taken = {*filled, *numbers}
    sparse = tuple(i for i, name in enumerate(names) if name and i not in taken)
    numbers = tuple(sorted(numbers + sparse))
    if len(numbers) > 2 * MAX_CHANNELS:  # each channel may have its own times
        raise InputError(tr("has more than {limit:,} columns.", limit=2 * MAX_CHANNELS))
    clock, units = next(iter(clocks), None), _cell_units(listed[start:], numbers)
    grouped = re.compile(rf"\d{re.escape('.,'.replace(mark, ''))}\d{{3}}[{mark}]\d")
    has_thousands = bool(grouped.search(" ".join(chain.from_iterable(listed[start:]))))
    return Dialect(
        separator, mark, has_thousands, first_line, numbers, sparse, clock, names, remarks, units
    )
