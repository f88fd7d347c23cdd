"""Thresholds and confidences, from scores on held-out windows."""

import math

import numpy as np

from faultlens.core.arrays import Floats, Integers

# Rounding differs a little with batch size, and must not flip a window that set the threshold.
ROUNDING_MARGIN = 1e-3
_SHARPNESSES = np.geomspace(0.1, 3000, 90)
_MOST_ROWS = 4000


def conformal_threshold(held_out_novelty: Floats, false_unknown_rate: float) -> float:
    """Fresh known windows exceed it at no more than the given rate."""
    rank = math.ceil((len(held_out_novelty) + 1) * (1 - false_unknown_rate) - 1e-9)
    return float(np.sort(held_out_novelty)[min(rank, len(held_out_novelty)) - 1]) + ROUNDING_MARGIN


def probabilities(distances: Floats, sharpness: Floats | float) -> Floats:
    """Of each class, from rows x classes of log distances."""
    weights = np.exp(sharpness * (distances.min(1, keepdims=True) - distances))
    return np.asarray(weights / weights.sum(1, keepdims=True))


def fit_sharpness(distances: Floats, labels: Integers) -> float:
    """Temperature scaling: the sharpness at which confidence best predicts being right.

    A run of n right answers counts as (n + 1) / (n + 2), so it never earns certainty.
    """
    every = 1 + len(labels) // _MOST_ROWS
    distances, labels = distances[::every], labels[::every]
    doubt = 1 / (len(labels) + 2)
    right = np.where(distances.argmin(1) == labels, 1 - doubt, doubt)

    def loss(sharpness: float) -> float:
        top = probabilities(distances, sharpness).max(1).clip(1e-12, 1 - 1e-12)
        return -float(right @ np.log(top) + (1 - right) @ np.log1p(-top))

    return float(min(_SHARPNESSES, key=loss))
