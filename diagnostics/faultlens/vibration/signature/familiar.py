"""How far a window lies from each cell, by the way that the cell itself scatters."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.vibration.signature.covariance import (
    group_means,
    scatter,
    squared_distances,
    whitener,
)
from faultlens.vibration.split import groups_of

_MOST_AXES, _MOST_AXES_IN_ALL = 32, 8192
_BACKGROUND_WEIGHT = 0.5
_NEAREST = 0.05  # of a typical squared distance: nearer still is no more familiar


def _pooled_scatter(residuals: Floats, cells: Integers) -> Floats:
    """Cells are scaled to one size first, so that a restless one does not drown the rest."""
    sizes = np.bincount(cells, np.square(residuals).sum(1)) / np.bincount(cells) + 1e-9
    return scatter(residuals * np.sqrt(np.median(sizes) / sizes, dtype=np.float32)[cells, None])


def _own_shape(residuals: Floats, windows: int, rank: int) -> tuple[Floats, float, float]:
    """A cell's widest axes, its variance off them, and half its log determinant.

    The fewer its windows, the more it keeps the round shape that all cells share.
    """
    count, traits = residuals.shape
    kept = min(rank, count - 1, traits - 1)
    few = count < traits
    gram = residuals @ residuals.T if few else residuals.T @ residuals
    values, vectors = np.linalg.eigh(gram.astype(np.float64) / count)
    total = max(float(values.sum()), 1e-2 * traits)
    values, vectors = values[::-1][:kept].clip(1e-9), vectors[:, ::-1][:, :kept]
    if few:
        vectors = residuals.T @ vectors / np.sqrt(count * values)
    trust = windows / (windows + traits)
    shared = (1 - trust) * total / traits
    rest = shared + trust * max(0, total - values.sum()) / (traits - kept)
    along = np.maximum(shared + trust * values, rest)
    axes = np.zeros((rank, traits), np.float32)
    axes[:kept] = (vectors * np.sqrt(1 / rest - 1 / along)).T
    return axes, rest, float(np.log(along).sum() + (traits - kept) * np.log(rest)) / 2


@dataclass(frozen=True)
class Familiar:
    whitener: Floats
    means: Floats  # cells x traits, whitened
    axes: Floats  # cells x axes x traits, scaled by how much each one shortens a distance
    variances: Floats
    log_volumes: Floats
    background: Floats  # whitens all the windows together
    middle: Floats  # of them all, whitened by it

    @classmethod
    def fit(cls, rows: Floats, cells: Integers, windows: Integers, views: Integers) -> "Familiar":
        """`windows` counts each cell's rows without the overlaps."""
        means = group_means(rows, cells, len(windows))
        residuals = rows - means[cells]
        pooled = whitener(_pooled_scatter(residuals, cells), views)
        rank = max(1, min(_MOST_AXES, _MOST_AXES_IN_ALL // len(windows), int(windows.max())))
        shapes = [
            _own_shape(residuals[own] @ pooled, count, rank)
            for own, count in zip(groups_of(cells), windows.tolist(), strict=True)
        ]
        axes, variances, log_volumes = map(np.array, zip(*shapes, strict=True))
        middle = rows.mean(0, keepdims=True)
        background = whitener(scatter(rows - middle), views)
        cell_parts = means @ pooled, axes, variances, log_volumes
        return cls(pooled, *cell_parts, background, middle @ background)

    def _log_distances(self, points: Floats, cells: slice) -> Floats:
        axes, means = self.axes[cells], self.means[cells]
        along = (points @ axes.reshape(-1, axes.shape[-1]).T).reshape(-1, *axes.shape[:2])
        along -= np.einsum("crt,ct->cr", axes, means)
        plain = squared_distances(points, means) / self.variances[cells]
        least = np.maximum(1e-4 * plain, _NEAREST * axes.shape[-1])
        squares = np.maximum(plain - np.einsum("ncr,ncr->nc", along, along), least)
        return np.asarray(np.log(squares) / 2)

    def unlikelihood(self, rows: Floats) -> Floats:
        """Rows x cells of log distances, in which a cell that is broad counts as further away."""
        log_distances = self._log_distances(rows @ self.whitener, slice(None))
        return log_distances + self.log_volumes / len(self.whitener)

    def strangeness(self, rows: Floats, cells: Integers) -> Floats:
        """Of each row in the given cell. What is odd for every class counts for less."""
        points, log_distances = rows @ self.whitener, np.zeros(len(rows))
        for own in groups_of(cells):
            cell = int(cells[own[0]])
            log_distances[own] = self._log_distances(points[own], slice(cell, cell + 1))[:, 0]
        odd = squared_distances(rows @ self.background, self.middle)[:, 0]
        return np.asarray(log_distances - _BACKGROUND_WEIGHT * np.log(odd) / 2)
