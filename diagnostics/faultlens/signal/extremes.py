"""Shrinking a signal for display without losing a single spike, or a single gap."""

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers


def extremes_between(block: Floats, edges: Integers) -> tuple[Floats, Floats, Flags]:
    """The lowest and highest value from each edge to the next, and whether any is missing."""
    lows, highs = (pick.reduceat(block, edges, axis=1) for pick in (np.minimum, np.maximum))
    gaps = ~(np.isfinite(lows) & np.isfinite(highs))
    if gaps.any():
        there = np.where(np.isfinite(block), block, np.nan)
        lows, highs = (pick.reduceat(there, edges, axis=1) for pick in (np.fmin, np.fmax))
    return lows, highs, gaps


def grouped(values: Floats, edges: Integers, axis: int = 0) -> Floats:
    """The axis becomes two: the members of each group, padded with its last, and the groups.

    Reducing the first is several times as fast as reduceat, on many short groups.
    """
    lasts = np.maximum(edges, np.append(edges[1:], values.shape[axis]) - 1)
    members = np.minimum(edges + np.arange((lasts - edges).max() + 1)[:, None], lasts)
    return values.take(members, axis)


def pooled(image: Floats, *most: int) -> Floats:
    """At most so many cells along each axis, each the highest of those that it stands for."""
    for axis, cells in enumerate(most):
        if image.shape[axis] > cells:
            edges = np.arange(cells) * image.shape[axis] // cells
            image = np.fmax.reduce(grouped(image, edges, axis), axis)
    return image


class Extremes:
    """Those of each column, gathered a block at a time.

    A column is NaN only where all of its samples are missing or not yet read.
    """

    def __init__(self, channels: int, samples: int, columns: int) -> None:
        self.per_column = -(-samples // columns)
        shape = channels, -(-samples // self.per_column)
        self.lows, self.highs = np.full((2, *shape), np.nan, np.float32)
        self.gaps = np.zeros(shape, bool)

    def add(self, block: Floats, offset: int) -> None:
        """Take in channels x samples that begin `offset` samples after the start."""
        first, into = divmod(offset, self.per_column)
        edges = np.arange(-into, block.shape[1], self.per_column).clip(0)
        columns = slice(first, first + len(edges))
        lows, highs, gaps = extremes_between(block, edges)
        self.lows[:, columns] = np.fmin(self.lows[:, columns], lows)
        self.highs[:, columns] = np.fmax(self.highs[:, columns], highs)
        self.gaps[:, columns] |= gaps
