"""Learn a gas model, and measure it for its card."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial

import numpy as np

from faultlens import __version__
from faultlens.core.arrays import Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.gas_card import GasCard, GasFigures
from faultlens.core.gases import CLASSES, Cases, Opinions
from faultlens.core.metrics import confidence_gap
from faultlens.core.text import tr
from faultlens.dga.learnt.evidence import NORMAL
from faultlens.dga.learnt.fitting import adapt, fit_afresh, held_out
from faultlens.dga.learnt.folds import dealt, families
from faultlens.dga.learnt.judges import Judge
from faultlens.dga.model import GasModel, joined, opinions_of

FEWEST_CASES = 10
Fit = Callable[[Cases, Integers, int, Context], Judge]


def cross_validated(
    fit: Fit, cases: Cases, folds: Integers, seed: int, context: Context
) -> Opinions:
    """Each case as judged by a model that was fitted, and its settings chosen, on other folds."""
    groups = families(cases.gases)
    opinions = joined(
        [
            opinions_of(fit(cases[~held], groups[~held], seed, step), cases.gases[held])
            for held, step in held_out(folds, context)
        ]
    )
    places = np.argsort(np.argsort(folds, kind="stable"))
    return Opinions(*(getattr(opinions, field.name)[places] for field in fields(opinions)))


def confusion_of(labels: Integers, answers: Integers) -> Integers:
    count = len(CLASSES)
    return np.bincount(labels * count + answers, minlength=count**2).reshape(count, count)


def figures_of(opinions: Opinions, labels: Integers) -> GasFigures:
    confusion = confusion_of(labels, opinions.diagnoses)
    of_faults, probabilities = opinions.diagnoses[labels != NORMAL], opinions.probabilities
    return GasFigures(
        accuracy=np.mean(opinions.diagnoses == labels),
        faults_called_normal=np.mean(of_faults == NORMAL) if len(of_faults) else None,
        calibration_error=confidence_gap(probabilities.max(1), probabilities.argmax(1) == labels),
        coverage=opinions.plausible[np.arange(len(labels)), labels].mean(),
        mean_set_size=opinions.plausible.sum(1).mean(),
        unfamiliar=opinions.is_unfamiliar.mean(),
        confusion=tuple(map(tuple, confusion.tolist())),
    )


def _checked_families(cases: Cases, base: GasModel | None) -> Integers:
    groups = families(cases.gases)
    if (count := len(np.unique(groups))) < FEWEST_CASES:
        raise InputError(
            tr(
                "training needs {fewest} cases that differ by more than 10%, and has {count}.",
                fewest=FEWEST_CASES,
                count=count,
            )
        )
    if base is None and len(np.unique(cases.labels)) < 2:
        raise InputError(
            tr("holds one class only. Add another, or adapt the shipped model instead.")
        )
    return groups


def learn(
    cases: Cases, base: GasModel | None, name: str, credit: str, seed: int, context: Context
) -> GasModel:
    """Adapt `base` to the cases or, without one, learn from them alone."""
    groups = _checked_families(cases, base)
    fit: Fit = partial(adapt, base.learnt) if base else fit_afresh
    folds = dealt(cases.labels, groups, seed)
    opinions = cross_validated(fit, cases, folds, seed, context.part(0, 0.8))
    card = GasCard(
        name=name,
        credit=credit,
        counts=tuple(np.bincount(cases.labels, minlength=len(CLASSES)).tolist()),
        seed=seed,
        trained_with=__version__,
        figures=figures_of(opinions, cases.labels),
        base=base.card if base else None,
        base_figures=figures_of(base.judge(cases.gases), cases.labels) if base else None,
    )
    return GasModel(card, fit(cases, groups, seed, context.part(0.8, 1)))
