"""Mark spans of recordings with a class."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.labels import Labelled
from faultlens.reports.table_file import write_table
from faultlens.store.marks import change_marks, read_marks

_COLUMNS = "file label signal channel start_s stop_s sample_rate_hz unit layout rpm sensitivity_mv"


@dataclass(frozen=True)
class EditMarksSpec:
    add: tuple[Labelled, ...] = ()
    remove: tuple[Labelled, ...] = ()


@dataclass(frozen=True)
class ExportMarksSpec:
    marks: tuple[Labelled, ...]
    out: Path


def edit_marks(spec: EditMarksSpec, context: Context) -> list[Labelled]:
    """Returns all marks. Marking the same span again replaces its class."""
    if not (spec.add or spec.remove):
        return read_marks()
    gone = {mark.place for mark in spec.add + spec.remove}
    return change_marks(lambda marks: [m for m in marks if m.place not in gone] + [*spec.add])


def _rows(spec: ExportMarksSpec) -> Iterator[tuple[object, ...]]:
    folder = spec.out.absolute().parent
    for mark in spec.marks:
        source = mark.source
        on_this_drive = source.file.drive == folder.drive
        file = os.path.relpath(source.file.resolve(), folder.resolve()) if on_this_drive else None
        yield (
            Path(file or source.file).as_posix(),
            mark.label,
            source.signal,
            source.channel,
            mark.start_s,
            mark.stop_s,
            source.sample_rate_hz,
            source.unit,
            source.layout and ",".join(source.layout),
            source.rpm,
            source.sensitivity_mv,
        )


def export_marks(spec: ExportMarksSpec, context: Context) -> Path:
    """As a labels table, which `faultlens train` reads."""
    write_table(spec.out, _COLUMNS.split(), _rows(spec))
    return spec.out
