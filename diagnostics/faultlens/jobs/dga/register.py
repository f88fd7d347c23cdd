"""Adding samples to a workspace: from a table, typed in, or simulated; and undoing that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.tables import BadRow, TableSource
from faultlens.core.text import tr, tr_count
from faultlens.dga.assessment import assess
from faultlens.jobs.dga.diagnose import GasTable
from faultlens.jobs.dga.fleet import required_fleet
from faultlens.jobs.dga.models import model_in_use
from faultlens.reports.dga.portrait import Portrait, portrait_of
from faultlens.reports.dga.wording import import_words
from faultlens.simulation.transformers import simulated_laboratory_table
from faultlens.store.gas_limits import read_limits
from faultlens.store.workspace import gas_imports, gas_intake, journal, transformers


@dataclass(frozen=True)
class ImportSpec:
    workspace: Path
    table: GasTable
    who: str = ""
    simulated: bool = False
    with_removed: bool = False  # samples that were removed come back


@dataclass(frozen=True)
class Imported:
    added: int
    known: int  # that were there already
    removed: int  # earlier, which stay out
    transformer_ids: Sequence[int]
    bad_rows: Sequence[BadRow]

    @property
    def words(self) -> str:
        return import_words(self.added, self.known, self.removed, len(self.bad_rows))


def import_samples(spec: ImportSpec, context: Context) -> Imported:
    table, file = spec.table.read(context.part(0, 0.6)), spec.table.source.file
    samples = table.samples[table.is_good]
    if spec.simulated:
        marked = [replace(own, simulated=True) for own in samples.transformers]
        samples = replace(samples, transformers=marked)
    context.progress(0.6, tr("Keeping the samples"))
    with transformers.changing(spec.workspace, create=True) as workspace:
        if spec.simulated:  # another year's demo has other dates
            workspace.run("DELETE FROM transformers WHERE simulated")
        with naming(file), gas_imports.undoably(workspace, file.name):
            added, removed, ids = gas_intake.add_samples(workspace, samples, spec.with_removed)
        context.check()
        journal.note(workspace, spec.who, "gases_imported", None, f"{file.name}: {added:,}")
    return Imported(added, len(samples) - added - removed, removed, ids, table.bad_rows)


@dataclass(frozen=True)
class UndoSpec:
    workspace: Path
    who: str
    file: str = ""  # that the user was shown as the latest


def undo_import(spec: UndoSpec, context: Context) -> str:
    """The latest in the workspace. Returns what was done, in words."""
    with transformers.changing(spec.workspace) as workspace:
        if not (file := gas_imports.last_import(workspace)):
            raise InputError(
                tr(
                    "There is no import to undo. The latest {count} can be undone.",
                    count=gas_imports.MOST_UNDONE,
                )
            )
        if spec.file not in ("", file):
            raise InputError(
                tr("{file} has been imported since, so nothing was undone.", file=file)
            )
        count = gas_imports.undo_last(workspace)
        journal.note(workspace, spec.who, "gases_undone", None, f"{file}: {count:,}")
    return tr_count(
        "{file}: {count} sample was taken out again.",
        "{file}: {count} samples were taken out again.",
        count,
        file=file,
    )


def take_typed_sample(spec: ImportSpec, context: Context) -> Portrait:
    """It is kept, and seen with its transformer's history, if it is said whose it is."""
    samples = spec.table.read(context).samples
    if not spec.table.transformer.strip():
        model = model_in_use(spec.workspace)
        return portrait_of(assess(samples, model, read_limits()), 0)
    (own,) = import_samples(replace(spec, with_removed=True), context).transformer_ids
    fleet = required_fleet(spec.workspace, context)
    kept = fleet.assessment.samples
    is_it = np.isclose(kept.gases, samples.gases, 0, 1e-6, equal_nan=True).all(1)
    is_it &= kept.times.view(np.int64) == samples.times.view(np.int64)
    is_it &= kept.of_owners("id") == own
    return portrait_of(fleet.assessment, int(is_it.argmax()))


def demo_import(workspace: Path, who: str = "") -> ImportSpec:
    source = TableSource(Path(tr("Simulated fleet")), simulated_laboratory_table(date.today()))
    return ImportSpec(workspace, GasTable(source), who, simulated=True)
