"""Transformers, from their dissolved gases."""

from pathlib import Path
from typing import TYPE_CHECKING

from faultlens.api.inputs import File, Table, path_or_none, table_of
from faultlens.api.results import table_of_columns
from faultlens.api.running import job_context

if TYPE_CHECKING:
    from pandas import DataFrame


def diagnose_gases(
    samples: Table,
    *,
    transformer: str = "",
    blank_is_below_detection: bool = False,
    model: File | None = None,
    limits: File | None = None,
) -> "DataFrame":
    """A row for each sample, with every method's answer. `transformer` makes them all one's."""
    from faultlens.jobs.dga.diagnose import DiagnoseSpec, GasTable, diagnose
    from faultlens.reports.dga.sheets import diagnosis_columns

    table = GasTable(table_of(samples), transformer, blank_is_below_detection)
    spec = DiagnoseSpec(table, None, path_or_none(model), path_or_none(limits))
    found = diagnose(spec, job_context())
    return table_of_columns({"row": found.samples.ids, **diagnosis_columns(found)})


def train_gas_model(
    *cases: File, out: File, credit: str = "", seed: int = 0, from_scratch: bool = False
) -> str:
    """Adapt the shipped model to cases whose faults are known. Returns its card in words."""
    from faultlens.jobs.dga import train as job
    from faultlens.jobs.dga.cases import CasesSpec
    from faultlens.reports.dga.card import card_tables

    files = CasesSpec(tuple(map(Path, cases)))
    spec = job.GasTrainSpec(files, Path(out), "", credit, seed, from_scratch)
    card = job.train_gas_model(spec, job_context())
    return "\n\n".join(own.as_text() for own in card_tables(card))
