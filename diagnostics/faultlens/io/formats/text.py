"""Samples in CSV, text and spreadsheets."""

import gzip
import io
import unicodedata
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, cast

import numpy as np
import pandas as pd

from faultlens.core.arrays import Floats
from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_TEXT_VALUES
from faultlens.core.text import tr
from faultlens.io.formats.columns import find_roles, name_and_unit, places_of
from faultlens.io.formats.dialect import Dialect, find_dialect, is_missing
from faultlens.io.formats.mirror import BLOCK_VALUES, Mirror
from faultlens.io.tables.binary import workbook_sheets
from faultlens.io.tables.sheets import encoding_of

_MOST_BLANK_LINES, _MOST_FOOTER_LINES = 5, 10
_HEAD_BYTES, _HEAD_LINES = 2**20, 1000


def _as_numbers(cells: "pd.Series[str]", dialect: Dialect, column: int) -> Floats:
    """The slow way, for a column with text in it."""
    texts = cells.fillna("").astype(str).map(lambda c: unicodedata.normalize("NFKC", c).strip())
    plain = texts.str.replace("−", "-").str.replace(dialect.decimal_mark, ".")
    values = pd.to_numeric(plain, errors="coerce").to_numpy(np.float64)
    name = dialect.name(column)
    if column in dialect.sparse and np.isnan(values).all():  # it is for comments
        return values
    for row, text in texts[np.isnan(values)].items():
        if not (is_missing(text) or name.startswith(text)):
            line = dialect.first_line + int(str(row)) + 1
            raise InputError(tr("line {line}: “{cell}” is not a number.", line=line, cell=text))
    return values


def _read_rows(
    text: IO[str], dialect: Dialect, on_block: Callable[[], None]
) -> tuple[Floats, "pd.Series[str] | None"]:
    """Columns x rows of the numbers, and any column of dates."""
    wanted = sorted({*dialect.numbers, dialect.clock or 0})
    for _ in range(dialect.first_line):
        text.readline()
    blocks = pd.read_csv(
        text,
        sep=dialect.separator,
        decimal=dialect.decimal_mark,
        header=None,
        names=range(wanted[-1] + 1),
        usecols=wanted,
        index_col=False,
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
        chunksize=max(1, BLOCK_VALUES // len(wanted)),
    )
    numbers, clocks, total = [], [], 0
    for block in blocks:
        total += block.size
        if total > MAX_TEXT_VALUES:
            raise InputError(tr("holds more than {limit:,} values.", limit=MAX_TEXT_VALUES))
        values = np.array(
            [
                block[n].to_numpy(np.float64)
                if block[n].dtype.kind in "iuf"
                else _as_numbers(block[n], dialect, n)
                for n in dialect.numbers
            ]
        )
        numbers.append(values)
        clocks += [] if dialect.clock is None else [block[dialect.clock]]
        on_block()
    return np.concatenate(numbers, axis=1), pd.concat(clocks) if clocks else None


def _seconds_of(clock: "pd.Series[str]") -> Floats:
    """Only the time of day counts, so the order of day and month does not matter."""
    parts = clock.astype(str).str.extract(r"(\d+):(\d\d):(\d\d(?:[.,]\d+)?)")
    numbers = parts.replace(",", ".", regex=True).to_numpy(np.float64)
    seconds = numbers @ np.array([3600, 60, 1])
    known = np.isfinite(seconds)
    seconds[known] = np.unwrap(seconds[known], period=12 * 3600)
    return np.asarray(seconds)


def _blank_lines(reopen: Callable[[], IO[str]], dialect: Dialect, rows: Floats) -> np.ndarray:
    """Of the rows without a number, those that are empty. One that says NaN is a lost sample."""
    blank = np.asarray(np.isnan(rows).all(0))
    if blank.any():
        with reopen() as text:
            for number, line in enumerate(text, -dialect.first_line):
                if 0 <= number < len(blank) and blank[number]:
                    is_header = any(dialect.names) and dialect.names[-1].split(" (")[0] in line
                    blank[number] = is_header or not line.strip(" \t\r\n,;|")
        # pandas writes a lost sample as an empty row, but nobody leaves so many by hand.
        runs = np.flatnonzero(np.diff(blank, prepend=False, append=False)).reshape(-1, 2)
        for first, last in runs[np.diff(runs)[:, 0] > _MOST_BLANK_LINES].tolist():
            blank[first:last] = False
    return blank


def _copy_table(
    name: str, reopen: Callable[[], IO[str]], mirror: Mirror, share: Callable[[], float]
) -> None:
    with reopen() as text:
        head = text.read(_HEAD_BYTES)
        lines = head.split("\n")[: -1 if text.read(1) else None][:_HEAD_LINES]
    if "\0" in head.rstrip("\0"):
        raise InputError(tr("is not in a format that FaultLens reads."))
    dialect = find_dialect(lines)
    with reopen() as text, warnings.catch_warnings(action="ignore"):
        rows, clock = _read_rows(text, dialect, lambda: mirror.progress(share()))
    kept = ~_blank_lines(reopen, dialect, rows)
    there = ~np.isnan(rows)
    kept[np.flatnonzero(there.any(0))[-1] + 1 :] = False  # words beneath the table
    last = np.flatnonzero(kept)[-_MOST_FOOTER_LINES - 1 :]
    kept[last[there[0, last[0]] & ~np.logical_or.accumulate(there[0, last][::-1])[::-1]]] = (
        False  # "Max"
    )
    used = np.flatnonzero(there.any(1))
    rows, names = rows[np.ix_(used, kept)], [dialect.name(dialect.numbers[n]) for n in used]
    roles = find_roles(names, list(rows))
    if roles.clocks_differ:
        raise InputError(tr("its columns of times differ. Save each rate as a table of its own."))
    if clock is not None and roles.times is None:
        roles.times, roles.time_unit = _seconds_of(clock[kept]), 1.0
        roles.time_name = dialect.name(dialect.clock or 0) or tr("the column of times")
        roles.start_time = str(clock[kept].iloc[0]).strip()
    values, ticks = rows[roles.channels], None
    if (times := roles.times) is not None and np.isfinite(times).any():
        timed = np.flatnonzero(np.isfinite(times))
        order = slice(None, None, -1 if times[timed[-1]] < times[timed[0]] else 1)
        end = timed[-1] + 1  # a row of totals has no time
        places, ticks = places_of(times[:end][order])
        values = np.full((len(values), places[-1] + 1), np.nan, np.float32)
        with np.errstate(over="ignore"):
            values[:, places] = rows[roles.channels, :end][:, order]
    titles = [name_and_unit(names[n]) for n in roles.channels]
    mirror.signal(
        name,
        values.shape,
        lambda first, last: values[:, first:last],
        roles.rates(ticks),
        {
            **dict(dialect.remarks),
            "channel_names": [title for title, _ in titles],
            "unit": [unit for _, unit in titles],
            "rpm": None if roles.speed is None else float(np.nanmedian(rows[roles.speed])),
            "start_time": roles.start_time,
        },
    )


def copy_text(path: Path, mirror: Mirror, is_packed: bool) -> None:
    with ExitStack() as stack:
        files: list[IO[bytes]] = []

        def from_the_start() -> IO[bytes]:
            files.append(stack.enter_context(path.open("rb")))
            return cast(IO[bytes], gzip.open(files[-1])) if is_packed else files[-1]

        def reopen() -> IO[str]:
            return io.TextIOWrapper(from_the_start(), encoding, errors="replace")

        encoding, size = encoding_of(from_the_start().read(_HEAD_BYTES // 16)), path.stat().st_size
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
        raise InputError(" ".join(causes))
