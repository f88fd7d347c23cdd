"""Any table, as sheets of text."""

import csv
import io
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import chardet

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_TABLE_BYTES
from faultlens.core.output import is_hdf5
from faultlens.core.tables import TableSource
from faultlens.core.text import tr

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]
_SEPARATORS = ",;\t|"
_WORKBOOK_SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ROWS_ON_ITS_SIDE, _BYTES_ON_ITS_SIDE = 500, 2**22
TOP_ROWS = 120


def _unpadded(line: str, separator: str) -> str:
    """Some exports pad a text with NULs. After a number, they may stand where digits were lost."""
    cells = line.removesuffix("\n").split(separator)
    cells = [cell.rstrip("\0") if cell[:1].isalpha() else cell for cell in cells]
    return separator.join(cells) + "\n" if line.endswith("\n") else line.rstrip("\0")


@dataclass(frozen=True)
class Sheet:
    name: str
    data: bytes
    encoding: str = "utf-8"
    separator: str = ","
    is_typed: bool = False  # its numbers were stored as numbers, and are written with a point
    doubtful: frozenset[str] = frozenset()  # but for these texts, such as 1.480
    is_on_its_side: bool = False
    first_line: int = 1

    @cached_property
    def has_nul(self) -> bool:
        return b"\0" in self.data

    def reader(self) -> tuple[Any, io.BytesIO]:
        """A `csv.reader`, and the bytes beneath it."""
        content = io.BytesIO(self.data)
        text: Iterable[str] = io.TextIOWrapper(content, self.encoding, errors="replace")
        if self.has_nul:  # a logger that loses power leaves them, and numpy mishandles them
            text = (_unpadded(line, self.separator).replace("\0", "\ufffd") for line in text)
        return csv.reader(text, delimiter=self.separator, skipinitialspace=True), content

    def top(self, count: int = TOP_ROWS) -> list[list[str]]:
        rows: list[list[str]] = []
        try:
            rows.extend([cell.strip() for cell in row] for row in islice(self.reader()[0], count))
        except csv.Error:  # with this separator; reading on says where
            return rows
        return rows

    def readings(self, on_its_side_too: bool) -> Iterator["Sheet"]:
        """The ways in which it may be meant."""
        separators = self.separator if self.is_typed else _SEPARATORS
        upright = [replace(self, separator=separator) for separator in separators]
        yield from upright
        for sheet in upright if on_its_side_too and len(self.data) < _BYTES_ON_ITS_SIDE else ():
            if len(rows := sheet.top(_ROWS_ON_ITS_SIDE)) < _ROWS_ON_ITS_SIDE:
                text = io.StringIO()
                csv.writer(text, delimiter=sheet.separator).writerows(zip_longest(*rows))
                data = text.getvalue().encode()
                yield replace(sheet, data=data, encoding="utf-8", is_on_its_side=True)

    def place(self, line: int) -> str:
        if self.is_on_its_side:
            return tr("column {number}", number=line)
        if self.is_typed:
            return tr("row {number}", number=line)
        return tr("line {line}", line=line)


def encoding_of(data: bytes) -> str:
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_TABLE_BYTES)
    return found["encoding"] or "utf-8"


def too_large() -> InputError:
    return InputError(tr("is larger than {limit} MiB.", limit=MAX_TABLE_BYTES // 2**20))


def _sheets_in(path: Path, context: Context, most_bytes: int | None) -> list[Sheet]:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError(tr("is not an ordinary file. Name a file."))
    with path.open("rb") as file:
        if file.read(4) in _WORKBOOK_SIGNATURES or is_hdf5(path):
            from faultlens.io.probe import PROBE
            from faultlens.io.tables.binary import typed_sheets

            return PROBE.ask(typed_sheets, path, context)
        if status.st_size > MAX_TABLE_BYTES:
            raise too_large()
        file.seek(0)
        data = file.read(most_bytes)
    return [Sheet("", data, encoding_of(data))]


def sheets_of(source: TableSource, context: Context, most_bytes: int | None = None) -> list[Sheet]:
    if source.pasted is not None:
        return [Sheet("", source.pasted.encode(errors="replace"))]
    return _sheets_in(source.file, context, most_bytes)
