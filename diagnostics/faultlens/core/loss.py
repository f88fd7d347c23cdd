"""What training reports as it goes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LossPoint:
    """Each weighted term of the loss, averaged since the point before."""

    step: int
    classification: float
    reconstruction: float
    divergence: float
    separation: float

    @property
    def total(self) -> float:
        return self.classification + self.reconstruction + self.divergence + self.separation
