"""The paper's own setting: a row per charger with a label, tested on fifths held out in turn."""

import numpy as np

from faultlens.chargers.dbm import DbmWithTrees
from faultlens.chargers.hazard import RegressionWithTrees
from faultlens.chargers.indices import Indices
from faultlens.chargers.inputs import Column, Inputs, Learnt, Outcomes
from faultlens.chargers.logistic import probability
from faultlens.chargers.outlooks import ranked
from faultlens.chargers.reasons import reasons
from faultlens.chargers.scores import Truth, caught_by_chance, scores
from faultlens.chargers.trees import CalibratedTrees
from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.fleet import LEVEL_MARK, Method, ReadyTable
from faultlens.core.forecasts import Backtest, Forecast
from faultlens.core.labels import class_key
from faultlens.core.text import tr

_FOLDS = 5
_UNLABELLED = -1


def _folds(charger: Integers, failed: Floats) -> Integers:
    """A charger's rows stay together, and those that failed are spread evenly."""
    ever = np.bincount(charger, failed == 1) > 0
    order = np.lexsort((np.random.default_rng(0).random(len(ever)), ever))
    fold_of = np.empty(len(ever), int)
    fold_of[order] = np.arange(len(ever)) % _FOLDS
    return np.where(np.isnan(failed), _UNLABELLED, fold_of[charger])


def _learn(method: Method, inputs: Inputs, outcomes: Outcomes, folds: Integers) -> Learnt:
    if method == "hazard":
        return RegressionWithTrees(inputs, outcomes)
    kind = DbmWithTrees if method == "dbm" else CalibratedTrees
    return kind(inputs, outcomes, folds == folds.max())


def assess(
    table: ReadyTable, methods: tuple[Method, ...], context: Context
) -> tuple[Forecast, Backtest]:
    """No labelled row is judged by a model that saw its charger's label."""
    if min((table.failed == 1).sum(), (table.failed == 0).sum()) < _FOLDS:
        raise InputError(
            tr("needs at least {count} rows that failed and {count} that did not.", count=_FOLDS)
        )
    charger = np.unique([class_key(name) for name in table.chargers], return_inverse=True)[1]
    folds, failed, count = _folds(charger, table.failed), table.failed == 1, len(charger)
    inputs = Inputs(tuple(Column("column", name) for name in table.columns), table.values)
    factors = Inputs.of(
        [(Column(f), own) for f, own in zip(table.factors, table.values.T, strict=True) if f], count
    )
    risks = {method: np.empty(count) for method in methods}
    contributions, indices = np.empty(table.values.shape), np.empty((count, 3))
    for step, fold in enumerate(turns := np.unique(folds)):
        tested, taught = folds == fold, (folds != fold) & (folds != _UNLABELLED)
        if not taught.any():
            raise InputError(tr("needs labelled rows of more than one charger."))
        outcomes = Outcomes(failed[taught], np.ones(taught.sum()))
        indices[tested] = Indices(factors[taught], outcomes)(factors[tested])
        for method in methods:
            context.progress(step / len(turns), tr("Testing on each fifth in turn"))
            learnt = _learn(method, inputs[taught], outcomes, folds[taught])
            risks[method][tested] = probability(learnt.margins(inputs[tested]))
            if method == methods[0]:
                contributions[tested] = learnt.contributions(inputs[tested])
    # That a charger is not of some make is no reason to give.
    is_absent = (table.values == 0) & np.array([LEVEL_MARK in name for name in table.columns])
    facts = dict(zip(table.columns, np.where(is_absent, np.nan, table.values).T, strict=True))
    why = reasons(inputs.columns, contributions, lambda _, name: facts[name])
    outlooks = ranked(table.chargers, [""] * count, risks[methods[0]], [None] * count, indices, why)
    known = folds != _UNLABELLED
    nothing = np.zeros(known.sum(), int)
    truth = Truth(charger[known], failed[known], nothing > 0, nothing, failed[known] * 1.0)
    found = scores({method: own[known] for method, own in risks.items()}, truth)
    given = tuple(dict.fromkeys(filter(None, table.factors)))
    return (
        Forecast(None, 0, methods[0], outlooks, given, int(failed.sum())),
        Backtest(
            None,
            None,
            0,
            len(nothing),
            int(failed.sum()),
            len(set(charger[known])),
            found,
            caught_by_chance(truth),
        ),
    )
