"""Samples in CSV, text and spreadsheets."""

import gzip
import io
import re
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, cast

import numpy as np
import pandas as pd

from faultlens.core.arrays import Flags, Floats
from faultlens.core.errors import InputError, too_many_values
from faultlens.core.limits import MAX_LINE_CHARACTERS, MAX_TEXT_VALUES
from faultlens.core.text import tr
from faultlens.io.formats.cells import ClockColumn, NumberColumn, is_like_a_number
from faultlens.io.formats.dialect import Dialect, find_dialect
from faultlens.io.formats.mirror import BLOCK_VALUES, Mirror
from faultlens.io.formats.separators import SPACES
from faultlens.io.formats.spool import Spool
from faultlens.io.formats.table_signal import write_signal
from faultlens.io.tables.sheets import encoding_of
from faultlens.io.workbooks import workbook_sheets

_HEAD_LINES, _ENCODING_BYTES = 1000, 2**16
_BLOCK_ROWS = 2**15  # few, since a cell that is not a plain number takes much room


class _Rows(io.TextIOBase):
    """The text as pandas needs it: under a header as wide as any row, and with no vast line."""

    def __init__(self, text: IO[str], dialect: Dialect, width: int) -> None:
        for _ in range(dialect.first_line):
            text.readline()
        separator = " " if dialect.separator == SPACES else dialect.separator
        self._text, self._header = text, separator.join(map(str, range(width))) + "\n"
        self._unbroken = 0

    def read(self, size: int | None = -1, /) -> str:
        text, self._header = self._header or self._text.read(size or -1), ""
        self._unbroken = 0 if "\n" in text else self._unbroken + len(text)
        if self._unbroken >= MAX_LINE_CHARACTERS:
            raise InputError(
                tr("has a line of more than {limit:,} characters.", limit=MAX_LINE_CHARACTERS)
            )
        return text


class _BlankLines:
    """Of the rows without a number, those that are empty. One that says NaN is a lost sample."""

    def __init__(self, text: IO[str], dialect: Dialect) -> None:
        self._text, self._next_row = text, -dialect.first_line
        title = dialect.names[-1].split(" (")[0] if any(dialect.names) else ""
        self._title = re.compile(rf"(?<![\w/]){re.escape(title)}(?![\w/])") if title else None

    def _is_blank(self, row: int) -> bool:
        line = next(islice(self._text, row - self._next_row, None), "")
        self._next_row = row + 1
        return bool(self._title and self._title.search(line)) or not line.strip(' \t\r\n,;|"')

    def among(self, numbers: Floats, first_row: int) -> Flags:
        is_blank = np.asarray(np.isnan(numbers).all(1))
        is_blank[is_blank] = list(map(self._is_blank, (is_blank.nonzero()[0] + first_row).tolist()))
        return is_blank


def _texts(cells: "pd.Series[str]") -> "pd.Series[str]":
    return cells.astype(object).fillna("").astype(str)


def _numbers(block: pd.DataFrame, dialect: Dialect, number: int, column: NumberColumn) -> Floats:
    if (cells := block[number]).dtype.kind in "iuf":
        return cells.to_numpy(np.float64)
    lines = (block.index + dialect.first_line + 1).tolist()
    texts = _texts(cells).tolist()
    if number in dialect.sparse and not any(map(is_like_a_number, texts)):  # it is for comments
        return np.full(len(cells), np.nan)
    return column.values(texts, lines)


def _read_rows(
    reopen: Callable[[], IO[str]], dialect: Dialect, spool: Spool, on_block: Callable[[], None]
) -> ClockColumn:
    """Into the spool: the columns of numbers, and then the seconds of any column of dates."""
    wanted = sorted({*dialect.numbers, dialect.clock or 0})
    columns, clock = {n: dialect.column(n) for n in dialect.numbers}, ClockColumn()
    with reopen() as lines, reopen() as text, warnings.catch_warnings(action="ignore"):
        blanks = _BlankLines(lines, dialect)
        for block in pd.read_csv(
            cast(IO[str], _Rows(text, dialect, wanted[-1] + 1)),
            sep=dialect.separator,
            decimal=dialect.decimal_mark,
            header=0,
            names=range(wanted[-1] + 1),
            usecols=wanted,
            index_col=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=min(_BLOCK_ROWS, max(1, BLOCK_VALUES // (wanted[-1] + 1))),
        ):
            if block.empty:
                continue
            if (block.index[-1] + 1) * len(wanted) > MAX_TEXT_VALUES:
                raise too_many_values(MAX_TEXT_VALUES)
            values = [_numbers(block, dialect, *column) for column in columns.items()]
            if dialect.clock is not None:
                values.append(clock.seconds(_texts(block[dialect.clock])))
            rows = np.column_stack(values)
            spool.add(rows, blanks.among(rows[:, : len(columns)], block.index[0]))
            on_block()
    return clock


def _copy_table(
    name: str, reopen: Callable[[], IO[str]], mirror: Mirror, share: Callable[[], float]
) -> None:
    with reopen() as text:
        head = text.read(MAX_LINE_CHARACTERS)
        lines = head.split("\n", _HEAD_LINES)[: -1 if text.read(1) else None][:_HEAD_LINES]
    if "\0" in head.rstrip("\0"):
        raise InputError(tr("is not in a format that FaultLens reads."))
    dialect = find_dialect(lines)
    with mirror.scratch_file() as file:
        spool = Spool(file, len(dialect.numbers), has_clock=dialect.clock is not None)
        clock = _read_rows(reopen, dialect, spool, lambda: mirror.progress(0.9 * share()))
        spool.drop_footer()
        ending = replace(mirror, progress=lambda done: mirror.progress(0.9 + 0.1 * done))
        write_signal(name, spool, dialect, clock, ending)


def copy_text(path: Path, mirror: Mirror, is_packed: bool) -> None:
    with ExitStack() as stack:
        files: list[IO[bytes]] = []

        def from_the_start() -> IO[bytes]:
            files.append(stack.enter_context(path.open("rb")))
            return cast(IO[bytes], gzip.open(files[-1])) if is_packed else files[-1]

        def reopen() -> IO[str]:
            return io.TextIOWrapper(from_the_start(), encoding, errors="replace")

        encoding, size = encoding_of(from_the_start().read(_ENCODING_BYTES)), path.stat().st_size
        _copy_table("table", reopen, mirror, lambda: files[-1].tell() / size)


def copy_workbook(path: Path, mirror: Mirror) -> None:
    """Each sheet of numbers is a signal."""
    sheets, causes = list(workbook_sheets(path)), []
    for name, rows in sheets:
        text = "\n".join("\t".join(" ".join(str(cell).split()) for cell in row) for row in rows)
        try:
            own_name = name if len(sheets) > 1 else "table"
            _copy_table(own_name, partial(io.StringIO, text), mirror, lambda: 0.5)
        except InputError as error:
            causes.append(tr("sheet “{name}”: {cause}", name=name, cause=error))
    if len(causes) == len(sheets):
        raise InputError(" ".join(causes) or tr("is empty."))
