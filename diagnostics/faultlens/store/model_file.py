"""A vibration model as one file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from faultlens.core.manifest import FORMAT_VERSION, Manifest, Model
from faultlens.core.output import replacing
from faultlens.core.text import tr
from faultlens.store.model_zip import ARRAYS, opened, read_arrays, zipped

SUFFIX = ".flmodel"
_MANIFEST = "manifest.json"
_EXAMPLES = "examples.safetensors"  # apart, since a scan need not read them


def model_bytes(model: Model) -> bytes:
    return zipped(_MANIFEST, model.manifest, {ARRAYS: model.arrays, _EXAMPLES: model.kept})


def save_model(model: Model, path: Path) -> None:
    with replacing(path, is_model=True) as draft:
        draft.write_bytes(model_bytes(model))


@contextmanager
def _opened(path: Path, content: bytes | None = None) -> Iterator[tuple[ZipFile, Manifest]]:
    damaged = tr("is damaged, or is not a FaultLens model. Export or train it again.")
    with opened(path, _MANIFEST, FORMAT_VERSION, damaged, content) as (archive, fields):
        yield archive, Manifest.model_validate(fields)


def read_manifest(path: Path) -> Manifest:
    with _opened(path) as (_, manifest):
        return manifest


def load_model(path: Path, content: bytes | None = None, with_examples: bool = False) -> Model:
    """Given its `content`, the path only names it."""
    with _opened(path, content) as (archive, manifest):
        has_examples = with_examples and _EXAMPLES in archive.namelist()
        kept = read_arrays(archive, _EXAMPLES) if has_examples else None
        model = Model(manifest, read_arrays(archive), kept)
        finite = all(np.isfinite(array).all() for array in model.arrays.values())
        if not (finite and len(model.held_out_novelty) and len(model.fingerprints)):
            raise ValueError("an array is empty or not finite")
        for answers in model.held_out_answers if manifest.format_version > 1 else ():
            in_range = answers.min() >= 0 and answers.max() <= max(1, len(manifest.classes) - 1)
            if not in_range or answers.shape != model.held_out_novelty.shape:
                raise ValueError("the held-out answers do not fit")
        return model
