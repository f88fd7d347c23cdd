"""Duval's triangles and pentagons. Each takes samples x KEY_GASES, and gives "" for no answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Flags, Floats
from faultlens.core.gases import KEY_GASES

Corners = Sequence[Sequence[float]]
_Zones = list[tuple[str, Flags]]
_DECIMALS = 9  # so that 0.3 of 1.5 is 20% and not a hair below


def _triangle_1(ch4: Floats, c2h4: Floats, c2h2: Floats) -> _Zones:
    return [
        ("PD", ch4 >= 98),
        ("T1", (c2h4 < 20) & (c2h2 < 4)),
        ("T2", (c2h4 < 50) & (c2h2 < 4)),
        ("T3", (c2h4 >= 50) & (c2h2 < 15)),
        ("D1", (c2h4 < 23) & (c2h2 >= 13)),
        ("D2", (c2h2 >= 29) | ((c2h4 < 40) & (c2h2 >= 13))),
        ("DT", ch4 >= 0),
    ]


def _triangle_4(h2: Floats, ch4: Floats, c2h6: Floats) -> _Zones:
    return [
        ("PD", (ch4 >= 2) & (ch4 < 15) & (c2h6 < 1)),
        ("S", (ch4 < 36) & (c2h6 < 24)),
        ("C", c2h6 < 24),
        ("S", (h2 >= 15) & (c2h6 < 30)),
        ("C", c2h6 < 30),
        ("O", h2 < 9),
        ("S", c2h6 < 46),
        ("ND", c2h6 >= 46),
    ]


def _triangle_5(ch4: Floats, c2h4: Floats, c2h6: Floats) -> _Zones:
    return [
        ("PD", (c2h4 < 1) & (c2h6 >= 2) & (c2h6 < 15)),
        ("O", (c2h4 < 10) & ((c2h6 < 15) | (c2h6 >= 54))),
        ("S", c2h4 < 10),
        ("T2", (c2h4 < 35) & (c2h6 < 12)),
        ("C", (c2h4 < 50) & (c2h6 >= 12) & (c2h6 < 14)),
        ("C", (c2h4 < 70) & (c2h6 >= 14) & (c2h6 < 30)),
        ("T3", c2h4 >= 35),
        ("ND", c2h4 < 35),
    ]


def _shares(amounts: Floats) -> Floats:
    """In percent. NaN where one was not measured, or all are 0."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.round(100 * amounts / amounts.sum(1, keepdims=True), _DECIMALS))


@dataclass(frozen=True)
class Triangle:
    gases: tuple[str, str, str]  # at the top, the right and the left
    rules: Callable[[Floats, Floats, Floats], _Zones]  # the first that matches wins

    def shares(self, gases: Floats) -> Floats:
        return _shares(gases[:, [KEY_GASES.index(gas) for gas in self.gases]])

    def zones_at(self, shares: Floats) -> np.ndarray:
        names, matches = zip(*self.rules(*shares.T), strict=True)
        return np.asarray(np.select(matches, names, ""))

    def zones(self, gases: Floats) -> np.ndarray:
        return self.zones_at(self.shares(gases))


TRIANGLES = {
    1: Triangle(("CH4", "C2H4", "C2H2"), _triangle_1),
    4: Triangle(("H2", "CH4", "C2H6"), _triangle_4),
    5: Triangle(("CH4", "C2H4", "C2H6"), _triangle_5),
}

PENTAGON_DEGREES = {"H2": 90, "C2H6": 162, "CH4": 234, "C2H4": 306, "C2H2": 18}
# fmt: off
_OF_BOTH: Mapping[str, Corners] = {
    "PD": ((0, 33), (-1, 33), (-1, 24.5), (0, 24.5)),
    "D1": ((0, 40), (38, 12.4), (32, -6.1), (4, 16), (0, 1.5)),
    "D2": ((4, 16), (32, -6.1), (24.3, -30), (0, -3), (0, 1.5)),
    "S": ((0, 1.5), (-35, 3.1), (-38, 12.4), (0, 40), (0, 33), (-1, 33), (-1, 24.5), (0, 24.5)),
}
PENTAGONS: Mapping[int, Mapping[str, Corners]] = {
    1: {
        **_OF_BOTH,
        "T3": ((0, -3), (24.3, -30), (23.5, -32.4), (1, -32.4), (-6, -4)),
        "T2": ((-6, -4), (1, -32.4), (-22.5, -32.4)),
        "T1": ((-6, -4), (-22.5, -32.4), (-23.5, -32.4), (-35, 3.1), (0, 1.5), (0, -3)),
    },
    2: {
        **_OF_BOTH,
        "T3-H": ((0, -3), (24.3, -30), (23.5, -32.4), (2.5, -32.4), (-3.5, -3)),
        "C": ((-3.5, -3), (2.5, -32.4), (-21.5, -32.4), (-11, -8)),
        "O": (
            (-3.5, -3), (-11, -8), (-21.5, -32.4), (-23.5, -32.4), (-35, 3.1), (0, 1.5), (0, -3)
        ),
    },
}
# fmt: on


def pentagon_points(gases: Floats) -> Floats:
    """The centroid of each sample's polygon. NaN where no two adjacent gases are above zero."""
    shares = _shares(gases[:, [KEY_GASES.index(gas) for gas in PENTAGON_DEGREES]])
    corners = shares * np.exp(1j * np.radians(list(PENTAGON_DEGREES.values())))
    areas = shares * np.roll(shares, -1, 1)  # of the five wedges, but for a common factor
    with np.errstate(invalid="ignore"):
        centroids = (areas * (corners + np.roll(corners, -1, 1))).sum(1) / (3 * areas.sum(1))
    return np.round(np.column_stack([centroids.real, centroids.imag]), _DECIMALS)


def is_inside(points: Floats, corners: Corners) -> Flags:
    x, y = points.T
    inside = np.zeros(len(points), bool)
    for (x0, y0), (x1, y1) in zip(corners, (*corners[1:], corners[0]), strict=True):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside


def pentagon_zones(points: Floats, number: int) -> np.ndarray:
    zones = PENTAGONS[number]
    return np.select([is_inside(points, corners) for corners in zones.values()], list(zones), "")
