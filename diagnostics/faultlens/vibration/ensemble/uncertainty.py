"""The published uncertainty and its threshold."""

import numpy as np

from faultlens.core.arrays import Floats


def entropy_of_the_mean(votes: Floats) -> Floats:
    """In nats, from windows x members x classes of probabilities."""
    mean = votes.mean(1, dtype=np.float64)
    return np.asarray(np.abs((mean * np.log(np.maximum(mean, 1e-300))).sum(1)), np.float32)


def upper_fence(uncertainties: Floats) -> float:
    """Q3 + 1.5 IQR."""
    first, third = np.quantile(uncertainties, [0.25, 0.75])
    return float(third + 1.5 * (third - first))
