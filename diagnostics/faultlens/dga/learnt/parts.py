"""Two learners. scikit-learn fits them, and they are kept as plain arrays that numpy can run."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.gases import CLASSES

_TREES, _DEPTH = 100, 10
_BLOCK = 256  # samples whose walk through the forest stays in the processor's cache
_CASES_A_CLOUD, _MOST_CLOUDS = 100, 8


def _levelled(tree: Any) -> tuple[Integers, Floats, Floats]:
    """As a complete tree, in which node n leads to 2n and 2n + 1. An early leaf fills its place."""
    levels = [np.zeros(1, int)]
    for _ in range(_DEPTH):
        nodes = levels[-1][:, None]
        children = np.hstack([tree.children_left[nodes], tree.children_right[nodes]])
        levels.append(np.where(children < 0, nodes, children).ravel())
    forks = np.concatenate([levels[0], *levels[:-1]])  # there is no node 0
    return tree.feature[forks].clip(0), tree.threshold[forks], tree.value[levels[-1], 0]


@dataclass(frozen=True)
class Forest:
    """Extremely randomised trees. Their cuts are drawn by chance, so none is a case's value."""

    features: Integers  # trees x nodes
    cuts: Floats  # trees x nodes
    leaves: Floats  # trees x leaves x CLASSES

    @classmethod
    def fit(
        cls, features: Floats, labels: Integers, seed: int, weights: Floats | None = None
    ) -> Self:
        from sklearn.ensemble import ExtraTreesClassifier

        fitted = ExtraTreesClassifier(
            _TREES,
            criterion="entropy",
            max_depth=_DEPTH,
            min_samples_leaf=2,
            max_features=0.3,
            random_state=seed,
        ).fit(features, labels, weights)
        trees = [_levelled(each.tree_) for each in fitted.estimators_]
        asked, cuts, shares = map(np.stack, zip(*trees, strict=True))
        leaves = np.zeros((*cuts.shape, len(CLASSES)), np.float32)
        leaves[..., fitted.classes_] = shares
        return cls(asked.astype(np.uint8), cuts.astype(np.float32), leaves)

    def probabilities(self, features: Floats) -> Floats:
        trees, width = self.cuts.shape
        asked, starts = self.features.astype(np.intp), width * np.arange(trees)[:, None]
        leaves = self.leaves.reshape(-1, len(CLASSES))
        totals = np.empty((len(features), len(CLASSES)))
        for first in range(0, len(features), _BLOCK):
            block = features[first : first + _BLOCK]
            rows, places = block.shape[1] * np.arange(len(block)), starts + np.ones(len(block), int)
            for _ in range(width.bit_length() - 1):
                goes_right = block.take(asked.take(places) + rows) > self.cuts.take(places)
                places += places - starts
                places += goes_right
            totals[first : first + _BLOCK] = leaves.take(places - width, 0).sum(0)
        return np.asarray(totals / trees)


@dataclass(frozen=True)
class Clouds:
    """Where the cases lie: a Gaussian mixture."""

    centres: Floats  # clouds x gases
    whiteners: Floats  # clouds x gases x gases
    peaks: Floats  # each cloud's log-density at its centre, but for a constant

    @classmethod
    def fit(cls, points: Floats, seed: int) -> Self:
        from sklearn.mixture import GaussianMixture

        count = int(np.clip(len(np.unique(points, axis=0)) // _CASES_A_CLOUD, 1, _MOST_CLOUDS))
        fitted = GaussianMixture(count, reg_covar=0.1, max_iter=500, random_state=seed).fit(points)
        whiteners = fitted.precisions_cholesky_
        return cls(fitted.means_, whiteners, np.log(fitted.weights_ * np.linalg.det(whiteners)))

    def log_density(self, points: Floats) -> Floats:
        whitened = (points - self.centres[:, None]) @ self.whiteners
        return np.asarray(np.logaddexp.reduce(self.peaks[:, None] - (whitened**2).sum(-1) / 2))

    def draw(self, count: int, seed: int) -> Floats:
        chance = np.random.default_rng(seed)
        sizes = np.exp(self.peaks) / np.linalg.det(self.whiteners)
        chosen = chance.choice(len(sizes), count, p=sizes / sizes.sum())
        white = chance.normal(size=(count, 1, self.centres.shape[1]))
        return np.asarray(
            self.centres[chosen] + (white @ np.linalg.inv(self.whiteners)[chosen])[:, 0]
        )
