"""Whose the samples in a table are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.labels import class_key
from faultlens.core.tables import TableSource
from faultlens.core.text import listed, tr
from faultlens.io.gas_headers import names_a_transformer, scale_of
from faultlens.io.tables.body import FIRST_CELL
from faultlens.io.tables.records import Records

_DITTO = frozenset(("同上", "〃", '"', "''", "”", "ditto", "-do-", "same"))
_COLON = re.compile("[:\uff1a]")
_SCATTER_FACTOR, _SCATTER_UL_PER_L = 1.5, 2  # between two tests of one oil
_RETEST_SHARE, _LONGER_THAN_A_SURVEY = 0.25, np.timedelta64(120, "D")


@dataclass(frozen=True)
class Owners:
    places: Integers  # for each row, in `names`
    names: Sequence[str]
    named_after: Literal["", "file", "row"] = ""


def _as_meant(records: Records, role: str, fills_blanks: bool) -> tuple[Integers, list[str]]:
    """A ditto mark means the cell above."""
    places, names = records.categories(role, class_key)
    repeats = [name.casefold() in _DITTO or (fills_blanks and not name) for name in names]
    is_own = ~np.array(repeats)[places] | (np.diff(records.sheet_of_row, prepend=-1) != 0)
    return places[np.maximum.accumulate(np.arange(len(places)) * is_own)], names


def _has_names(records: Records, source: TableSource) -> bool:
    """A column called "ID" may only count the rows, and one called "Unit" may say ppm."""
    cells = [cell for cell in records.categories("transformer")[1] if cell]
    if "transformer" in source.columns:
        return bool(cells)
    is_an_id = {title.casefold() for title in records.titles("transformer")} == {"id"}
    counts = is_an_id and cells == [str(n + 1) for n in range(len(records))]
    return not counts and not all(scale_of(cell) == 1 for cell in cells)


def _by_column(records: Records, is_sample: Flags) -> Owners:
    """Two substations may each have a "No. 1", and a bank has a tank for each phase.

    A substation is often written only beside its first row. A blank name may just be forgotten.
    """
    parts = [_as_meant(records, role, role == "site") for role in ("site", "transformer", "phase")]
    records.reject(
        is_sample & ~records.is_filled("transformer"),
        lambda _: tr("names no transformer. If cells were merged, fill the name into each row."),
    )
    combined = np.ravel_multi_index([p for p, _ in parts], [len(names) for _, names in parts])
    _, firsts, owners = np.unique(combined, return_index=True, return_inverse=True)
    pieces = ([names[place] for place in places[firsts].tolist()] for places, names in parts)
    return Owners(owners, [" ".join(" ".join(own).split()) for own in zip(*pieces, strict=True)])


def _name_in(titles: Sequence[Sequence[str]]) -> str:
    """Such as "Transformer: No. 1", in one cell or two."""
    for row in titles:
        parts = [part.strip() for cell in row for part in _COLON.split(cell, 1) if part.strip()]
        for title, name in pairwise(parts):
            if names_a_transformer(title):
                return name
    return ""


def _refuse_blocks(records: Records) -> None:
    places, cells = records.categories(FIRST_CELL)
    titles = [
        n
        for n, c in enumerate(cells)
        if _COLON.search(c) and names_a_transformer(_COLON.split(c)[0])
    ]
    if (rows := np.flatnonzero(np.isin(places, titles))).size:
        raise InputError(
            tr(
                "{place} begins another transformer. Give each a sheet of its own, or name them "
                "in a column.",
                place=records.place(int(rows[0])),
            )
        )


def _is_a_history(times: np.ndarray, gases: Floats) -> bool:
    """Or else a survey of many transformers, in which taking the latest would hide the others.

    A second result for one moment is a retest if it is like the first, or if such are rare.
    """
    rows = np.unique(np.column_stack([times.view(np.int64), np.nan_to_num(gases, nan=-1)]), axis=0)
    again = np.flatnonzero(np.diff(rows[:, 0]) == 0)
    low, high = np.sort([rows[again, 1:], rows[again + 1, 1:]], axis=0)
    are_alike = ((low < 0) | (high <= _SCATTER_FACTOR * low + _SCATTER_UL_PER_L)).all()
    moments = len(rows) - len(again)
    are_rare = len(again) <= _RETEST_SHARE * moments and np.ptp(times) >= _LONGER_THAN_A_SURVEY
    return bool((are_alike and len(again) <= moments) or are_rare)


def _by_guess(
    records: Records, source: TableSource, times: np.ndarray, gases: Floats, context: Context
) -> Owners:
    """A sheet of dated samples is usually one transformer's history."""
    stem, sheets = source.file.stem, [header.sheet.name for header in records.headers]
    dated = ~np.isnat(times)
    each = (dated & (records.sheet_of_row == n) for n in np.unique(records.sheet_of_row[dated]))
    if dated.any() and all(_is_a_history(times[own], gases[own]) for own in each):
        names = [f"{stem} {sheet}" for sheet in sheets] if len(sheets) > 1 else [stem]
        words = tr(
            "No column names the transformer, so the samples are taken as the history of {names}.",
            names=listed(f"“{name}”" for name in names[:5]),
        )
        if dated.sum() > 1:
            context.notice(f"{source.file}: {words}")
        return Owners(records.sheet_of_row, names, "file")
    if dated.any():
        words = tr("No column names the transformer, and dates repeat, so each row stands alone.")
        context.notice(f"{source.file}: {words}")
    names = [f"{stem}, {records.place(row)}" for row in range(len(records))]
    return Owners(np.arange(len(records)), names, "row")


def owners_in(
    records: Records,
    source: TableSource,
    name: str,
    times: np.ndarray,
    gases: Floats,
    is_sample: Flags,
    context: Context,
) -> Owners:
    """A `name` makes all of the samples one transformer's."""
    if not name and _has_names(records, source):
        return _by_column(records, is_sample)
    _refuse_blocks(records)
    if all(titled := [name or _name_in(header.above) for header in records.headers]):
        return (
            Owners(records.sheet_of_row, titled)
            if not name
            else Owners(0 * records.sheet_of_row, [name])
        )
    return _by_guess(records, source, times, gases, context)
