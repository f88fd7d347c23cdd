"""Which cases train and which test. It is settled before anything is scaled or generated."""

from collections.abc import Mapping

import numpy as np

from faultlens.core.arrays import Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.gases import CLASSES
from faultlens.core.text import listed, tr

Sizes = Mapping[int, tuple[int, int]]  # for a place in CLASSES, how many train and how many test
_PUBLISHED = {"NF": (80, 20), "D1": (15, 5), "D2": (15, 5), "T12": (15, 5), "T3": (15, 5)}
_FEWEST_OF_A_CLASS, _TESTED_SHARE = 5, 0.25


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


def own_sizes(labels: Integers, context: Context) -> Sizes:
    sizes = {}
    for label, count in enumerate(np.bincount(labels).tolist()):
        if count >= _FEWEST_OF_A_CLASS:
            tested = round(count * _TESTED_SHARE)
            sizes[label] = count - tested, tested
        elif count:
            context.notice(
                tr(
                    "{name} is left out, as it has fewer than {fewest} cases.",
                    name=CLASSES[label],
                    fewest=_FEWEST_OF_A_CLASS,
                )
            )
    if len(sizes) < 2:
        raise InputError(
            tr(
                "the study needs two classes with at least {fewest} cases each.",
                fewest=_FEWEST_OF_A_CLASS,
            )
        )
    return sizes


def split(labels: Integers, groups: Integers, sizes: Sizes, seed: int) -> tuple[Integers, Integers]:
    """A class's groups are lined up by chance. Training draws from one end and testing from the
    other, so at most one group of near-duplicates in each class can fall on both sides."""
    order = np.argsort(np.random.default_rng(seed).permutation(len(labels))[groups], kind="stable")
    lines = [(order[labels[order] == label], *counts) for label, counts in sizes.items()]
    return (
        np.concatenate([line[:trained] for line, trained, _ in lines]),
        np.concatenate([line[-tested:] for line, _, tested in lines]),
    )
