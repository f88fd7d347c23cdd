"""The examples that a model carries, so that it can learn more once its archives are gone."""

import json
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Integers
from faultlens.core.examples import Examples, Origins
from faultlens.core.recording import Source
from faultlens.vibration.split import groups_of

_MOST_VALUES = 2**24
_FEWEST_OF_A_CLASS = 30
_FULL_SCALE = 32_767


def _shares(counts: Integers, most: int) -> Integers:
    """Small classes stay whole, and the large ones share what is left."""
    ceilings = np.arange(_FEWEST_OF_A_CLASS, max(_FEWEST_OF_A_CLASS, counts.max()) + 1)
    fitting = ceilings[np.minimum(counts, ceilings[:, None]).sum(1) <= most]
    return np.asarray(np.minimum(counts, fitting.max(initial=_FEWEST_OF_A_CLASS)))


def _thinned(examples: Examples) -> Examples:
    """Conditions share a class's room in the same way, so that a rare one is not lost."""
    origins, random = examples.origins, np.random.default_rng(0)
    shares, kept = _shares(examples.counts(), _MOST_VALUES // examples.windows[0].size), []
    for rows, share in zip(groups_of(origins.labels), shares, strict=True):
        parts = groups_of(origins.conditions[rows])
        for part, count in zip(parts, _shares(np.array(list(map(len, parts))), share), strict=True):
            kept.append(random.choice(rows[part], count, replace=False))
    return examples[np.sort(np.concatenate(kept))]


def packed(examples: Examples) -> dict[str, np.ndarray]:
    """As 16-bit numbers about each window's own mean, which is as fine as most loggers are."""
    kept = _thinned(examples)
    means = kept.windows.mean(-1, keepdims=True)
    centred = kept.windows - means
    steps = np.abs(centred).max(-1, keepdims=True) / np.float32(_FULL_SCALE)
    names = {
        "classes": kept.class_names,
        "conditions": kept.condition_names,
        "files": kept.file_names(),
    }
    return {
        "samples": (centred / np.where(steps > 0, steps, 1)).round().astype(np.int16),
        "means": means,
        "steps": steps,
        "origins": np.stack(list(vars(kept.origins).values())).astype(np.int64),
        "marks": kept.marks,
        "rpm": kept.source_rpm.astype(np.float64),
        "names": np.frombuffer(json.dumps(names).encode(), np.uint8),
    }


def unpacked(
    arrays: dict[str, np.ndarray], simulated: bool, most_of_a_class: int | None
) -> Examples:
    rows: Integers | slice = slice(None)
    if most_of_a_class:
        by_class = groups_of(Origins(*arrays["origins"]).labels)
        rows = np.concatenate([own[:: 1 + (len(own) - 1) // most_of_a_class] for own in by_class])
    names = json.loads(arrays["names"].tobytes())
    return Examples(
        arrays["samples"][rows] * arrays["steps"][rows] + arrays["means"][rows],
        Origins(*arrays["origins"][:, rows]),
        tuple(names["classes"]),
        tuple(names["conditions"]),
        simulated,
        tuple(Source(Path(name)) for name in names["files"]),
        arrays["rpm"],
        tuple(names["files"]),
        arrays["marks"][rows],
    )
