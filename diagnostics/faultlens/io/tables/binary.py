"""Workbooks and HDF5 tables as sheets of text. Runs in the probe."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from faultlens.core.errors import reporting_any_damage
from faultlens.core.limits import MAX_TABLE_BYTES
from faultlens.core.output import is_hdf5
from faultlens.io.tables.numbers import is_in_doubt
from faultlens.io.tables.sheets import Sheet, too_large
from faultlens.io.workbooks import workbook_sheets

Rows = Iterable[Iterable[Any]]


def _sheet(name: str, rows: Rows, first_line: int, most_bytes: int) -> Sheet:
    doubtful = set()

    def written(cell: object) -> object:
        if isinstance(cell, float):  # a workbook keeps whole numbers, such as serials, as floats
            return int(cell) if cell.is_integer() else cell
        if not isinstance(cell, str):
            return cell
        if (cell := " ".join(cell.split()))[-4:-3] == "." and is_in_doubt(cell):
            doubtful.add(cell)
        return cell

    writer = csv.writer(text := io.StringIO())
    for row in rows:
        writer.writerow(map(written, row))
        if text.tell() > most_bytes:
            raise too_large()
    data = text.getvalue().encode(errors="replace")
    return Sheet(name, data, is_typed=True, doubtful=frozenset(doubtful), first_line=first_line)


def typed_sheets(path: Path, progress: Callable[[float], None]) -> list[Sheet]:
    read: Callable[[Path], Iterator[tuple[str, Rows]]] = partial(workbook_sheets, as_seen=True)
    first_line = 1
    if is_hdf5(path):
        from faultlens.io.hdf5.records import record_tables

        read, first_line = record_tables, 0  # the header is not one of its rows
    sheets, room = [], MAX_TABLE_BYTES
    with reporting_any_damage():
        for name, rows in read(path):
            sheets.append(_sheet(name, rows, first_line, room))
            room -= len(sheets[-1].data)
            progress(0.5)
    return sheets
