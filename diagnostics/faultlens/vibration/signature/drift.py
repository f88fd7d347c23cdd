"""The wide view: distances that count for little along the ways in which the classes drift."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.vibration.signature.covariance import (
    group_means,
    least_by_class,
    scatter,
    squared_distances,
    whitener,
)
from faultlens.vibration.split import groups_of

_DRIFT_WEIGHT = 0.25
_PATH_RIDGE = 0.02
_MOST_TURNS = 4


def _between_cells(means: Floats, labels: Integers) -> Floats:
    classes, labels = np.unique(labels, return_inverse=True)
    deviations = means - group_means(means, labels, len(classes))[labels]
    return _DRIFT_WEIGHT * scatter(deviations, len(means) - len(classes))


def _path(deviations: Floats) -> Floats:
    """Directions that span one class's cells, scaled to take its drift out of a distance."""
    values, vectors = np.linalg.eigh(deviations.astype(np.float64) @ deviations.T)
    lengths = np.sqrt(values.clip(0) + _PATH_RIDGE * values.mean() + 1e-6)
    return np.asarray((vectors / lengths).T @ deviations, np.float32)


@dataclass(frozen=True)
class Drift:
    whitener: Floats
    means: Floats  # cells x traits, whitened
    labels: Integers  # of the cells
    centres: Floats  # classes x traits
    paths: Floats  # a row for each cell

    @classmethod
    def fit(cls, rows: Floats, cells: Integers, labels: Integers, views: Integers) -> "Drift":
        means = group_means(rows, cells, len(labels))
        metric = whitener(scatter(rows - means[cells]) + _between_cells(means, labels), views)
        means = means @ metric
        centres = group_means(means, labels, int(labels[-1]) + 1)
        paths = [_path(means[own] - centres[labels[own]]) for own in groups_of(labels)]
        return cls(metric, means, labels, centres, np.concatenate(paths))

    def measure(self, rows: Floats) -> tuple[Floats, Floats]:
        """For each class, the log distance to its nearest cell, and to the path through them."""
        points = rows @ self.whitener
        nearest = least_by_class(squared_distances(points, self.means), self.labels)
        along = points @ self.paths.T - np.einsum("ct,ct->c", self.centres[self.labels], self.paths)
        firsts = np.flatnonzero(np.diff(self.labels, prepend=-1))
        central = squared_distances(points, self.centres)
        off_path = central - np.add.reduceat(np.square(along), firsts, axis=1)
        return np.log(nearest) / 2, np.log(np.maximum(off_path, 1e-4 * central)) / 2


def left_out_distances(
    rows: Floats, cells: Integers, labels: Integers, views: Integers
) -> tuple[Flags, Floats]:
    """How each operating point would look if it were new: the rows that tell, and their distances.

    Each turn leaves out one operating point of every class that has another.
    """
    means = group_means(rows, cells, len(labels))
    within = scatter(rows - means[cells])
    turns = (np.arange(len(labels)) - np.searchsorted(labels, labels)) % _MOST_TURNS
    turns[np.bincount(labels)[labels] == 1] = -1
    distances = np.zeros((len(rows), int(labels[-1]) + 1))
    for turn in range(int(turns.max()) + 1):
        kept, tested = turns != turn, turns[cells] == turn
        metric = whitener(within + _between_cells(means[kept], labels[kept]), views)
        squares = squared_distances(rows[tested] @ metric, means[kept] @ metric)
        distances[tested] = np.log(least_by_class(squares, labels[kept])) / 2
    telling = turns[cells] >= 0
    return telling, distances[telling]
