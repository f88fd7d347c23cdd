"""Dissolved gases, in µL/L. NaN was not measured, and 0 is below detection."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers

KEY_GASES = ("H2", "CH4", "C2H6", "C2H4", "C2H2")
FAULT_GASES = (*KEY_GASES, "CO", "CO2")
GASES = (*FAULT_GASES, "O2", "N2")
CLASSES = ("NF", "PD", "D1", "D2", "T12", "T3")
YEAR_S = 31_556_952


@dataclass(frozen=True)
class Transformer:
    name: str
    built_year: float | None = None
    voltage_kv: float | None = None
    degassed_at: tuple[int, ...] = ()  # seconds, on the clock of its samples
    named_after: Literal["", "file", "row"] = ""  # where nobody gave its name
    simulated: bool = False
    id: int = 0  # in a workspace


@dataclass(frozen=True)
class Samples:
    transformers: Sequence[Transformer]
    owners: Integers  # places in `transformers`
    times: np.ndarray  # datetime64 seconds, or NaT
    gases: Floats  # samples x GASES
    ids: Integers  # in a workspace, or else the lines of a table

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, chosen: Flags | Integers) -> "Samples":
        return Samples(
            self.transformers,
            self.owners[chosen],
            self.times[chosen],
            self.gases[chosen],
            self.ids[chosen],
        )

    def owner(self, row: int) -> Transformer:
        return self.transformers[int(self.owners[row])]

    def of_owners(self, fact: str) -> Floats:
        """For each sample, and NaN where it is not known."""
        return np.array([getattr(own, fact) for own in self.transformers], np.float64)[self.owners]

    def in_order(self) -> Integers:
        """By transformer and then by time, with undated samples first."""
        return np.lexsort((self.times.view(np.int64), self.owners))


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


def in_years(times: np.ndarray) -> Floats:
    """Such as 2024.5, and NaN for NaT."""
    return np.asarray(1970 + (times - np.datetime64(0, "s")) / np.timedelta64(YEAR_S, "s"))


def last_moment_of(days: np.ndarray) -> np.ndarray:
    """A degassing known only by its day counts from here: that day's sample may precede it."""
    return np.asarray(days.astype("datetime64[D]") + np.timedelta64(86_399, "s"))
