"""What is known of a machine: its bearings, and the velocities that are allowed."""

import math
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.errors import InputError
from faultlens.core.text import tr

_MM_PER_INCH = 25.4
ZONE_LETTERS = "ABCD"


@dataclass(frozen=True)
class Bearing:
    """The outer race stands still. The two diameters may be in any one unit."""

    name: str
    elements: int
    element_diameter: float
    pitch_diameter: float
    contact_deg: float = 0.0

    def __post_init__(self) -> None:
        fits = 0 < self.elements * self.element_diameter <= math.pi * self.pitch_diameter < math.inf
        is_inside = 0 < self.element_diameter < self.pitch_diameter
        if not (self.elements >= 3 and fits and is_inside and 0 <= self.contact_deg <= 90):
            raise InputError(
                tr(
                    "No bearing has {count} elements of {element:g} on a pitch diameter of "
                    "{pitch:g}, at {angle:g}°. Give both diameters in one unit.",
                    count=self.elements,
                    element=self.element_diameter,
                    pitch=self.pitch_diameter,
                    angle=self.contact_deg,
                )
            )

    @property
    def orders(self) -> dict[str, float]:
        """Each fault frequency, in multiples of the shaft speed."""
        ratio = self.element_diameter / self.pitch_diameter
        r = ratio * math.cos(math.radians(self.contact_deg))
        return {
            "BPFO": self.elements * (1 - r) / 2,
            "BPFI": self.elements * (1 + r) / 2,
            "BSF": (1 - r * r) / (2 * ratio),
            "FTF": (1 - r) / 2,
        }


@dataclass(frozen=True)
class Zones:
    """Velocities in mm/s RMS, at which zone A ends, then B, then C."""

    name: str
    limits: tuple[float, float, float]

    def __post_init__(self) -> None:
        if not 0 < self.limits[0] < self.limits[1] < self.limits[2] < math.inf:
            raise InputError(tr("The limits of “{name}” must rise from A to D.", name=self.name))

    def places(self, velocity_mm_s: Floats) -> Integers:
        """From 0 for zone A to 3 for D."""
        return np.searchsorted(self.limits, velocity_mm_s)


def _in_inches(name: str, elements: int, element: float, pitch: float) -> Bearing:
    return Bearing(name, elements, *(round(d * _MM_PER_INCH, 4) for d in (element, pitch)))


BEARINGS = (
    _in_inches("6205", 9, 0.3126, 1.537),
    _in_inches("6203", 8, 0.2656, 1.122),
    _in_inches("MFPT", 8, 0.235, 1.245),
)
ZONES = (
    Zones("large-rigid", (2.3, 4.5, 7.1)),
    Zones("large-flexible", (3.5, 7.1, 11.0)),
    Zones("medium-rigid", (1.4, 2.8, 4.5)),
    Zones("medium-flexible", (2.3, 4.5, 7.1)),
)
