"""Testing a model, or a method, on labelled data."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from faultlens.api.inputs import File, Labels, labels_of
from faultlens.api.results import Findings, table_of_rows
from faultlens.api.running import job_context
from faultlens.core.recipe import Recipe

if TYPE_CHECKING:
    from pandas import DataFrame

    from faultlens.core.rejection import Trial


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Findings):
    """`table` is at the model's own threshold, and `curves` at every threshold."""

    curves: "DataFrame"


def _evaluation(trials: Sequence["Trial"]) -> Evaluation:
    from faultlens.reports import trial_tables as tables
    from faultlens.reports.wording import trial_summary

    return Evaluation(
        "\n\n".join(map(trial_summary, trials)),
        table_of_rows(tables.RESULT_COLUMNS, tables.result_rows(trials)),
        table_of_rows(tables.CURVE_COLUMNS, tables.curve_rows(trials)),
    )


def evaluate(labels: Labels, model: File) -> Evaluation:
    """Test a model. Any class that it lacks counts as an unknown one."""
    from faultlens.jobs.evaluate import TrialSpec, run_trial

    return _evaluation([run_trial(TrialSpec(labels_of(labels), Path(model)), job_context())])


def rounds(
    labels: Labels, recipe: Recipe | None = None, *, order: Sequence[str] = (), count: int = 6
) -> Evaluation:
    """Learn one more class in each round, with the rest unknown."""
    from faultlens.jobs.evaluate import RoundsSpec, run_rounds

    spec = RoundsSpec(labels_of(labels), recipe or Recipe(), tuple(order), count)
    return _evaluation(run_rounds(spec, job_context()))


def report_card(
    labels: Labels, model: File, out: File, *, leave_out: bool | None = None, turns: int = 20
) -> str:
    """Write card.html and card.json into the folder `out`. Returns the card in words."""
    from faultlens.jobs.card import CardSpec, make_card
    from faultlens.reports.card_content import card_text

    spec = CardSpec(labels_of(labels), Path(model), leave_out, turns, Path(out))
    return card_text(make_card(spec, job_context()))


def compare(
    labels: Labels,
    recipe: Recipe | None = None,
    *,
    methods: Sequence[str] = ("signature", "vae", "ensemble"),
    turns: int = 3,
) -> Findings:
    """Put methods side by side, leaving out up to `turns` classes and as many conditions."""
    from faultlens.jobs import compare as job
    from faultlens.reports import comparison_table as tables

    spec = job.CompareSpec(labels_of(labels), recipe or Recipe(), tuple(methods), turns)
    found = job.compare(spec, job_context())
    text = "\n".join([tables.comparison_table(found).as_text(), *tables.comparison_notes(found)])
    return Findings(text, table_of_rows(tables.COLUMNS, tables.comparison_rows(found)))
