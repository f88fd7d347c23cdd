"""Reading a table as people save it."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import chardet

from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_TABLE_BYTES
from faultlens.core.numbers import LIKE_THOUSANDS, parse_number
from faultlens.core.spreadsheet import unguarded
from faultlens.core.text import tr

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
_SEPARATORS = ",;\t|"
_LINES_ABOVE_THE_HEADER = 100
_WITH_A_MARK = re.compile(r"\d+([.,])\d+")


@dataclass(frozen=True)
class Row:
    line: int
    cells: Mapping[str, str]  # by column; a cell that is empty is absent
    decimal_marks: str  # those that this table plainly uses

    def number(self, column: str, unit: str = "") -> float | None:
        if (cell := self.cells.get(column)) is None:
            return None
        return parse_number(cell, column, unit, self.decimal_marks)


def _column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(
            tr("line {line} cannot be read: {cause}.", line=reader.line_num, cause=error)
        ) from error


def _decimal_marks(cells: Iterable[str], separator: str) -> str:
    """Is 1,125 a thousand or one? The table's other numbers may tell."""
    telling = (_WITH_A_MARK.fullmatch(c) for c in cells if not LIKE_THOUSANDS.fullmatch(c))
    return "".join({found[1] for found in telling if found}) or ("" if separator == ";" else ".")


def _rows(records: Iterator[tuple[int, list[str]]], header: list[str], separator: str) -> list[Row]:
    named = [name for name in header if name]
    if repeated := sorted({name for name in named if named.count(name) > 1}):
        raise InputError(tr("has two columns named “{name}”.", name=repeated[0]))
    rows = []
    for line, cells in records:
        if any(cells[len(header) :]):
            raise InputError(
                tr(
                    "line {line} has more cells than the header. "
                    "Put quotes around any cell that holds the separator.",
                    line=line,
                )
            )
        if any(cells) and list(map(_column_name, cells)) != header:
            filled = {n: unguarded(c) for n, c in zip(header, cells, strict=False) if n and c}
            rows.append((line, filled))
    marks = _decimal_marks((cell for _, cells in rows for cell in cells.values()), separator)
    return [Row(line, cells, marks) for line, cells in rows]


def encoding_of(data: bytes) -> str:
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_TABLE_BYTES)
    return found["encoding"] or "utf-8"


def _header(
    text: str, required: Collection[str]
) -> tuple[Iterator[tuple[int, list[str]]], list[str], str] | None:
    """The first line that names the required columns, with whichever separator."""
    for separator in _SEPARATORS:
        records = _records(text, separator)
        for _, cells in islice(records, _LINES_ABOVE_THE_HEADER):
            header = list(map(_column_name, cells))
            if set(required) <= set(header):
                return records, header, separator
    return None


def has_header(path: Path, required: Collection[str]) -> bool:
    with path.open("rb") as file:
        data = file.read(2**16)
    return _header(data.decode(encoding_of(data), errors="replace"), required) is not None


def read_table(path: Path, required: Collection[str]) -> list[Row]:
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise InputError(tr("is larger than {limit} MiB.", limit=MAX_TABLE_BYTES // 2**20))
    data = path.read_bytes()
    if found := _header(data.decode(encoding_of(data), errors="replace"), required):
        return _rows(*found)
    raise InputError(
        tr("is not a CSV table with the columns {columns}.", columns=", ".join(required))
    )
