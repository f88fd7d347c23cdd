"""Adding samples to a workspace: from a table, typed in, or simulated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import naming
from faultlens.core.tables import BadRow, TableSource
from faultlens.core.text import tr
from faultlens.dga.assessment import assess
from faultlens.jobs.dga.diagnose import GasTable
from faultlens.jobs.dga.fleet import required_fleet
from faultlens.jobs.dga.models import model_in_use
from faultlens.reports.dga.portrait import Portrait, portrait_of
from faultlens.reports.dga.wording import import_words
from faultlens.simulation.transformers import simulated_laboratory_table
from faultlens.store.gas_limits import read_limits
from faultlens.store.workspace import journal, transformers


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
    table = spec.table.read(context.part(0, 0.6))
    samples = table.samples[table.is_good]
    if spec.simulated:
        marked = [replace(own, simulated=True) for own in samples.transformers]
        samples = replace(samples, transformers=marked)
    context.progress(0.6, tr("Keeping the samples"))
    with transformers.changing(spec.workspace, create=True) as workspace:
        with naming(spec.table.source.file):
            added, removed, ids = transformers.add_samples(workspace, samples, spec.with_removed)
        context.check()
        detail = f"{spec.table.source.file.name}: {added:,}"
        journal.note(workspace, spec.who, "gases_imported", None, detail)
    return Imported(added, len(samples) - added - removed, removed, ids, table.bad_rows)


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
    return ImportSpec(workspace, GasTable(source), who, simulated=True, with_removed=True)
