"""Weibull tails on each class's distances to its mean latent."""

import math
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats, Integers

_SMALLEST_TAIL = 5
_SHAPES = (0.05, 200.0)  # equal distances would drive the shape to infinity


def fit_weibull(values: Floats) -> tuple[float, float]:
    """The maximum-likelihood shape and scale of positive values."""
    from scipy.optimize import brentq  # slow to import, and scans do without it

    largest = float(values.max())
    logs = np.log(values.astype(np.float64) / largest)

    def likelihood_slope(shape: float) -> float:
        return float(1 / shape + logs.mean() - np.average(logs, weights=np.exp(shape * logs)))

    shape = _SHAPES[1] if likelihood_slope(_SHAPES[1]) >= 0 else brentq(likelihood_slope, *_SHAPES)
    return shape, largest * float(np.mean(np.exp(shape * logs))) ** (1 / shape)


@dataclass(frozen=True)
class Tails:
    """A row for each class."""

    means: Floats
    shifts: Floats
    shapes: Floats
    scales: Floats

    @classmethod
    def fit(cls, latents_by_class: list[Floats], tail_share: float) -> "Tails":
        rows = []
        for latents in latents_by_class:
            mean = latents.mean(0, dtype=np.float64)
            size = max(_SMALLEST_TAIL, math.ceil(tail_share * len(latents)))
            tail = np.sort(np.linalg.norm(latents - mean, axis=1))[-size:]
            shift = tail[0] - 1
            rows.append((mean, shift, *fit_weibull(tail - shift)))
        return cls(*map(np.array, zip(*rows, strict=True)))

    def novelty(self, latents: Floats, labels: Integers) -> Floats:
        """ln(1 - ln survival) under each predicted class's Weibull, worked out in logarithms."""
        excess = np.linalg.norm(latents - self.means[labels], axis=1) - self.shifts[labels]
        log_hazard = self.shapes[labels] * np.log(np.maximum(excess, 1e-30) / self.scales[labels])
        return np.asarray(np.logaddexp(0, log_hazard), np.float32)
