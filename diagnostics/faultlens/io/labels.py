"""The three ways to give labelled data: a table, a folder of classes, or a labelled stack."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.labels import Labelled
from faultlens.core.output import is_hdf5
from faultlens.core.recording import Source, parse_layout
from faultlens.core.tables import Role, TableKind, TableSource
from faultlens.core.text import tr
from faultlens.io.archives import SUFFIXES, TEXT_SUFFIXES
from faultlens.io.tables.names import words_in
from faultlens.io.tables.records import Records, read_table

TABLE_IN_A_FOLDER = "labels.csv"
_SPAN_WORDS = {"start_s": ("start", "begin", "from"), "stop_s": ("stop", "end", "to", "duration")}
_TEXTS = "condition", "signal", "unit", "layout"
_UNITS = {"channel": "", "sample_rate_hz": "hz", "rpm": "rpm", "sensitivity_mv": "mv"}
_UNITS |= {"start_s": "s", "stop_s": "s"}
LABELS = TableKind(
    [
        *(Role(key, key, required=True) for key in ("file", "label")),
        *(Role(key, key) for key in _TEXTS),
        *(Role(key, key, is_number=True, fillers=unit.split()) for key, unit in _UNITS.items()),
    ],
    can_be_mapped=False,
)


def read_labels(given: Source) -> list[Labelled]:
    """`given` names the labels, and supplies whatever they leave unsaid about each signal."""
    path = given.file
    if (path / TABLE_IN_A_FOLDER).is_file():
        path /= TABLE_IN_A_FOLDER
    with naming(path):
        if path.is_dir():
            return _from_folder(given)
        if path.suffix.casefold() in SUFFIXES or is_hdf5(path):
            return [Labelled(given, None)]
        return read_label_table(TableSource(path), given)


def read_label_table(table: TableSource, given: Source) -> list[Labelled]:
    return _from_table(read_table(table, LABELS, Context()), table.file.parent, given)


def _refuse_other_span_columns(records: Records) -> None:
    """Ignoring one would learn the whole file in place of the span that was meant."""
    filled = (
        cell
        for header in records.headers
        for number, cell in enumerate(header.cells)
        if any(header.first_cells(number)) or len(records) > len(header.first_rows)
    )
    for column in filter(words_in, filled):
        for proper, words in _SPAN_WORDS.items():
            if words_in(column)[0] in words and not records.has(proper):
                raise InputError(
                    tr(
                        "the column “{column}” looks like part of a span. Give spans as start_s "
                        "and stop_s, in seconds, or rename the column.",
                        column=column,
                    )
                )


def _numbers(records: Records, key: str) -> list[float | None]:
    def meaning(cell: str) -> str:
        is_in_words = key == "rpm" and not re.search(r"\d", cell)  # such as "varying"
        return "" if is_in_words else cell.removesuffix(_UNITS[key])

    values = records.numbers(key, meaning)
    if key != "rpm":  # here a cell that says NaN is a mistake
        records.reject(
            records.is_filled(key) & np.isnan(values),
            lambda row: tr(
                "{name} is “{typed}”, not a number.", name=key, typed=records.cell(key, row)
            ),
        )
    return [None if math.isnan(value) else value for value in values.tolist()]


def _from_table(records: Records, folder: Path, given: Source) -> list[Labelled]:
    _refuse_other_span_columns(records)
    records.require("file")
    records.require("label")
    columns = {key: records.texts(key).tolist() for key in ("file", "label", *_TEXTS)}
    columns |= {key: _numbers(records, key) for key in _UNITS}
    if bad := records.bad_rows:  # a model must not be learnt from a part of what was meant
        raise InputError(f"{bad[0].place}: {bad[0].cause}")
    labelled = []
    for row in range(len(records)):
        with naming(records.place(row)):
            cells = {key: own[row] for key, own in columns.items() if own[row] not in ("", None)}
            labelled.append(_from_row(cells, folder, given))
    return labelled


def _from_row(cells: Mapping[str, Any], folder: Path, given: Source) -> Labelled:
    file = folder / cells["file"].replace("\\", "/")
    if not file.exists():
        raise InputError(tr("there is no file {file}.", file=file))
    if (channel := cells.get("channel")) is not None and not channel.is_integer():
        raise InputError(tr("channel is “{cell}”, not a whole number.", cell=channel))
    source = Source(
        file,
        cells.get("signal", given.signal),
        given.channel if channel is None else int(channel),
        cells.get("sample_rate_hz", given.sample_rate_hz),
        cells.get("unit", given.unit),
        parse_layout(cells["layout"]) if "layout" in cells else given.layout,
        cells.get("rpm", given.rpm),
        cells.get("sensitivity_mv") or given.sensitivity_mv,
    )
    condition = cells.get("condition", "")
    return Labelled(source, cells["label"], condition, cells.get("start_s"), cells.get("stop_s"))


def _from_folder(given: Source) -> list[Labelled]:
    labelled = []
    for folder in sorted(given.file.glob("[!.]*/")):
        files = sorted(file for file in folder.rglob("[!.]*") if file.is_file())
        archives = [file for file in files if file.suffix.casefold() in SUFFIXES or is_hdf5(file)]
        archives = archives or [file for file in files if file.suffix.casefold() in TEXT_SUFFIXES]
        if files and not archives:
            raise InputError(
                tr("the subfolder “{name}” holds no recording to learn from.", name=folder.name)
            )
        labelled += [Labelled(replace(given, file=file), folder.name) for file in archives]
    if not labelled:
        raise InputError(tr("has no labels.csv, and no subfolder of recordings for each class."))
    return labelled
