"""Transformers, from their dissolved gases."""

from pathlib import Path
from typing import TYPE_CHECKING

from faultlens.api.inputs import File, Table, indexed_as, path_or_none, table_of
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
    """A row for each sample, with every method's answer. `transformer` makes them all one's.

    The rows of a DataFrame keep their index.
    """
    from faultlens.jobs.dga.diagnose import DiagnoseSpec, GasTable, assessed, outer_columns
    from faultlens.reports.dga.sheets import diagnosis_columns

    given = GasTable(table_of(samples), transformer, blank_is_below_detection)
    spec = DiagnoseSpec(given, None, path_or_none(model), path_or_none(limits))
    table, found = assessed(spec, job_context())
    before, after = outer_columns(table)
    rows = table_of_columns({**before, **diagnosis_columns(found), **after})
    return indexed_as(given.source, rows, table.samples.ids)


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
