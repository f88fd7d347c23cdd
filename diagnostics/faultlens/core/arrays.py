"""Names for the array types in use, and two ways to take part of an array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def blocks_of(rows: np.ndarray, most: int) -> list[np.ndarray]:
    """Views of at most that many rows each, and of at least one."""
    step = max(1, most)
    return [rows[first : first + step] for first in range(0, len(rows), step)]


def evenly_picked(rows: np.ndarray, most: int) -> np.ndarray:
    """Spread from the first to the last."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows)), dtype=int)]
