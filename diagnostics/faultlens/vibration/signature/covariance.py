"""Covariances of many traits from few windows."""

import numpy as np

from faultlens.core.arrays import Floats, Integers

_SHRINKAGE = 0.25
_NEAREST = 1e-4
_LEAST_VARIANCE = 1e-4  # a pure tone never varies, and must not make rounding look strange


def group_means(rows: Floats, groups: Integers, count: int) -> Floats:
    order = np.argsort(groups, kind="stable")
    firsts = np.searchsorted(groups[order], np.arange(count))
    sums = np.add.reduceat(rows[order], firsts, dtype=np.float64)
    return np.asarray(sums / np.bincount(groups)[:, None], np.float32)


def scatter(deviations: Floats, freedom: int | None = None) -> Floats:
    return np.asarray(deviations.T @ deviations / max(1, freedom or len(deviations)), np.float64)


def whitener(covariance: Floats, views: Integers) -> Floats:
    """The matrix after which plain distance is Mahalanobis distance.

    The covariance is first drawn towards its diagonal, and that towards each view's mean.
    """
    from scipy.linalg import cholesky, lapack  # slow to import, and scans do without it

    variances = covariance.diagonal()
    of_views = np.bincount(views, variances) / np.maximum(np.bincount(views), 1)
    target = (variances + of_views[views]) / 2 + _LEAST_VARIANCE
    shrunk = (1 - _SHRINKAGE) * covariance + np.diag(_SHRINKAGE * target)
    return np.ascontiguousarray(lapack.dtrtri(cholesky(shrunk))[0], np.float32)


def least_by_class(by_cell: Floats, labels: Integers) -> Floats:
    """Rows x cells to rows x classes."""
    return np.minimum.reduceat(by_cell, np.flatnonzero(np.diff(labels, prepend=-1)), axis=1)


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """Whitened points x centres, and never so small that their logarithms tell of rounding."""
    # In float64, since two large sums are subtracted.
    points, centres = points.astype(np.float64), centres.astype(np.float64)
    squares = np.square(points).sum(1)[:, None] + np.square(centres).sum(1)
    return np.asarray(np.maximum(squares - 2 * points @ centres.T, _NEAREST * points.shape[1]))
