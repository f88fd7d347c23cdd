"""Shrinking a signal for display without losing a single spike."""

import numpy as np

from faultlens.core.arrays import Floats


class Extremes:
    """The lowest and highest value in each column, gathered a block at a time.

    A column is NaN only where all of its samples are missing or not yet read.
    """

    def __init__(self, channels: int, samples: int, columns: int) -> None:
        self.per_column = -(-samples // columns)
        shape = channels, -(-samples // self.per_column)
        self.lows, self.highs = np.full((2, *shape), np.nan, np.float32)

    def add(self, block: Floats, offset: int) -> None:
        """Take in channels x samples that begin `offset` samples after the start."""
        first, into = divmod(offset, self.per_column)
        edges = np.arange(-into, block.shape[1], self.per_column).clip(0)
        columns = slice(first, first + len(edges))
        for pick, kept in ((np.fmin, self.lows), (np.fmax, self.highs)):
            kept[:, columns] = pick(kept[:, columns], pick.reduceat(block, edges, axis=1))
