"""A gas model's card, in words."""

from collections.abc import Sequence

import numpy as np

from faultlens.core.arrays import Integers
from faultlens.core.gas_card import GasCard, GasFigures
from faultlens.core.gases import CLASSES
from faultlens.core.text import listed, tr
from faultlens.reports.card_content import percent
from faultlens.reports.figures import Table


def confusion_table(title: str, counts: Integers, names: Sequence[str]) -> Table:
    """From true classes x answers. A class without cases has no row."""
    signs = 2 * np.eye(len(names)) - 1
    shown = np.flatnonzero(counts.sum(1)).tolist()
    rows = [[names[at], *(f"{count:,}" if count else "" for count in counts[at])] for at in shown]
    shades = [[0, *(signs[at] * counts[at] / counts[at].sum()).tolist()] for at in shown]
    return Table(title, [tr("True class"), *names], rows, shades)


def _counts(card: GasCard) -> str:
    each = (f"{name} {count:,}" for name, count in zip(CLASSES, card.counts, strict=True) if count)
    return f"{sum(card.counts):,} ({listed(each)})"


def _about(card: GasCard) -> Table:
    rows = [(tr("Cases"), _counts(card)), (tr("Cases by"), card.credit)]
    if base := card.base:
        rows += [
            (tr("Adapted from"), base.name),
            (tr("Its cases"), _counts(base)),
            (tr("Its cases by"), base.credit),
        ]
    rows += [(tr("Seed"), str(card.seed)), (tr("Trained with"), f"FaultLens {card.trained_with}")]
    return Table(tr("Gas model"), [tr("Name"), card.name], [row for row in rows if row[1]])


def _worded(figures: GasFigures) -> dict[str, str]:
    return {
        tr("Diagnosed rightly"): percent(figures.accuracy),
        tr("Faults called normal"): percent(figures.faults_called_normal),
        tr("True class not ruled out (aim: 90%)"): percent(figures.coverage),
        tr("Classes not ruled out, on average"): f"{figures.mean_set_size:.2f}",
        tr("Confidence is off, on average, by"): percent(figures.calibration_error),
        tr("Flagged as unfamiliar"): percent(figures.unfamiliar),
    }


def card_tables(card: GasCard) -> list[Table]:
    header, columns = [tr("Figure"), tr("This model")], [_worded(card.figures)]
    if card.base_figures:
        header.append(tr("Before adapting"))
        columns.append(_worded(card.base_figures))
    rows = [[name, *(own[name] for own in columns)] for name in columns[0] if columns[0][name]]
    return [
        _about(card),
        Table(tr("On its cases, each held out in turn (five folds)"), header, rows),
        confusion_table(
            tr("What each class was called"), np.array(card.figures.confusion), CLASSES
        ),
    ]
