"""Tables as UTF-8 CSV or as a workbook, in which users' text stays text."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.output import replacing
from faultlens.core.spreadsheet import guarded

TABLE_SUFFIXES = ".csv", ".xlsx"
_SHEET_ROWS = 2**20
_NEEDS_QUOTES = re.compile('[,"\r\n]')
Rows = Iterable[Iterable[object]]
Column = Sequence[object] | Floats  # a number that is not finite is left blank


def _quoted(cell: object) -> str:
    text = guarded(cell) if isinstance(cell, str) else str(cell)
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def _worded(column: Column) -> Iterable[str]:
    """Each distinct cell is worded once."""
    if not isinstance(column, np.ndarray):
        return map({cell: _quoted(cell) for cell in set(column)}.__getitem__, column)
    values, places = np.unique(column, return_inverse=True)
    texts = np.array(list(map(repr, values.tolist())), object)
    texts[~np.isfinite(values)] = ""
    return map(str, texts[places])


class CsvFile:
    def __init__(self, path: Path, header: Sequence[str]) -> None:
        # A file name that is not valid text must not cost the whole table.
        self._file = path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
        self._writer = csv.writer(self._file)
        self._writer.writerow(header)
        self.commit()

    def close(self) -> None:
        self._file.close()

    def write_rows(self, rows: Rows) -> None:
        self._writer.writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )

    def write_columns(self, columns: Sequence[Column]) -> None:
        """Several times quicker than by rows."""
        lines = map(",".join, zip(*map(_worded, columns), strict=True))
        self._file.writelines(f"{line}\r\n" for line in lines)

    def commit(self) -> None:
        self._committed = self._file.tell()

    def drop_uncommitted(self) -> None:
        self._file.seek(self._committed)
        self._file.truncate()


class SheetFile:
    """Rows that one sheet cannot hold go on in the next."""

    def __init__(self, path: Path, header: Sequence[str]) -> None:
        import xlsxwriter

        self._book = xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True})
        self._header, self._bold = header, self._book.add_format({"bold": True})
        self._waiting: list[Iterable[object]] = []
        self._next_sheet()

    def _next_sheet(self) -> None:
        self._sheet, self._row = self._book.add_worksheet(), 1
        self._sheet.freeze_panes(1, 0)
        for column, name in enumerate(self._header):
            self._sheet.set_column(
                column, column, 30 if "time" in name or name == "message" else len(name) + 6
            )
            self._sheet.write_string(0, column, name, self._bold)

    def close(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        self.commit()
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from error

    def write_rows(self, rows: Rows) -> None:
        self._waiting += rows

    def write_columns(self, columns: Sequence[Column]) -> None:
        cells = (
            np.where(np.isfinite(own), own.astype(object), "")
            if isinstance(own, np.ndarray)
            else own
            for own in columns
        )
        self.write_rows(zip(*cells, strict=True))

    def commit(self) -> None:
        for row in self._waiting:
            if self._row == _SHEET_ROWS:
                self._next_sheet()
            for column, cell in enumerate(row):
                if isinstance(cell, int | float) and math.isfinite(cell):
                    self._sheet.write_number(self._row, column, cell)
                elif cell not in (None, ""):
                    text = str(cell).encode(errors="backslashreplace").decode()
                    # The library would take text of this shape for its own markup.
                    self._sheet.write_string(
                        self._row, column, f"{text} " if text.startswith("<r>") else text
                    )
            self._row += 1
        self._waiting = []

    def drop_uncommitted(self) -> None:
        self._waiting = []


@contextmanager
def table_file(
    path: Path, header: Sequence[str], draft: Path | None = None
) -> Iterator[CsvFile | SheetFile]:
    kind = SheetFile if path.suffix.casefold() == ".xlsx" else CsvFile
    with replacing(path, draft=draft) as written, closing(kind(written, header)) as table:
        yield table


def write_table(path: Path, header: Sequence[str], rows: Rows) -> None:
    with table_file(path, header) as table:
        rest = iter(rows)
        while block := list(islice(rest, 5000)):
            table.write_rows(block)
            table.commit()
