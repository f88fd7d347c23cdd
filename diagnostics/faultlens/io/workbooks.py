"""The cells of xlsx, xls and ods workbooks, for signals and records alike. Runs in the probe."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from faultlens.core.errors import InputError, unpacks_too_large
from faultlens.core.limits import MAX_EMPTY_CELLS, MAX_EMPTY_TO_A_FILLED_CELL, MAX_UNPACKED_BYTES
from faultlens.core.text import tr

_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_FAR_CELL = re.compile(rb'<c r="[A-Z](?:[A-Z]|\d{6})')  # without one, a sheet is soon read
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,9})(\d{1,12})"[^<>]*+(?<!/)>')
_ERROR_CELL = re.compile(
    rb'<c r="([A-Z]{1,9})(\d{1,12})"[^<>]*? t="e"[^<>]*>(?:<f[^<]*(?:</f>)?)?<v>([^<]*)'
)
_Errors = dict[tuple[int, int], str]  # by row and column, from 0


def _column_count(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _sheet_texts(packed: ZipFile) -> Iterator[tuple[str, bytes]]:
    """Of an xlsx file: each sheet's name and XML."""
    members = set(packed.namelist())
    if {_BOOK, _LINKS} <= members:
        book, links = (ElementTree.fromstring(packed.read(name)) for name in (_BOOK, _LINKS))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        for sheet in book.iterfind(".//{*}sheet"):
            link = next((own for key, own in sheet.items() if key.endswith("}id")), None)
            member = "xl/" + targets.get(link, "").lstrip("/").removeprefix("xl/")
            if member in members:
                yield sheet.get("name", ""), packed.read(member)


def _check_extent(name: str, xml: bytes) -> None:
    """The library makes room for every cell up to the farthest, however few are filled."""
    if not _FAR_CELL.search(xml):
        return
    letters, rows, filled = {b"A"}, 0, 0
    for cell in _FILLED_CELL.finditer(xml):
        letters.add(cell[1])
        rows, filled = max(rows, int(cell[2])), filled + 1
    last = max(letters, key=_column_count)
    if rows * _column_count(last) - filled > max(
        MAX_EMPTY_CELLS, MAX_EMPTY_TO_A_FILLED_CELL * filled
    ):
        raise InputError(
            tr(
                "the sheet “{name}” reaches to column {column} and row {row:,}, across more than "
                "{limit:,} empty cells. Delete any stray cell far from the table.",
                name=name,
                column=last.decode(),
                row=rows,
                limit=MAX_EMPTY_CELLS,
            )
        )


def _errors_in(xml: bytes) -> _Errors:
    """The library reads #DIV/0! and its like as empty, which may mean something else."""
    cells = _ERROR_CELL.findall(xml) if b't="e"' in xml else []
    return {(int(row) - 1, _column_count(at) - 1): text.decode() for at, row, text in cells}


def workbook_sheets(path: Path, as_seen: bool = False) -> Iterator[tuple[str, list[list[Any]]]]:
    """`as_seen` leaves out hidden sheets, and puts a merged cell in each of its rows."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    has_merges, errors = as_seen, dict[str, _Errors]()
    if is_zipfile(path):
        with ZipFile(path) as packed:
            has_merges &= "content.xml" not in packed.namelist()  # the library reads none from ODS
            if sum(member.file_size for member in packed.infolist()) > MAX_UNPACKED_BYTES:
                raise unpacks_too_large(MAX_UNPACKED_BYTES)
            for name, xml in _sheet_texts(packed):
                _check_extent(name, xml)
                errors[name] = _errors_in(xml) if as_seen else {}
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    for about in book.sheets_metadata:
        if as_seen and about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
        rows = sheet.to_python(skip_empty_area=not as_seen)
        for (number, column), text in errors.get(about.name, {}).items():
            rows[number][column] = text
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        yield about.name, rows
