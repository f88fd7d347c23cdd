"""Diagnosing a table of samples, with no workspace."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.output import check_output
from faultlens.core.tables import Preview, TableSource
from faultlens.core.text import tr
from faultlens.dga.assessment import Assessment, assess
from faultlens.io.gas_headers import sample_table
from faultlens.io.gas_tables import SampleTable, read_sample_table
from faultlens.io.tables.records import preview
from faultlens.jobs.dga.models import open_gas_model
from faultlens.reports.dga.sheets import Columns, write_diagnoses
from faultlens.store.gas_limits import read_limits


@dataclass(frozen=True)
class GasTable:
    source: TableSource
    transformer: str = ""  # makes all of its samples this one's
    blank_is_below_detection: bool = False

    @classmethod
    def typed(cls, cells: Mapping[str, str], transformer: str = "") -> "GasTable":
        """One sample, by its columns' headers."""
        rows = (
            "\t".join(" ".join(cell.replace('"', "").split()) for cell in own)
            for own in (cells, cells.values())
        )
        return cls(TableSource(Path(tr("Typed sample")), "\n".join(rows)), transformer)

    def read(self, context: Context) -> SampleTable:
        name = " ".join(self.transformer.split())
        return read_sample_table(self.source, name, self.blank_is_below_detection, context)


@dataclass(frozen=True)
class DiagnoseSpec:
    table: GasTable
    out: Path | None = None
    model: Path | None = None  # by default, the shipped one
    limits: Path | None = None


def preview_gases(source: TableSource, context: Context) -> Preview:
    return preview(source, sample_table(), context)


def assessed(spec: DiagnoseSpec, context: Context) -> tuple[SampleTable, Assessment]:
    """A row for each sample, in the table's order. One that cannot be used has no answers."""
    model, limits = open_gas_model(spec.model), read_limits(spec.limits)
    table = spec.table.read(context.part(0, 0.4))
    gases = np.where(table.is_good[:, None], table.samples.gases, np.nan)
    context.progress(0.4, tr("Diagnosing"))
    return table, assess(replace(table.samples, gases=gases), model, limits)


def outer_columns(table: SampleTable) -> tuple[Columns, Columns]:
    """Those before the diagnosis's own, and those after."""
    lines = table.samples.ids.tolist()
    return {"row": lines}, {"problem": [table.problems.get(row, "") for row in range(len(lines))]}


def diagnose(spec: DiagnoseSpec, context: Context) -> Assessment:
    if spec.out:
        check_output(spec.out, filter(None, (spec.table.source.file, spec.model, spec.limits)))
    table, found = assessed(spec, context)
    if spec.out:
        rows = range(len(table.is_good))
        write_diagnoses(found, rows, *outer_columns(table), spec.out, context.part(0.7, 1))
    return found
