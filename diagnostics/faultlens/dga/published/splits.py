"""Which cases train and which test. It is settled before anything is scaled or generated."""

from collections.abc import Mapping

import numpy as np

from faultlens.core.arrays import Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.gases import CLASSES, Cases
from faultlens.core.text import listed, tr
from faultlens.dga.learnt.folds import families

Sizes = Mapping[int, tuple[int, int]]  # for a place in CLASSES, how many train and how many test
_PUBLISHED = {"NF": (80, 20), "D1": (15, 5), "D2": (15, 5), "T12": (15, 5), "T3": (15, 5)}
_FEWEST_OF_A_CLASS, _FEWEST_TRAINED, _TESTED_SHARE = 5, 2, 0.25


def published_sizes(labels: Integers) -> Sizes:
    counts = dict(zip(CLASSES, np.bincount(labels, minlength=len(CLASSES)), strict=True))
    if short := [name for name, sizes in _PUBLISHED.items() if counts[name] < sum(sizes)]:
        raise InputError(
            tr(
                "the published experiment needs 100 cases of NF, and 20 each of D1, D2, T12 and "
                "T3. There are too few of {classes}.",
                classes=listed(f"{name} ({counts[name]})" for name in short),
            )
        )
    return {CLASSES.index(name): sizes for name, sizes in _PUBLISHED.items()}


def own_sizes(cases: Cases, context: Context) -> Sizes:
    """Near-duplicates count as one, and all that is not tested may train."""
    sizes, groups = {}, families(cases.gases)
    for label in np.unique(cases.labels).tolist():
        own = groups[cases.labels == label]
        if (distinct := len(np.unique(own))) >= _FEWEST_OF_A_CLASS:
            tested = round(distinct * _TESTED_SHARE)
            sizes[label] = len(own) - tested, tested
        else:
            context.notice(
                tr(
                    "{name} is left out, as it has fewer than {fewest} distinct cases.",
                    name=CLASSES[label],
                    fewest=_FEWEST_OF_A_CLASS,
                )
            )
    if len(sizes) < 2:
        raise InputError(
            tr(
                "the study needs two classes with at least {fewest} distinct cases each.",
                fewest=_FEWEST_OF_A_CLASS,
            )
        )
    return sizes


def split(labels: Integers, groups: Integers, sizes: Sizes, seed: int) -> tuple[Integers, Integers]:
    """A class's groups are lined up by chance, and testing draws from the end.

    No near-duplicate of a tested case trains, whatever its label.
    """
    order = np.argsort(np.random.default_rng(seed).permutation(len(labels))[groups], kind="stable")
    tested = np.concatenate([order[labels[order] == own][-sizes[own][1] :] for own in sizes])
    rest = order[~np.isin(groups[order], groups[tested])]
    trained = {own: rest[labels[rest] == own][: sizes[own][0]] for own in sizes}
    if short := [CLASSES[own] for own, rows in trained.items() if len(rows) < _FEWEST_TRAINED]:
        raise InputError(
            tr(
                "The cases of {classes} are too like those that are tested to learn from.",
                classes=listed(short),
            )
        )
    return np.concatenate(list(trained.values())), tested
