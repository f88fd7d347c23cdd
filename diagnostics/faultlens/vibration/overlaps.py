"""More windows from the same signal: those that lie across each two that touch."""

from collections.abc import Iterator

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.examples import Examples

_AMPLE_WINDOWS, _AMPLE_SAMPLES = 2000, 2**27


def overlaps(examples: Examples, most_hops: int) -> Iterator[tuple[Floats, Integers, Integers]]:
    """Blocks of new windows for the small classes, each with the rows of its two halves."""
    windows, origins = examples.windows, examples.origins
    size = windows.shape[-1]
    order = np.lexsort((origins.starts, origins.channels, origins.sources, origins.labels))
    early, late = origins[order[:-1]], origins[order[1:]]
    touching = late.starts - early.starts == size
    for key in ("sources", "channels", "records", "labels", "conditions"):
        touching &= getattr(early, key) == getattr(late, key)
    ample = min(_AMPLE_WINDOWS, _AMPLE_SAMPLES // windows[0].size // len(examples.class_names))
    for label, count in enumerate(examples.counts()):
        pairs = np.flatnonzero(touching & (early.labels == label))
        first, second = order[pairs], order[pairs + 1]
        hops = min(most_hops, ample // count) if len(pairs) else 0
        for cut in (size * hop // hops for hop in range(1, hops)):
            halves = windows[first, :, cut:], windows[second, :, :cut]
            yield np.concatenate(halves, -1), first, second


def with_overlaps(examples: Examples, most_hops: int) -> tuple[Floats, Integers]:
    """All the windows and their labels. A network would memorise a small class without them."""
    labels = examples.origins.labels
    blocks = [(windows, labels[first]) for windows, first, _ in overlaps(examples, most_hops)]
    windows, all_labels = zip((examples.windows, labels), *blocks, strict=True)
    return np.concatenate(windows), np.concatenate(all_labels)
