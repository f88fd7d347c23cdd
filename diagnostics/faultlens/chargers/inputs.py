"""What a model is given: named columns, and the examples that it learns from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from faultlens.core.arrays import Flags, Floats


@dataclass(frozen=True)
class Column:
    topic: str  # columns of one topic and name make one reason
    name: str = ""
    trend: int = 0  # 1 if more of it can only raise the risk, -1 if only lower it
    prior: float = 0.0  # its weight before any fault has been seen
    doubt: float = 0.2  # the standard deviation of that


@dataclass(frozen=True)
class Inputs:
    columns: tuple[Column, ...]
    values: Floats  # rows by columns; NaN where unknown

    @classmethod
    def of(cls, pairs: Sequence[tuple[Column, Floats]], rows: int) -> "Inputs":
        values = np.array([values for _, values in pairs], float).reshape(len(pairs), rows)
        return cls(tuple(column for column, _ in pairs), values.T)

    def beside(self, other: "Inputs") -> "Inputs":
        return Inputs(self.columns + other.columns, np.hstack([self.values, other.values]))

    def __getitem__(self, rows: Flags) -> "Inputs":
        return Inputs(self.columns, self.values[rows])


@dataclass(frozen=True)
class Outcomes:
    failed: Flags
    weights: Floats  # the rows that each stands for
    overlap: int = 1  # rows that share one outcome, as neighbouring days do

    def __getitem__(self, rows: Flags) -> "Outcomes":
        return Outcomes(self.failed[rows], self.weights[rows], self.overlap)


class Learnt(Protocol):
    def margins(self, inputs: Inputs) -> Floats:
        """The log of the odds of a fault."""

    def contributions(self, inputs: Inputs) -> Floats:
        """Rows by columns: how far each moves the margin from that of a usual row."""


class Standardiser:
    """Unknown values become the mean, and a column that never varied says nothing."""

    _REACH = 4  # standard deviations, past which a value has not been learnt about

    def __init__(self, values: Floats, weights: Floats) -> None:
        shares = np.isfinite(values) * weights[:, None]
        shares /= np.maximum(shares.sum(0), 1e-300)
        self._mean = (np.nan_to_num(values) * shares).sum(0)
        spread = np.sqrt((np.nan_to_num(values - self._mean) ** 2 * shares).sum(0))
        self.varied: Flags = spread > 1e-9 * (np.abs(self._mean) + 1e-9)
        self._spread = np.where(self.varied, spread, np.inf)

    def __call__(self, values: Floats) -> Floats:
        scaled: Floats = np.nan_to_num((values - self._mean) / self._spread)
        return scaled.clip(-self._REACH, self._REACH)
