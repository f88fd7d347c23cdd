"""CSV as FaultLens writes it: UTF-8, commas, and users' text kept as text."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from faultlens.core.output import replacing
from faultlens.core.spreadsheet import guarded


class CsvFile:
    def __init__(self, path: Path, header: Sequence[str]) -> None:
        # A file name that is not valid text must not cost the whole table.
        self._file = path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
        self._writer = csv.writer(self._file)
        self._writer.writerow(header)
        self.commit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def write_rows(self, rows: Iterable[Iterable[object]]) -> None:
        self._writer.writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )

    def commit(self) -> None:
        self._committed = self._file.tell()

    def drop_uncommitted(self) -> None:
        self._file.seek(self._committed)
        self._file.truncate()


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with replacing(path) as draft, CsvFile(draft, header) as table:
        table.write_rows(rows)
