"""A table's rows by role. A bad row is set aside with its cause, and the rest are kept."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.tables import (
    BadRow,
    DateOrderNeeded,
    DecimalMarkNeeded,
    Preview,
    TableKind,
    TableSource,
    name_bad_rows,
    no_rows,
)
from faultlens.core.text import listed, tr
from faultlens.io.tables import dates, numbers
from faultlens.io.tables.body import FIRST_CELL, TEXT, Column, read_body
from faultlens.io.tables.header import Header, HeaderFinder
from faultlens.io.tables.sheets import sheets_of

_PREVIEW_ROWS, _PREVIEW_BYTES = 20, 2**22
_LONGEST_QUOTED = 60
_NO_VALUE = frozenset(("", "na", "n/a", "n.a.", "#n/a", "nan", "nat", "null", "none", "/", "未测"))
Meaning = Callable[[str], str]


def _marks_in(lists: Iterable[Sequence[str]]) -> set[str]:
    return numbers.marks_in_use(numbers.tidy(cell).lstrip("<") for own in lists for cell in own)


class Records:
    """Methods give a value for every row. `is_good` says which rows to use, once all are read."""

    def __init__(
        self, source: TableSource, kind: TableKind, headers: Sequence[Header], context: Context
    ) -> None:
        self._source, self._kind, self.headers = source, kind, headers
        bodies = [
            read_body(own, kind.may_have_summaries, context.step(n, len(headers)))
            for n, own in enumerate(headers)
        ]
        counts = [len(body.lines) for body in bodies]
        self.lines = np.concatenate([body.lines for body in bodies])
        self.sheet_of_row = np.repeat(np.arange(len(bodies), dtype=np.int32), counts)
        blanks = [Column(np.zeros(count, np.int32), np.array([""], TEXT)) for count in counts]
        self._columns = {
            key: Column.joined(
                [own.columns.get(key, none) for own, none in zip(bodies, blanks, strict=True)]
            )
            for key in (*(role.key for role in kind.roles), FIRST_CELL)
        }
        self.is_good = np.ones(len(self), bool)
        self._causes: dict[int, str] = {}
        cause = tr(
            "has more cells than the header. Put quotes around any cell that holds the separator."
        )
        self.reject(np.concatenate([body.is_too_wide for body in bodies]), lambda row: cause)

    def __len__(self) -> int:
        return len(self.lines)

    def has(self, role: str) -> bool:
        return any(role in header.columns for header in self.headers)

    def titles(self, role: str) -> list[str]:
        """Its header on each sheet."""
        return [own.cells[own.columns[role]] if role in own.columns else "" for own in self.headers]

    def place(self, row: int) -> str:
        sheet = self.headers[self.sheet_of_row[row]].sheet
        line = sheet.place(int(self.lines[row]))
        return line if len(self.headers) == 1 else f"{sheet.name}, {line}"

    def cell(self, role: str, row: int) -> str:
        """For a message."""
        text: str = self._columns[role].cells[self._columns[role].codes[row]]
        return text[:_LONGEST_QUOTED] + "…" * (len(text) > _LONGEST_QUOTED)

    def reject(self, rows: Flags, cause: Callable[[int], str]) -> None:
        """A row keeps the first cause that it is given."""
        self._causes |= {row: cause(row) for row in np.flatnonzero(rows & self.is_good).tolist()}
        self.is_good &= ~rows

    def causes(self) -> dict[int, str]:
        return dict(sorted(self._causes.items()))

    @property
    def bad_rows(self) -> list[BadRow]:
        return [BadRow(self.place(row), cause) for row, cause in self.causes().items()]

    def finish(self, context: Context) -> None:
        """Name the bad rows, and refuse a table that has no others."""
        name_bad_rows(self._source.file, self.bad_rows, context)
        if not self.is_good.any():
            raise InputError(tr("has no row that can be used."))

    def is_filled(self, role: str) -> Flags:
        column = self._columns[role]
        return np.asarray((column.cells != "")[column.codes])

    def require(self, role: str) -> None:
        self.reject(~self.is_filled(role), lambda _: tr("the {column} cell is empty.", column=role))

    def texts(self, role: str) -> np.ndarray:
        return np.asarray(self._columns[role].cells[self._columns[role].codes])

    def categories(self, role: str, key: Meaning = str) -> tuple[Integers, list[str]]:
        """A place for each row in a list of texts. Those with one `key` share the first's."""
        column, places, names = self._columns[role], dict[str, int](), list[str]()
        recoded = np.zeros(len(column.cells), np.int32)
        used = np.flatnonzero(np.bincount(column.codes, minlength=len(column.cells)))
        for code, cell in zip(used.tolist(), column.cells[used].tolist(), strict=True):
            recoded[code] = places.setdefault(key(cell), len(places))
            if len(places) > len(names):
                names.append(cell)
        return recoded[column.codes], names

    @cached_property
    def _marks(self) -> set[str]:
        """Is 1,125 a thousand or one? The table's other numbers may tell."""
        if self._source.decimal_mark:
            return {self._source.decimal_mark}
        own = (self._columns[role.key].cells for role in self._kind.roles if role.is_number)
        others = (row for header in self.headers for row in header.first_rows)
        return _marks_in(cells.tolist() for cells in own) or _marks_in(others)

    def _value(self, text: str) -> float | None:
        """Infinite where it is in doubt."""
        if text in _NO_VALUE:
            return math.nan
        if len(text) > 4 and text[-4] in ".," and numbers.is_in_doubt(text):
            sheet, mark = self.headers[0].sheet, text[-4]
            marks, was_text = self._marks, any(text in own.sheet.doubtful for own in self.headers)
            was_a_number = sheet.is_typed and not was_text
            if mark == "." and (was_a_number or (not marks and sheet.separator != ";")):
                marks = {"."}
            return numbers.value_of(text, *marks) if len(marks) == 1 else math.inf
        for mark in self._source.decimal_mark or ".,":
            if (value := numbers.value_of(text, mark)) is not None:
                return value if math.isfinite(value) else None
        return None

    def numbers(self, role: str, meaning: Meaning = str) -> Floats:
        """NaN where there is none.

        `meaning` may first rewrite a cell that is not simply a number, tidied and in lower case.
        """
        codes, cells = self._columns[role].codes, self._columns[role].cells
        of_cells = numbers.simple_values(cells, self._source.decimal_mark or ".,")
        others, is_unread = np.isnan(of_cells), np.zeros(len(cells), bool)
        found = [self._value(meaning(numbers.tidy(cell))) for cell in cells[others].tolist()]
        of_cells[others] = np.array(found, np.float64)
        is_unread[others] = [value is None for value in found]
        values = of_cells[codes]
        if (in_doubt := np.isinf(values) & self.is_good).any():
            row = int(in_doubt.argmax())
            raise DecimalMarkNeeded(
                tr(
                    "{place}: {name} is “{typed}”, which could be thousands or decimals. Write it "
                    "without the separator, or say which mark is the decimal one.",
                    place=self.place(row),
                    name=role,
                    typed=self.cell(role, row),
                )
            )
        self.reject(
            is_unread[codes],
            lambda row: tr(
                "{name} is “{typed}”, not a number.", name=role, typed=self.cell(role, row)
            ),
        )
        return np.where(np.isinf(values), np.nan, values)

    def dates(self, role: str) -> np.ndarray:
        """As datetime64 seconds on the clock that wrote them, and NaT where there is none."""
        return self.dates_and_offsets(role)[0]

    def dates_and_offsets(self, role: str) -> tuple[np.ndarray, Integers]:
        """With the minutes by which each says that its clock is ahead of UTC, or NO_OFFSET."""
        column = self._columns[role]
        readings, order = dates.read_dates(column.cells)[column.codes], self._source.date_order
        if not (order := order or dates.order_shown_by(readings, "".join(self.titles(role)))):
            differ = readings.differ("month-first") | readings.differ("year-first")
            either = differ & ~np.isnat(readings.day_first) & ~np.isnat(readings.month_first)
            row = int((either if either.any() else differ).argmax())
            raise DateOrderNeeded(
                tr(
                    "{place}: “{typed}” is ambiguous: does the day or the month come first, or "
                    "the year? Say which, such as with --dates day-first.",
                    place=self.place(row),
                    typed=self.cell(role, row),
                )
            )
        moments = readings.in_order(order)
        unread = np.isnat(moments)
        codes = np.unique(column.codes[unread])
        no_date = [c for c in codes.tolist() if numbers.tidy(column.cells[c]) not in _NO_VALUE]
        self.reject(
            unread & np.isin(column.codes, no_date),
            lambda row: tr("“{typed}” is not a date.", typed=self.cell(role, row)),
        )
        return moments, readings.offsets

    def with_time_of_day(self, days: np.ndarray, role: str) -> np.ndarray:
        """For a table that gives it in a column of its own."""
        column, any_day = self._columns[role], "2000-01-01"
        clocks = dates.read_dates(np.strings.add(f"{any_day} ", column.cells)).day_first
        since = (clocks - np.datetime64(any_day))[column.codes]
        is_given = self.is_filled(role) & ~np.isnat(since)
        return np.where(is_given, days.astype("datetime64[D]") + since, days)


def _headers(
    source: TableSource, kind: TableKind, context: Context, most_bytes: int | None = None
) -> tuple[list[str], list[Header], str]:
    """The sheets' names, the headers to read, and why they cannot be."""
    finder, sheets = HeaderFinder(kind, source), sheets_of(source, context, most_bytes)
    names = [sheet.name for sheet in sheets if sheet.name]
    chosen = [sheet for sheet in sheets if source.sheet in (None, sheet.name)]
    if source.sheet and not chosen:
        raise InputError(
            tr(
                "has no sheet “{name}”. It has: {choices}",
                name=source.sheet,
                choices=listed(names) or tr("none"),
            )
        )
    if not any(re.search(rb"\S", sheet.data) for sheet in chosen):
        return names, [], tr("is empty.")
    found = [header for sheet in chosen if (header := finder.find(sheet))]
    enough = [header for header in found if finder.is_enough(header)]
    for header in found if enough else ():
        if header not in enough:
            context.notice(
                tr(
                    "{file}: the sheet “{name}” lacks the columns, and is passed over.",
                    file=source.file,
                    name=header.sheet.name,
                )
            )
    headers = enough or sorted(found, key=lambda header: -len(header.columns))[:1]
    problems = [finder.problem_with(header) for header in headers] or [finder.problem_with(None)]
    return names, headers, next(filter(None, problems), "")


def read_table(source: TableSource, kind: TableKind, context: Context) -> Records:
    """Wrap this, and what is then asked of the records, in `naming`."""
    _, headers, problem = _headers(source, kind, context.part(0, 0.3))
    if problem:
        raise InputError(problem)
    if not len(records := Records(source, kind, headers, context.part(0.3, 1))):
        raise no_rows()
    return records


def preview(source: TableSource, kind: TableKind, context: Context) -> Preview:
    with naming(source.file):
        names, headers, problem = _headers(source, kind, context, _PREVIEW_BYTES)
    if not headers:
        return Preview(names, "", (), (), {}, problem)
    header, width = headers[0], len(headers[0].cells)
    shown = [[*row, *[""] * width][:width] for row in header.first_rows[:_PREVIEW_ROWS]]
    return Preview(names, header.sheet.name, header.cells, shown, header.columns, problem)
