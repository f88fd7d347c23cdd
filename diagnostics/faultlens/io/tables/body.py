"""The rows beneath a header, as columns that hold each distinct cell about once."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice, product
from operator import itemgetter
from typing import Any

import numpy as np

from faultlens.core.arrays import Flags, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_TABLE_ROWS
from faultlens.core.spreadsheet import unguarded
from faultlens.core.text import tr
from faultlens.io.tables.header import Header

TEXT = np.dtypes.StringDType()
FIRST_CELL = ""  # in place of a role: whatever is in the first column
_BLOCK_ROWS = 2000  # few enough that the window's thread is never kept waiting
_MOST_REMEMBERED = 2**16


@dataclass(frozen=True)
class Column:
    codes: Integers  # by row, a place in `cells`
    cells: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Column"]) -> "Column":
        if len(parts) == 1:
            return parts[0]
        starts = np.cumsum([0, *(len(part.cells) for part in parts)]).tolist()
        codes = [part.codes + start for part, start in zip(parts, starts, strict=False)]
        return cls(np.concatenate(codes), np.concatenate([part.cells for part in parts]))


class _Gatherer:
    def __init__(self, number: int) -> None:
        self._cell_of, self._parts = itemgetter(number), list[Column]()
        self._repeats = True  # times seldom do, and are then not worth looking up
        self._begin()

    def _begin(self) -> None:
        self._known: dict[str, int] = defaultdict(count().__next__)
        self._codes: list[Integers] = [np.zeros(0, np.int32)]

    def _keep(self, codes: Integers, texts: list[str]) -> None:
        cells = np.strings.strip(np.array(texts, TEXT))
        for place in np.flatnonzero(np.strings.startswith(cells, "'")):
            cells[place] = unguarded(cells[place])
        self._parts.append(Column(codes, cells))

    def add(self, rows: list[list[str]]) -> None:
        texts = map(self._cell_of, rows)
        if not self._repeats:
            self._keep(np.arange(len(rows), dtype=np.int32), list(texts))
            return
        self._codes.append(np.fromiter(map(self._known.__getitem__, texts), np.int32, len(rows)))
        if len(self._known) > _MOST_REMEMBERED:
            self._keep(codes := np.concatenate(self._codes), list(self._known))
            self._repeats = len(codes) > 1.2 * len(self._known)
            self._begin()

    def column(self) -> Column:
        self._keep(np.concatenate(self._codes), list(self._known))
        parts, self._parts = self._parts, []
        return Column.joined(parts)


@dataclass(frozen=True)
class Body:
    columns: dict[str, Column]
    lines: Integers
    is_too_wide: Flags


def _swallows_rows(row: list[str], later: list[str], separator: str, width: int) -> bool:
    """A stray quotation mark makes one cell of all that follows, up to the next."""
    whole = sum(line.count(separator) >= max(1, width - 1) for line in later)
    is_open = any(cell.startswith((separator, "\n")) and "\n" in cell for cell in row)
    return whole > 1 or (whole > 0 and (is_open or len(row) != width or not later[-1]))


def _blocks(reader: Any, header: Header) -> Iterator[tuple[list[list[str]], Integers]]:
    """Rows, and the line on which each begins."""
    sheet, width = header.sheet, len(header.cells)
    while True:
        before = reader.line_num
        if not (rows := list(islice(reader, _BLOCK_ROWS))):
            return
        lines = np.arange(len(rows)) + before + sheet.first_line
        for number, row in enumerate(rows if reader.line_num - before > len(rows) else ()):
            later = [line for cell in row for line in cell.split("\n")[1:]]
            if later and _swallows_rows(row, later, sheet.separator, width):
                place = sheet.place(int(lines[number]))
                raise InputError(tr("{place} opens a quotation that it never ends.", place=place))
            lines[number + 1 :] += len(later)
        yield rows, lines


def read_body(header: Header, with_first_cells: bool, context: Context) -> Body:
    reader, content = header.sheet.reader()
    wanted = {**header.columns, **({FIRST_CELL: 0} if with_first_cells else {})}
    gatherers = {key: _Gatherer(number) for key, number in wanted.items()}
    width, lines, too_wide = len(header.cells), [np.zeros(0, np.int32)], [np.zeros(0, bool)]
    try:
        list(islice(reader, header.rows_above_the_data))
        for rows, own_lines in _blocks(reader, header):
            lengths = np.fromiter(map(len, rows), np.int32, len(rows))
            is_too_wide = np.zeros(len(rows), bool)
            for number in np.flatnonzero(lengths != width).tolist():
                is_too_wide[number] = any(cell.strip() for cell in rows[number][width:])
                rows[number] += [""] * (width - len(rows[number]))
            for gatherer in gatherers.values():
                gatherer.add(rows)
            lines.append(own_lines.astype(np.int32))
            too_wide.append(is_too_wide)
            if own_lines[-1] > MAX_TABLE_ROWS:
                raise InputError(tr("has more than {limit:,} rows.", limit=MAX_TABLE_ROWS))
            share = 1 if content.closed else content.tell() / len(header.sheet.data)
            context.progress(share, tr("Reading the table"))
    except csv.Error as error:
        raise InputError(
            tr("line {line} cannot be read: {cause}.", line=reader.line_num, cause=error)
        ) from error
    columns = {key: gatherer.column() for key, gatherer in gatherers.items()}
    by_role, all_lines = {key: columns[key] for key in header.columns}, np.concatenate(lines)
    kept = _holds_data(header, by_role)
    if header.written:
        _refuse_another_header(header, by_role, all_lines)
    return Body(
        {key: Column(own.codes[kept], own.cells) for key, own in columns.items()},
        all_lines[kept],
        np.concatenate(too_wide)[kept],
    )


def _holds_data(header: Header, columns: dict[str, Column]) -> Flags:
    """Of each row: it is neither empty nor the header again."""

    def equals(row: Sequence[str]) -> Flags:
        wanted = {key: "".join(row[n : n + 1]) for key, n in header.columns.items()}
        same = [(own.cells == wanted[key])[own.codes] for key, own in columns.items()]
        return np.asarray(np.all(same, 0))

    return np.asarray(~np.any([equals(row) for row in ((), *header.written)], 0))


def _refuse_another_header(header: Header, columns: dict[str, Column], lines: Integers) -> None:
    """Its rows would be read by the first header's order."""
    moved = np.zeros(len(lines), np.int8)
    for (key, own), other in product(columns.items(), columns):
        if key != other and (title := "".join(header.written[0][header.columns[other] :][:1])):
            moved += (own.cells == title)[own.codes]
    if (rows := np.flatnonzero(moved > 1)).size:
        raise InputError(
            tr(
                "{place} is another header, with its columns in another order. Put what follows "
                "it in a file or sheet of its own.",
                place=header.sheet.place(int(lines[rows[0]])),
            )
        )
