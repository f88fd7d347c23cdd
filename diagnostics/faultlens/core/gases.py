"""Dissolved gases, in µL/L. NaN was not measured, and 0 is below detection."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers

KEY_GASES = ("H2", "CH4", "C2H6", "C2H4", "C2H2")
GASES = (*KEY_GASES, "CO", "CO2", "O2", "N2")
CLASSES = ("NF", "PD", "D1", "D2", "T12", "T3")


@dataclass(frozen=True)
class Cases:
    """Samples whose fault is known, with all five key gases."""

    gases: Floats  # cases x KEY_GASES
    labels: Integers  # places in CLASSES
    sources: np.ndarray  # the laboratory or collection of each, or ""

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, chosen: Flags | Integers) -> "Cases":
        return Cases(self.gases[chosen], self.labels[chosen], self.sources[chosen])


@dataclass(frozen=True)
class Opinions:
    """What a learnt model makes of samples."""

    probabilities: Floats  # samples x CLASSES, calibrated
    diagnoses: Integers  # its answer, which is slow to call a sample normal
    plausible: Flags  # samples x CLASSES: what cannot be ruled out at 90%
    is_unfamiliar: Flags  # unlike any case in training
