"""The three ways to give labelled data: a table, a folder of classes, or a labelled stack."""

import re
from dataclasses import replace
from pathlib import Path

from faultlens.core.errors import InputError, naming
from faultlens.core.examples import Labelled
from faultlens.core.output import is_hdf5
from faultlens.core.recording import Source, parse_layout
from faultlens.core.text import tr
from faultlens.io.archives import SUFFIXES, TEXT_SUFFIXES
from faultlens.io.tables import Row, read_table

TABLE_IN_A_FOLDER = "labels.csv"
_SPAN_WORDS = {"start_s": ("start", "begin", "from"), "stop_s": ("stop", "end", "to", "duration")}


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
        labelled = []
        for row in read_table(path, ("file", "label")):
            with naming(tr("line {line}", line=row.line)):
                labelled.append(_from_row(row, path.parent, given))
        if not labelled:
            raise InputError(tr("has a header but no rows."))
        return labelled


def _refuse_other_span_columns(row: Row) -> None:
    """Ignoring one would learn the whole file in place of the span that was meant."""
    for column in row.cells:
        for proper, words in _SPAN_WORDS.items():
            if column.split("_")[0] in words and proper not in row.cells:
                raise InputError(
                    tr(
                        "the column “{column}” looks like part of a span. Give spans as start_s "
                        "and stop_s, in seconds, or rename the column.",
                        column=column,
                    )
                )


def _from_row(row: Row, folder: Path, given: Source) -> Labelled:
    _refuse_other_span_columns(row)
    cells = row.cells
    for column in ("file", "label"):
        if column not in cells:
            raise InputError(tr("the {column} cell is empty.", column=column))
    file = folder / cells["file"].replace("\\", "/")
    if not file.exists():
        raise InputError(tr("there is no file {file}.", file=file))
    channel, rate = row.number("channel"), row.number("sample_rate_hz", "hz")
    if channel is not None and not channel.is_integer():
        raise InputError(tr("channel is “{cell}”, not a whole number.", cell=cells["channel"]))
    source = Source(
        file,
        cells.get("signal", given.signal),
        given.channel if channel is None else int(channel),
        given.sample_rate_hz if rate is None else rate,
        cells.get("unit", given.unit),
        parse_layout(cells["layout"]) if "layout" in cells else given.layout,
        row.number("rpm", "rpm") if re.search(r"\d", cells.get("rpm", "")) else given.rpm,
        row.number("sensitivity_mv") or given.sensitivity_mv,
    )
    condition = cells.get("condition", "")
    return Labelled(
        source, cells["label"], condition, row.number("start_s", "s"), row.number("stop_s", "s")
    )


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
