"""Folds that keep copies of a case together. Collections copy each other, with slips."""

from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from faultlens.core.arrays import Floats, Integers

FOLDS = 5
_STEP, _STEPS_APART = 0.025, 4  # of the logarithm, so within about 10%
_FIGURES_IN_COMMON = 3


def families(gases: Floats) -> Integers:
    """A number shared by cases that are close in every gas, or the same in three above 1 µL/L."""
    # Snapping to a grid first bounds the pairs, however many samples a monitor logged of one state.
    cells, first, cell_of = np.unique(
        np.round(np.log1p(gases) / _STEP), axis=0, return_index=True, return_inverse=True
    )
    close = KDTree(cells).query_pairs(_STEPS_APART, p=np.inf, output_type="ndarray")
    pairs = [first[close], np.column_stack([np.arange(len(gases)), first[cell_of]])]
    for chosen in map(list, combinations(range(gases.shape[1]), _FIGURES_IN_COMMON)):
        rows = np.flatnonzero((gases[:, chosen] > 1).all(1))
        _, first, same = np.unique(gases[rows][:, chosen], True, True, axis=0)
        pairs.append(np.column_stack([rows, rows[first[same]]]))
    one, other = np.concatenate(pairs).T
    links = coo_array((np.ones(len(one), bool), (one, other)), shape=(len(gases), len(gases)))
    return connected_components(links, directed=False)[1]


def dealt(labels: Integers, groups: Integers, seed: int) -> Integers:
    """Each case's fold. Groups are shuffled and dealt like cards, a class at a time."""
    _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), labels[first]))
    return np.asarray(np.argsort(order)[group_of] % FOLDS)
