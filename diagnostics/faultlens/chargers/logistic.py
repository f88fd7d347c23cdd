"""Logistic regression that starts from a prior, and leaves it as the faults add up."""

import numpy as np
from scipy.special import expit

from faultlens.chargers.inputs import Outcomes
from faultlens.core.arrays import Floats

_MOST_STEPS = 40


def probability(margins: Floats) -> Floats:
    chance: Floats = expit(margins)
    return chance


def usual_margin(outcomes: Outcomes) -> float:
    """With one fault in 20 rows added, so that it is finite with no faults at all."""
    weights = outcomes.weights / outcomes.overlap
    return float(np.log((weights @ outcomes.failed + 0.5) / (weights @ ~outcomes.failed + 9.5)))


def fit_logistic(values: Floats, outcomes: Outcomes, prior: Floats, doubt: Floats) -> Floats:
    """The most probable weights under a Gaussian prior, by damped Newton steps."""
    shares, failed, stiffness = outcomes.weights / outcomes.overlap, outcomes.failed, doubt**-2.0

    def loss(weights: Floats) -> float:
        margins = values @ weights
        misfit = shares @ (np.logaddexp(0, margins) - failed * margins)
        return float(misfit + stiffness @ (weights - prior) ** 2 / 2)

    weights, lowest = prior, loss(prior)
    for _ in range(_MOST_STEPS):
        chance = probability(values @ weights)
        slope = (shares * (chance - failed)) @ values + stiffness * (weights - prior)
        scaled = values * np.sqrt(shares * chance * (1 - chance))[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(stiffness), slope)
        if step @ slope < 1e-4:
            break
        while (tried := loss(weights - step)) > lowest:
            step = step / 2
        weights, lowest = weights - step, tried
    return weights
