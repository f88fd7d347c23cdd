"""How a method's threshold is shown to people. Inside, a threshold is always a novelty."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from faultlens.core import omega
from faultlens.core.text import tr

_ENTROPY_KNEE = 1e-3  # nats; the axis is logarithmic above it, where thresholds lie


@dataclass(frozen=True)
class Scale:
    symbol: str
    axis_name: str
    highest: float  # that can be typed
    least_axis_end: float  # a novelty
    shown: Callable[[float], float]
    novelty: Callable[[float], float]
    digits: Callable[[float], str]
    ticks: Callable[[float], list[tuple[float, str]]]  # novelties up to an end, with their labels
    knee: float | None = None

    def stated(self, novelty: float) -> str:
        return f"{self.symbol} = {self.digits(novelty)}"

    def place(self, novelty: np.ndarray | float) -> np.ndarray:
        """Where a novelty lies along an axis."""
        return np.asarray(np.log1p(novelty / self.knee) if self.knee else novelty)

    def at_place(self, place: np.ndarray | float) -> np.ndarray:
        return np.asarray(np.expm1(place) * self.knee if self.knee else place)


def _entropy_ticks(end: float) -> list[tuple[float, str]]:
    return [(nats, f"{nats:g}") for nats in (0, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3) if nats <= end]


def scale_of(method: str) -> Scale:
    if method == "ensemble":
        return Scale(
            tr("Uncertainty"),
            tr("Uncertainty (nats, stretched near 0)"),
            10,
            math.log(2),
            float,
            float,
            lambda nats: tr("{nats:.3g} nats", nats=nats),
            _entropy_ticks,
            _ENTROPY_KNEE,
        )
    return Scale(
        "Ω",
        tr("Threshold Ω (stretched near 1)"),
        1 - 1e-9,
        omega.novelty_of(1 - 1e-9),
        omega.omega_of,
        omega.novelty_of,
        omega.format_omega,
        omega.axis_ticks,
    )
