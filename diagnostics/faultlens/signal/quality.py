"""Windows that say more about the sensor or the file than about the machine."""

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.verdicts import Defect

_FEWEST_AT_A_RAIL = 7
_FEWEST_LEVELS = 24  # a coarsely quantised signal rests at its extremes without being clipped


def _is_clipped(samples: Floats) -> bool:
    """Clipping piles samples up at an extreme: more there than on the next few levels."""
    counts = np.unique(samples, return_counts=True)[1]
    return len(counts) >= _FEWEST_LEVELS and any(
        side[0] >= _FEWEST_AT_A_RAIL and side[0] > 2 * side[1:4].sum()
        for side in (counts, counts[::-1])
    )


def find_defects(windows: Floats) -> Integers:
    """A `Defect` for each of windows x channels x samples. One bad channel spoils its window."""
    low, high = windows.min(-1, keepdims=True), windows.max(-1, keepdims=True)
    missing = ~(np.isfinite(low) & np.isfinite(high))[..., 0]
    flat = (low == high)[..., 0]
    at_extremes = np.bitwise_count(np.packbits((windows == low) | (windows == high), -1)).sum(-1)
    clipped = np.zeros_like(flat)
    for window, channel in np.argwhere((at_extremes >= _FEWEST_AT_A_RAIL) & ~flat & ~missing):
        clipped[window, channel] = _is_clipped(windows[window, channel])
    return np.select(
        [missing.any(1), flat.any(1), clipped.any(1)], [Defect.MISSING, Defect.FLAT, Defect.CLIPPED]
    ).astype(np.uint8)
