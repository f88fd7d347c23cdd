"""Finding a table's header, and which column has which role."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_TABLE_COLUMNS
from faultlens.core.tables import TableKind, TableSource
from faultlens.core.text import listed, tr
from faultlens.io.tables.dates import holds_dates
from faultlens.io.tables.names import Names, plain, words_in
from faultlens.io.tables.sheets import Sheet

_ROWS_ABOVE_THE_HEADER = 100
_LONGEST_HEADER = 200
_NUMBER = re.compile(r"[<+-]?[\d.,/: -]+")
_AMOUNT = re.compile(r"<?\s*(?!10\W+6)\d")  # such as 10 or 6 ppm, but not the unit 10^-6


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    rows_above_the_data: int
    cells: Sequence[str]
    written: Sequence[Sequence[str]]  # its rows as they stand, which some tables repeat
    columns: Mapping[str, int]
    problem: str = ""

    @cached_property
    def above(self) -> list[list[str]]:
        return self.sheet.top(self.rows_above_the_data - len(self.written))

    @cached_property
    def first_rows(self) -> list[list[str]]:
        return list(filter(any, self.sheet.top()[self.rows_above_the_data :]))

    def first_cells(self, column: int) -> list[str]:
        return [row[column] for row in self.first_rows if column < len(row)]


def _chosen(cells: Sequence[str], wanted: str) -> int | None:
    if (number := re.fullmatch(r"#(\d{1,6})", wanted)) and wanted not in cells:
        return int(number[1]) - 1 if 0 < int(number[1]) <= len(cells) else None
    if wanted.strip() in cells:
        return cells.index(wanted.strip())
    return next((n for n, cell in enumerate(cells) if cell and plain(cell) == plain(wanted)), None)


def _with_those_above(rows: list[list[str]], number: int) -> list[str]:
    """A cell that is merged over two rows has its words in the upper one."""
    above = rows[number - 1] if number else []
    if sum(map(bool, above)) < 2 or any(cell.endswith((":", "\uff1a")) for cell in above):
        return rows[number]  # that row is a title
    return [own or upper for own, upper in zip_longest(rows[number], above, fillvalue="")]


class HeaderFinder:
    def __init__(self, kind: TableKind, source: TableSource) -> None:
        self._kind, self._source = kind, source
        self._names = {role.key: Names(role) for role in kind.roles}
        self._required = {role.key for role in kind.roles if role.required}  # they choose first
        self._fillers = {word for names in self._names.values() for word in names.fillers}
        keys = {plain(key): key for key in self._names}
        if strange := [key for key in source.columns if plain(key) not in keys]:
            raise InputError(
                tr(
                    "“{name}” is not a column's role. The roles are: {roles}",
                    name=strange[0],
                    roles=listed(self._names),
                )
            )
        self._told = {keys[plain(key)]: header for key, header in source.columns.items()}

    def _matched(self, cells: Sequence[str]) -> tuple[dict[str, int], str]:
        """The columns by role, and what is wrong with them."""
        told = {key: _chosen(cells, header) for key, header in self._told.items() if header}
        columns = {key: number for key, number in told.items() if number is not None}
        problem = ""
        if absent := [self._told[key] for key in told if key not in columns]:
            problem = tr("has no column “{name}”.", name=absent[0])
        offers = sorted(
            (key not in self._required, rank, order, number, key)
            for number, cell in enumerate(cells)
            if cell and len(cell) < _LONGEST_HEADER and not _NUMBER.fullmatch(cell)
            for order, (key, names) in enumerate(self._names.items())
            if key not in self._told and (rank := names.rank(cell)) is not None
        )
        ranks: dict[str, int] = {}
        for _, rank, _, number, key in offers:
            if number in columns.values():
                continue
            if key not in columns:
                columns[key], ranks[key] = number, rank
            elif ranks[key] == rank:
                problem = problem or self._two_columns(key, cells, columns[key], number)
        return columns, problem

    def _two_columns(self, key: str, cells: Sequence[str], first: int, second: int) -> str:
        words = tr(
            "has two columns for {role}: “{first}” and “{second}”.",
            role=key,
            first=cells[first],
            second=cells[second],
        )
        mend = tr("Choose one, such as with --column {role}=#{number}.", role=key, number=first + 1)
        return f"{words} {mend}" if self._kind.can_be_mapped else words

    def _holds_units(self, cells: Sequence[str], columns: Collection[int]) -> bool:
        own = [cells[number] for number in columns if number < len(cells)]
        words = {word for cell in own for word in words_in(cell)}
        return bool(words) and words <= self._fillers and not any(map(_AMOUNT.match, own))

    def _at(self, sheet: Sheet, rows: list[list[str]], number: int) -> Header:
        cells, written = _with_those_above(rows, number), [rows[number]]
        columns, problem = self._matched(cells)
        numbers = [columns[r.key] for r in self._kind.roles if r.is_number and r.key in columns]
        if any(_NUMBER.fullmatch(cells[column]) for column in numbers):  # it has no header
            return Header(sheet, number, [""] * len(cells), (), columns, problem)
        if self._holds_units(units := [*rows, []][number + 1], numbers):
            stated = {n: units[n] for n in sorted(numbers) if any(units[n : n + 1])}
            if list(stated) == [min(numbers)]:  # one cell, merged beneath them all
                stated = dict.fromkeys(numbers, units[min(numbers)])
            cells = [
                f"{cell} ({stated[n]})" if n in stated else cell for n, cell in enumerate(cells)
            ]
            number, written = number + 1, [*written, units]
        return Header(sheet, number + 1, cells, written, columns, problem)

    def is_enough(self, header: Header) -> bool:
        return not self._kind.lacking(header.columns)

    def find(self, sheet: Sheet) -> Header | None:
        """The first row that names enough columns, or else the one that looks most like it."""
        best, best_merit = None, (0, 0)
        for reading in sheet.readings(self._kind.may_lie_on_its_side):
            rows = [row[: MAX_TABLE_COLUMNS + 1] for row in reading.top()]
            for number, cells in enumerate(rows[:_ROWS_ABOVE_THE_HEADER]):
                filled = sum(map(bool, cells))
                found = len(self._matched(_with_those_above(rows, number))[0])
                merit = found, filled * (not reading.is_on_its_side)
                if filled and merit > best_merit:
                    header = self._at(reading, rows, number)
                    if best and self.is_enough(best) and (found == best_merit[0] or header.problem):
                        continue
                    best, best_merit = header, merit
                if best and best.sheet is reading and self.is_enough(best) and not found:
                    break
            if best and self.is_enough(best):
                break
        return best and self._with_dates(best)

    def _with_dates(self, header: Header) -> Header:
        roles = (role.key for role in self._kind.roles if role.is_known_by_its_dates)
        key = next((key for key in roles if key not in {*header.columns, *self._told}), None)
        columns = range(min(len(header.cells), MAX_TABLE_COLUMNS)) if key else ()
        dated = [
            n
            for n in columns
            if n not in header.columns.values() and holds_dates(header.first_cells(n))
        ]
        if not (key and dated):
            return header
        problem = self._two_columns(key, header.cells, *dated[:2]) if len(dated) > 1 else ""
        found = {**header.columns, key: dated[0]}
        return replace(header, columns=found, problem=header.problem or problem)

    def problem_with(self, header: Header | None) -> str:
        lacking = self._kind.lacking(header.columns if header else ())
        if header and len(header.cells) > MAX_TABLE_COLUMNS:
            return tr("has more than {limit:,} columns.", limit=MAX_TABLE_COLUMNS)
        if not lacking or (header and header.problem):
            return header.problem if header else tr("is empty.")
        words = self._kind.needs(header.columns if header else ())
        seen = [cell[:40] for cell in header.cells if cell.isprintable() and cell] if header else []
        if len(seen) < 2 or not self._kind.can_be_mapped:
            return words
        mend = tr(
            "Its columns are: {columns}. If they have other names, say which is which, such as "
            "with --column {role}=HEADER.",
            columns=listed(seen[:20]),
            role=lacking[0].key,
        )
        return f"{words} {mend}"
