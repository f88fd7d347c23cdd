"""Workbooks and HDF5 tables as sheets of text. Runs in the probe."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from faultlens.core.errors import InputError, reporting_any_damage
from faultlens.core.limits import MAX_TABLE_BYTES, MAX_UNPACKED_BYTES
from faultlens.core.output import is_hdf5
from faultlens.core.text import tr
from faultlens.io.tables.sheets import Sheet, too_large

Rows = Iterable[Iterable[Any]]


def workbook_sheets(path: Path, for_records: bool = False) -> Iterator[tuple[str, Rows]]:
    """Records are what the user sees: no hidden sheet, and a merged cell in each of its rows."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    has_merges = for_records
    if is_zipfile(path):
        with ZipFile(path) as packed:
            has_merges &= "content.xml" not in packed.namelist()  # the library reads none from ODS
            if sum(member.file_size for member in packed.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    tr("unpacks to more than {limit} MiB.", limit=MAX_UNPACKED_BYTES // 2**20)
                )
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    for about in book.sheets_metadata:
        if for_records and about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
        rows = sheet.to_python(skip_empty_area=not for_records)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        yield about.name, rows


def _text(cell: object) -> object:
    if isinstance(cell, float):  # a workbook keeps whole numbers, such as serial ones, as floats
        return int(cell) if cell.is_integer() else cell
    return " ".join(cell.split()) if isinstance(cell, str) else cell


def typed_sheets(path: Path, progress: Callable[[float], None]) -> list[Sheet]:
    read: Callable[[Path], Iterator[tuple[str, Rows]]] = partial(workbook_sheets, for_records=True)
    first_line = 1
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
