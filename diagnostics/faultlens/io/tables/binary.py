"""Workbooks and HDF5 tables as sheets of text. Runs in the probe."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from faultlens.core.errors import InputError, reporting_any_damage
from faultlens.core.limits import MAX_TABLE_BYTES, MAX_UNPACKED_BYTES
from faultlens.core.output import is_hdf5
from faultlens.core.text import tr
from faultlens.io.tables.sheets import Sheet, too_large

Rows = Iterable[Iterable[Any]]


def workbook_sheets(path: Path) -> Iterator[tuple[str, Rows]]:
    from python_calamine import CalamineWorkbook

    if is_zipfile(path):
        with ZipFile(path) as packed:
            if sum(member.file_size for member in packed.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    tr("unpacks to more than {limit} MiB.", limit=MAX_UNPACKED_BYTES // 2**20)
                )
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    for name in book.sheet_names:
        yield name, book.get_sheet_by_name(name).to_python(skip_empty_area=False)


def _text(cell: object) -> object:
    if isinstance(cell, float):  # a workbook keeps whole numbers, such as serial ones, as floats
        return int(cell) if cell.is_integer() else cell
    return " ".join(cell.split()) if isinstance(cell, str) else cell


def typed_sheets(path: Path, progress: Callable[[float], None]) -> list[Sheet]:
    read, first_line = workbook_sheets, 1
    if is_hdf5(path):
        from faultlens.io.hdf5.records import record_tables

        read, first_line = record_tables, 0  # the header is not one of its rows
    sheets, size = [], 0
    with reporting_any_damage():
        for name, rows in read(path):
            text = io.StringIO()
            csv.writer(text).writerows(map(_text, row) for row in rows)
            data = text.getvalue().encode(errors="replace")
            if (size := size + len(data)) > MAX_TABLE_BYTES:
                raise too_large()
            sheets.append(Sheet(name, data, is_typed=True, first_line=first_line))
            progress(0.5)
    return sheets
