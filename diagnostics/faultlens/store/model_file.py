"""A vibration model as one file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from faultlens.core.manifest import FORMAT_VERSION, Manifest, Model
from faultlens.core.text import tr
from faultlens.store.versioned_zip import (
    ARRAYS,
    VersionedZip,
    ZipKind,
    opened,
    save_model_zip,
    zipped,
)

SUFFIX = ".flmodel"
_KIND = ZipKind("manifest.json", FORMAT_VERSION)
_EXAMPLES = "examples.safetensors"  # apart, since a scan need not read them


def model_bytes(model: Model) -> bytes:
    return zipped(_KIND, model.manifest, {ARRAYS: model.arrays, _EXAMPLES: model.kept})


def save_model(model: Model, path: Path) -> None:
    save_model_zip(model_bytes(model), path)


@contextmanager
def _opened(path: Path, content: bytes | None = None) -> Iterator[tuple[VersionedZip, Manifest]]:
    damaged = tr("is damaged, or is not a FaultLens model. Export or train it again.")
    with opened(path, _KIND, damaged, content) as file:
        yield file, Manifest.model_validate(file.fields)


def read_manifest(path: Path) -> Manifest:
    with _opened(path) as (_, manifest):
        return manifest


def load_model(path: Path, content: bytes | None = None, with_examples: bool = False) -> Model:
    """Given its `content`, the path only names it."""
    with _opened(path, content) as (file, manifest):
        kept = file.arrays(_EXAMPLES) if with_examples and file.has(_EXAMPLES) else None
        model = Model(manifest, file.arrays(), kept)
        finite = all(np.isfinite(array).all() for array in model.arrays.values())
        if not (finite and len(model.held_out_novelty) and len(model.fingerprints)):
            raise ValueError("an array is empty or not finite")
        for answers in model.held_out_answers if manifest.format_version > 1 else ():
            in_range = answers.min() >= 0 and answers.max() <= max(1, len(manifest.classes) - 1)
            if not in_range or answers.shape != model.held_out_novelty.shape:
                raise ValueError("the held-out answers do not fit")
        return model
