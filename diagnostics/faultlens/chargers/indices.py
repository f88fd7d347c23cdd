"""The maintenance index, the environment index and the two combined.

One logistic regression of faults on the factors. Each index is its own factors' part of that sum.
"""

import numpy as np

from faultlens.chargers.inputs import Inputs, Outcomes, Standardiser
from faultlens.chargers.logistic import fit_logistic, usual_margin
from faultlens.core.arrays import Floats
from faultlens.core.forecasts import ENVIRONMENT_FACTORS, MAINTENANCE_FACTORS

_DOUBT = 0.3  # per standard deviation
_SIGNS = {"handling": -1, "repair": -1, "quality": -1, "outage": 1}


class Indices:
    def __init__(self, factors: Inputs, outcomes: Outcomes) -> None:
        self._scale = Standardiser(factors.values, outcomes.weights)
        self._topics = np.array([column.topic for column in factors.columns], str)
        # Both heat and frost do harm, so temperature also enters as its square.
        self._bent = (self._topics == "temperature") & self._scale.varied
        values = self._terms(factors)
        count = values.shape[1]
        design = np.column_stack([np.ones(len(values)), values])
        prior, doubt = (
            np.append(usual_margin(outcomes), np.zeros(count)),
            np.full(count + 1, _DOUBT),
        )
        doubt[0] = 3.0
        # Among a few chargers, chance can make good hardware or quick repairs look harmful.
        signs = np.zeros(count + 1)
        signs[1 : 1 + len(self._topics)] = [_SIGNS.get(topic, 0) for topic in self._topics.tolist()]
        weights = fit_logistic(design, outcomes, prior, doubt)
        if (is_backwards := weights * signs < 0).any():
            weights = fit_logistic(design * ~is_backwards, outcomes, prior, doubt)
            weights[weights * signs < 0] = 0
        self._weights = weights[1:]
        self.effects: dict[str, float] = {
            str(self._topics[at]): float(self._weights[at])
            for at in np.flatnonzero(self._scale.varied)
        }

    def _terms(self, factors: Inputs) -> Floats:
        scaled = self._scale(factors.values)
        squares = (scaled**2 - 1) / 2 * np.isfinite(factors.values)
        return np.hstack([scaled, squares[:, self._bent]])

    def __call__(self, factors: Inputs) -> Floats:
        """Rows by the three indices, as factors on the odds. NaN where there is no data."""
        parts = self._terms(factors) * self._weights
        topics = np.append(self._topics, self._topics[self._bent])
        is_known = np.isfinite(factors.values) & self._scale.varied
        groups = MAINTENANCE_FACTORS, ENVIRONMENT_FACTORS, MAINTENANCE_FACTORS + ENVIRONMENT_FACTORS
        return np.column_stack(
            [
                np.where(
                    is_known[:, np.isin(self._topics, group)].any(1),
                    np.exp(parts[:, np.isin(topics, group)].sum(1)),
                    np.nan,
                )
                for group in groups
            ]
        )
