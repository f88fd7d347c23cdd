"""XGBoost, alone or as a correction to another model's margins."""

import numpy as np
import xgboost

from faultlens.chargers.inputs import Inputs, Outcomes
from faultlens.chargers.logistic import fit_logistic, usual_margin
from faultlens.core.arrays import Flags, Floats

_PLAIN = {"max_depth": 4, "eta": 0.08, "min_child_weight": 2}, 80
# Small leaves are held near zero, so with few faults the margins stay as they were.
_CORRECTING = {"max_depth": 3, "eta": 0.1, "min_child_weight": 10, "lambda": 400}, 30


class Trees:
    def __init__(self, inputs: Inputs, outcomes: Outcomes, start: Floats | None = None) -> None:
        settings, rounds = _PLAIN if start is None else _CORRECTING
        self._usual = usual_margin(outcomes) if start is None else 0.0
        self._booster: xgboost.Booster | None = None
        if outcomes.failed.any() and not outcomes.failed.all():
            margins = np.full(len(inputs.values), self._usual) if start is None else start
            self._booster = xgboost.train(
                {
                    **settings,
                    "objective": "binary:logistic",
                    "max_bin": 32,
                    "nthread": 1,
                    "monotone_constraints": tuple(column.trend for column in inputs.columns),
                },
                xgboost.DMatrix(
                    inputs.values, outcomes.failed, weight=outcomes.weights, base_margin=margins
                ),
                rounds,
            )

    def margins(self, inputs: Inputs) -> Floats:
        """Less the margins that it started from, if it was given any."""
        usual = np.full(len(inputs.values), self._usual)
        if self._booster is None:
            return usual
        found = self._booster.inplace_predict(
            inputs.values, predict_type="margin", base_margin=usual
        )
        return np.asarray(found, float)

    def contributions(self, inputs: Inputs) -> Floats:
        if self._booster is None:
            return np.zeros(inputs.values.shape)
        found = self._booster.predict(xgboost.DMatrix(inputs.values), pred_contribs=True)
        return found[:, :-1].astype(float)


class CalibratedTrees:
    """Platt's scaling, fitted on rows that a first set of trees never saw."""

    def __init__(self, inputs: Inputs, outcomes: Outcomes, held_out: Flags) -> None:
        self._shift, self._slope, self._centre = 0.0, 1.0, usual_margin(outcomes)
        if outcomes.failed[held_out].any() and outcomes.failed[~held_out].any():
            first = Trees(inputs[~held_out], outcomes[~held_out])
            unseen = first.margins(inputs[held_out]) - self._centre
            level, slope = fit_logistic(
                np.column_stack([np.ones(len(unseen)), unseen]),
                outcomes[held_out],
                np.array([self._centre, 1]),
                np.array([0.3, 0.2]),
            )
            self._shift, self._slope = level - self._centre, max(slope, 0.1)
        self._trees = Trees(inputs, outcomes)

    def margins(self, inputs: Inputs) -> Floats:
        raw = self._trees.margins(inputs)
        return self._centre + self._shift + self._slope * (raw - self._centre)

    def contributions(self, inputs: Inputs) -> Floats:
        return self._slope * self._trees.contributions(inputs)
