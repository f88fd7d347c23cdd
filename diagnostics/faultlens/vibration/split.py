"""Holding data out, so that no sample, record or moment falls on both sides."""

import numpy as np

from faultlens.core.arrays import Flags, Integers
from faultlens.core.errors import InputError
from faultlens.core.examples import Examples, Origins
from faultlens.core.text import tr

FOLDS = 3
_FILES_TO_HOLD_OUT_WHOLE = 5
_FEWEST_TO_FIT = 6


def groups_of(*keys: Integers) -> list[Integers]:
    """The rows that share each combination of keys, in ascending order."""
    order = np.lexsort(keys[::-1])
    return np.split(order, np.flatnonzero(np.diff(np.stack(keys)[:, order]).any(0)) + 1)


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
    for rows in groups_of(origins.labels, origins.conditions):
        files = origins.files[rows]
        if len(np.unique(files)) >= _FILES_TO_HOLD_OUT_WHOLE:
            held[rows] = _whole_files(files, share, random)
            kept[rows] = ~held[rows]
            continue
        for own in (rows[part] for part in groups_of(files)):
            starts, cut = origins.starts[own], _cut_near_the_end(origins[own], share)
            if (before := starts + window_samples <= cut).any():
                kept[own], held[own] = before, starts >= cut
    for rows in groups_of(origins.labels):
        for wholes in (origins.files[rows], origins.sources[rows]):
            if not held[rows].any() and len(np.unique(wholes)) > 1:
                held[rows] = _whole_files(wholes, share, random)
                kept[rows] = ~held[rows]
    return kept, held


def _moments(origins: Origins) -> Integers:
    """Numbers each record, or each start in a continuous signal, in order within its file."""
    when = np.where(origins.records < 0, origins.starts, origins.records)
    return np.unique(np.stack([origins.files, when]), axis=1, return_inverse=True)[1]


def moments_in(origins: Origins) -> int:
    """The channels of one moment, or the windows of one record, are not separate examples."""
    return int(_moments(origins).max(initial=-1)) + 1


def folds_within(groups: Integers, origins: Origins) -> Integers:
    """A fold for each row: every group is cut in three, between files if it has enough of them."""
    folds = np.zeros(len(origins), int)
    for rows in groups_of(groups):
        files = np.unique(origins.files[rows], return_inverse=True)[1]
        wholes = files if files.max() + 1 >= FOLDS else _moments(origins[rows])
        folds[rows] = wholes * FOLDS // (wholes.max() + 1)
    return folds


def too_few_moments(class_name: str) -> InputError:
    return InputError(
        tr(
            "the class “{name}” is too small to fit: it comes from too few moments for "
            "some to be held out. Add examples from other times.",
            name=class_name,
        )
    )


def hold_out_a_quarter(examples: Examples, window_samples: int, seed: int) -> tuple[Flags, Flags]:
    """The rows that a network learns from, and those that set its threshold."""
    kept, held = split(examples.origins, window_samples, 0.25, seed)
    labels = examples.origins.labels
    for label, name in enumerate(examples.class_names):
        if (labels[kept] == label).sum() < _FEWEST_TO_FIT or label not in labels[held]:
            raise too_few_moments(name)
    return kept, held
