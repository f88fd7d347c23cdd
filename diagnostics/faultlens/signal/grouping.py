"""Gathering any number of points into a few groups of like ones."""

import numpy as np
from scipy.cluster import hierarchy

from faultlens.core.arrays import Floats, Integers

_SAMPLED, _STRAYS, _STRAY_ROUNDS = 1500, 150, 3
_BLOCK_VALUES = 2**17  # so that a block of distances stays in the cache


def _nearest(points: Floats, anchors: Floats) -> tuple[Integers, Floats]:
    lengths, doubled = np.square(anchors).sum(1), np.ascontiguousarray(-2 * anchors.T)
    nearest, step = np.empty(len(points), int), max(1, _BLOCK_VALUES // len(anchors))
    for first in range(0, len(points), step):
        gaps = points[first : first + step] @ doubled
        gaps += lengths
        gaps.argmin(1, nearest[first : first + step])
    return nearest, np.linalg.norm(points - anchors[nearest], axis=1)


def grouped(points: Floats, reach: float, most: int) -> Integers:
    """A group for each point. Groups whose points lie within `reach` on average are joined.

    A sample is linked, and the rest go with the nearest of it. The points furthest from the
    sample are added to it, so that a rare kind is not lost among a common one.
    """
    if len(points) < 2:
        return np.zeros(len(points), int)
    points = np.asarray(points - points.mean(0), np.float32)
    anchors = points[np.sort(np.random.default_rng(0).permutation(len(points))[:_SAMPLED])]
    nearest, distances = _nearest(points, anchors)
    for _ in range(_STRAY_ROUNDS * (len(points) > _SAMPLED)):
        strays = points[np.argsort(distances)[-_STRAYS:]]
        own, closer = _nearest(points, strays)
        nearest = np.where(closer < distances, len(anchors) + own, nearest)
        anchors, distances = np.concatenate([anchors, strays]), np.minimum(closer, distances)
    tree = hierarchy.linkage(anchors, "average")
    height = max(reach, tree[-most, 2] if len(tree) >= most else 0)
    return np.unique(hierarchy.fcluster(tree, height, "distance")[nearest], return_inverse=True)[1]
