"""Holding data out, so that no sample, record or moment falls on both sides."""

import numpy as np

from faultlens.core.arrays import Flags, Integers
from faultlens.core.examples import Origins

_FILES_TO_HOLD_OUT_WHOLE = 5


def _groups(*keys: Integers) -> list[Integers]:
    """The rows that share each combination of keys."""
    _, group = np.unique(np.stack(keys), axis=1, return_inverse=True)
    order = np.argsort(group, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(group[order])) + 1)


def _whole_files(files: Integers, share: float, random: np.random.Generator) -> Flags:
    names, sizes = np.unique(files, return_counts=True)
    order = random.permutation(len(names))
    # One file that dwarfs the rest stays in, or little would be left to learn from.
    order = order[sizes[order] <= len(files) / 2]
    count = np.abs(np.cumsum(sizes[order]) - share * len(files)).argmin() + 1
    return np.isin(files, names[order[:count]])


def _cut_near_the_end(origins: Origins, share: float) -> int:
    """The sample at which the held-out end of one file begins: the start of a window or record."""
    order = np.argsort(origins.starts, kind="stable")
    row = order[min(len(order) - 1, round(len(order) * (1 - share)))]
    if origins.records[row] < 0:
        return int(origins.starts[row])
    return int(origins.starts[origins.records == origins.records[row]].min())


def split(origins: Origins, window_samples: int, share: float, seed: int) -> tuple[Flags, Flags]:
    """The rows to keep and the rows to hold out, from every class at every condition.

    Where there are enough files, or they are too short to cut, whole ones are held out.
    Otherwise it is the end of each file, and a window that lies across the cut goes to neither.
    """
    random = np.random.default_rng(seed)
    kept, held = np.ones(len(origins), bool), np.zeros(len(origins), bool)
    for rows in _groups(origins.labels, origins.conditions):
        files = origins.files[rows]
        if len(np.unique(files)) >= _FILES_TO_HOLD_OUT_WHOLE:
            held[rows] = _whole_files(files, share, random)
            kept[rows] = ~held[rows]
            continue
        for own in (rows[part] for part in _groups(files)):
            starts, cut = origins.starts[own], _cut_near_the_end(origins[own], share)
            if (before := starts + window_samples <= cut).any():
                kept[own], held[own] = before, starts >= cut
    for rows in _groups(origins.labels):
        for wholes in (origins.files[rows], origins.sources[rows]):
            if not held[rows].any() and len(np.unique(wholes)) > 1:
                held[rows] = _whole_files(wholes, share, random)
                kept[rows] = ~held[rows]
    return kept, held
