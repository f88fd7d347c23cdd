"""Names for the array types in use, and two ways to take part of an array."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Array = TypeVar("Array", bound=np.ndarray)


def blocks_of(rows: Array, most: int) -> list[Array]:
    """Views of at most that many rows each, and of at least one."""
    step = max(1, most)
    return [rows[first : first + step] for first in range(0, len(rows), step)]


def evenly_picked(rows: Array, most: int) -> Array:
    """Spread from the first to the last."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows)), dtype=int)]
