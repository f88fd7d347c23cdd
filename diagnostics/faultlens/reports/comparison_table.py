"""The methods side by side."""

from collections.abc import Iterator
from pathlib import Path

from faultlens.core.card import Comparison, Study
from faultlens.core.text import listed, tr
from faultlens.reports.card_content import decimal, mean_of, percent
from faultlens.reports.figures import Table
from faultlens.reports.table_file import write_table
from faultlens.reports.wording import method_name

COLUMNS = (
    *("method", "preset", "kind", "left_out", "known_windows", "named_rightly", "false_unknown"),
    *("unknown_windows", "caught", "roc_area", "disagreement_known", "disagreement_unknown"),
    *("training_s", "windows_per_s", "simulated"),
)


def _figures(study: Study) -> dict[str, str]:
    whole, classes, conditions = study.nothing_left_out, study.by_class, study.by_condition
    return {
        tr("Nothing left out: named rightly"): percent(whole.named_rightly if whole else None),
        tr("Nothing left out: false unknowns"): percent(whole.false_unknown if whole else None),
        tr("A class left out: caught as unknown"): percent(mean_of(t.caught for t in classes)),
        tr("A class left out: the others named rightly"): percent(
            mean_of(t.named_rightly for t in classes)
        ),
        tr("A class left out: ROC area"): decimal(mean_of(t.roc.area for t in classes if t.roc)),
        tr("A condition left out: named rightly"): percent(
            mean_of(t.named_rightly for t in conditions)
        ),
        tr("A condition left out: false unknowns"): percent(
            mean_of(t.false_unknown for t in conditions)
        ),
        tr("Training (s)"): f"{study.training_s:.1f}" if study.training_s else "",
        tr("Windows judged a second"): f"{study.windows_per_s:,.0f}" if study.windows_per_s else "",
    }


def comparison_table(comparison: Comparison) -> Table:
    columns = [_figures(study) for study in comparison.studies]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    header = ["", *(method_name(study.method) for study in comparison.studies)]
    title = tr("The methods on {data}", data=comparison.data)
    title += f" ({tr('simulated data')})" * comparison.simulated
    return Table(title, header, [row for row in rows if any(row[1:])])


def comparison_notes(comparison: Comparison) -> list[str]:
    studies, recipe = comparison.studies, comparison.recipe
    classes = dict.fromkeys(turn.left_out for each in studies for turn in each.by_class)
    conditions = dict.fromkeys(turn.left_out for each in studies for turn in each.by_condition)
    return [
        tr(
            "A quarter of each class is set aside to test on, except where a condition is left out."
        ),
        tr(
            "Networks: {preset}, {steps} steps, seed {seed}. False unknowns allowed: {rate:.3g}%.",
            preset=recipe.preset,
            steps=recipe.steps or tr("the usual"),
            seed=recipe.seed,
            rate=100 * recipe.false_unknown_rate,
        ),
        tr("Classes left out in turn: {names}", names=listed(classes) or tr("none")),
        tr("Conditions left out in turn: {names}", names=listed(conditions) or tr("none")),
        *(f"{method_name(each.method)}: {cause}" for each in studies for cause in each.skipped),
    ]


def comparison_rows(comparison: Comparison) -> Iterator[list[object]]:
    for study in comparison.studies:
        whole = [study.nothing_left_out] if study.nothing_left_out else []
        kinds = {"nothing": whole, "class": study.by_class, "condition": study.by_condition}
        for kind, turn in ((kind, turn) for kind, turns in kinds.items() for turn in turns):
            cells = (
                study.method,
                None if study.method == "signature" else comparison.recipe.preset,
                kind,
                "" if kind == "nothing" else turn.left_out,
                turn.known_windows,
                turn.named_rightly,
                turn.false_unknown,
                turn.unknown_windows,
                turn.caught,
                turn.roc and turn.roc.area,
                turn.disagreement and turn.disagreement.known,
                turn.disagreement and turn.disagreement.unknown,
                study.training_s,
                study.windows_per_s,
                int(comparison.simulated),
            )
            yield [round(cell, 4) if isinstance(cell, float) else cell for cell in cells]


def write_comparison(comparison: Comparison, path: Path) -> None:
    write_table(path, COLUMNS, comparison_rows(comparison))
