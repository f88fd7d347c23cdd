"""The default: a self-exciting rate of faults, rescaled by regression and corrected by XGBoost.

Each stage starts from a prior, so a log with no history still gives a sound ranking.
"""

import numpy as np
from scipy.optimize import minimize

from faultlens.chargers.inputs import Inputs, Outcomes, Standardiser
from faultlens.chargers.logistic import fit_logistic, usual_margin
from faultlens.chargers.trees import Trees
from faultlens.core.arrays import Flags, Floats

_LOG_DOUBT, _SHARED_LOG_DOUBT = 1.8, 0.5  # of each rate's weight, and of all together
_FAINT_SHARE = 0.02  # of days: a rate's logarithm is flat below this
_CENTRE = -2.0  # a margin about which the regression's slope turns
# How far the regression starts from the rates' logarithms, and not from their weighted sum.
_LOG_PRIORS = {
    "faults": 0.07,
    "fault_history": 0.14,
    "activity": 0.056,
    "activity_history": 0.084,
    "event_history": 0.021,
}
_SLOPE, _LEVEL, _LOG_RATE_DOUBT = 0.5, -3.4, 0.15


def fit_rates(rates: Inputs, next_day: Outcomes) -> Floats:
    """The faults a day that each rate brings: positive, with a log-normal prior."""
    prior = np.array([column.prior for column in rates.columns])
    failed = rates.values[next_day.failed]
    counted = next_day.weights[next_day.failed]
    exposure = (next_day.weights * ~next_day.failed) @ rates.values
    stiffness = np.append(_SHARED_LOG_DOUBT, np.full(len(prior), _LOG_DOUBT)) ** -2.0

    def loss(logs: Floats) -> tuple[float, Floats]:
        weights = prior * np.exp(logs[0] + logs[1:])
        hazard = failed @ weights
        chance = -np.expm1(-hazard)
        slope = (exposure - (counted * (1 - chance) / chance) @ failed) * weights
        misfit = exposure @ weights - counted @ np.log(chance) + stiffness @ logs**2 / 2
        return float(misfit), np.append(slope.sum(), slope) + stiffness * logs

    count = len(stiffness)
    logs = minimize(loss, np.zeros(count), jac=True, method="L-BFGS-B", bounds=[(-9, 9)] * count).x
    return np.asarray(prior * np.exp(logs[0] + logs[1:]))


class Hazard:
    """Its inputs are rates, then state, then factors."""

    def __init__(
        self,
        inputs: Inputs,
        widths: tuple[int, int],
        next_day: Outcomes,
        is_settled: Flags,
        outcomes: Outcomes,
    ) -> None:
        """`outcomes` are those of the settled rows, whose whole horizon has passed."""
        rates, state = widths
        self._rates, self._state = slice(rates), slice(rates, rates + state)
        self._factors, self._days = slice(rates + state, None), outcomes.overlap
        columns = inputs.columns
        self._brings = fit_rates(Inputs(columns[:rates], inputs.values[:, :rates]), next_day)
        inputs = inputs[is_settled]
        self._scale = Standardiser(inputs.values[:, self._factors], outcomes.weights)
        terms = self._terms(inputs)
        priors = [
            # The logarithms' sum gives the odds for a week, which other horizons scale.
            (_LEVEL + (1 - _SLOPE) * np.log(self._days / 7), 0.6),
            (_SLOPE, 0.15),
            *((_LOG_PRIORS.get(c.topic, 0), _LOG_RATE_DOUBT) for c in columns[:rates]),
            *((c.prior, c.doubt) for c in columns[rates:]),
        ]
        self._weights = fit_logistic(terms, outcomes, *np.array(priors).T)
        shares = outcomes.weights / max(outcomes.weights.sum(), 1)
        self._usual_terms = shares @ terms
        self._usual_terms[1] = self._margin_of(self._brings[:1])[0]
        self._trees = Trees(inputs, outcomes, terms @ self._weights)

    def _margin_of(self, hazard: Floats) -> Floats:
        expected = self._days * hazard
        margins: Floats = np.minimum(expected, 5) + np.log(-np.expm1(-expected)) - _CENTRE
        return margins

    def _terms(self, inputs: Inputs) -> Floats:
        rates = inputs.values[:, self._rates]
        logs = np.log1p(rates / _FAINT_SHARE)
        logs[:, 0] = 0  # the constant
        return np.column_stack(
            [
                np.ones(len(rates)),
                self._margin_of(rates @ self._brings),
                logs,
                inputs.values[:, self._state],
                self._scale(inputs.values[:, self._factors]),
            ]
        )

    def margins(self, inputs: Inputs) -> Floats:
        return self._terms(inputs) @ self._weights + self._trees.margins(inputs)

    def contributions(self, inputs: Inputs) -> Floats:
        moved = (self._terms(inputs) - self._usual_terms) * self._weights
        parts = inputs.values[:, self._rates] * self._brings
        parts[:, 0] = 0
        shares = parts / np.maximum(parts.sum(1, keepdims=True), 1e-300)
        found = moved[:, 2:] + self._trees.contributions(inputs)
        found[:, self._rates] += shares * moved[:, 1:2]
        return found


class RegressionWithTrees:
    """The default's last two stages, for a table with no history in it."""

    def __init__(self, inputs: Inputs, outcomes: Outcomes) -> None:
        self._scale = Standardiser(inputs.values, outcomes.weights)
        values, count = self._scale(inputs.values), len(inputs.columns)
        weights = fit_logistic(
            np.column_stack([np.ones(len(values)), values]),
            outcomes,
            np.append(usual_margin(outcomes), np.zeros(count)),
            np.append(3.0, np.full(count, min(1, 2 / np.sqrt(count)))),
        )
        self._level, self._weights = float(weights[0]), weights[1:]
        self._trees = Trees(inputs, outcomes, self._level + values @ self._weights)

    def margins(self, inputs: Inputs) -> Floats:
        linear = self._scale(inputs.values) @ self._weights
        return self._level + linear + self._trees.margins(inputs)

    def contributions(self, inputs: Inputs) -> Floats:
        return self._scale(inputs.values) * self._weights + self._trees.contributions(inputs)
