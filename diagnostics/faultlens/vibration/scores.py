"""What every method gives, whatever goes on inside it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.context import Context


@dataclass(frozen=True)
class Scores:
    label: Integers
    confidence: Floats
    novelty: Floats
    louder: Flags | None = None  # the signature of `label`, at a far higher level
    votes: Floats | None = None  # windows x members x classes: each member's probabilities


class Detector(Protocol):
    """Windows are windows x channels x samples. `rpm` has a value or NaN for each."""

    def score(self, windows: Floats, rpm: Floats, context: Context) -> Scores: ...

    def embed(self, windows: Floats, rpm: Floats, context: Context) -> Floats:
        """A point for each window, in the space in which the method tells classes apart."""

    def arrays(self) -> dict[str, np.ndarray]: ...


@dataclass(frozen=True)
class Fitted:
    """A detector, and how it did on windows that it had not learnt from."""

    detector: Detector
    threshold: float
    learnt: Flags  # of the examples
    held_out: Flags
    scores: Scores  # of those held out
    settings: dict[str, object]  # the manifest's fields that are particular to the method
