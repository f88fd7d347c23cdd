"""Many dimensions on a page."""

import numpy as np

from faultlens.core.arrays import Floats

_PERPLEXITY = 30
_ITERATIONS = 400


def flat_map(points: Floats) -> Floats:
    """By t-SNE: neighbours stay neighbours, but longer distances mean little."""
    from sklearn.manifold import TSNE  # slow to import

    if len(points) < 4 or not np.ptp(points, axis=0).any():
        return np.zeros((len(points), 2))
    perplexity = min(_PERPLEXITY, (len(points) - 1) / 3)
    start = "pca" if points.shape[1] > 1 else "random"
    mapping = TSNE(perplexity=perplexity, max_iter=_ITERATIONS, init=start, random_state=0)
    return np.asarray(mapping.fit_transform(points))
