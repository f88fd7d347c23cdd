"""A model as one file: a zip of a JSON manifest and safetensors arrays. Nothing in it can run."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from faultlens.core.errors import InputError, naming
from faultlens.core.limits import MAX_MODEL_BYTES
from faultlens.core.manifest import FORMAT_VERSION, Manifest, Model
from faultlens.core.output import replacing
from faultlens.core.text import tr

SUFFIX = ".flmodel"
_MANIFEST, _ARRAYS = "manifest.json", "arrays.safetensors"
_EXAMPLES = "examples.safetensors"  # apart, since a scan need not read them
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    SafetensorError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


def model_bytes(model: Model) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(_MANIFEST, model.manifest.model_dump_json(indent=1))
        for member, arrays in ((_ARRAYS, model.arrays), (_EXAMPLES, model.kept)):
            if arrays:
                in_order = {name: np.asarray(array, order="C") for name, array in arrays.items()}
                archive.writestr(member, safetensors.numpy.save(in_order))
    return content.getvalue()


def save_model(model: Model, path: Path) -> None:
    with replacing(path, is_model=True) as draft:
        draft.write_bytes(model_bytes(model))


@contextmanager
def _opened(path: Path, content: bytes | None = None) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    with naming(path):
        try:
            with zipfile.ZipFile(path if content is None else io.BytesIO(content)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                    raise InputError(
                        tr("unpacks to more than {limit} MiB.", limit=MAX_MODEL_BYTES // 2**20)
                    )
                fields = json.loads(archive.read(_MANIFEST))
                if fields["format_version"] > FORMAT_VERSION:
                    raise InputError(tr("was made by a later FaultLens. Upgrade to open it."))
                yield archive, Manifest.model_validate(fields)
        except _DAMAGE as error:
            raise InputError(
                tr("is damaged, or is not a FaultLens model. Export or train it again.")
            ) from error


def read_manifest(path: Path) -> Manifest:
    with _opened(path) as (_, manifest):
        return manifest


def load_model(path: Path, content: bytes | None = None, with_examples: bool = False) -> Model:
    """Given its `content`, the path only names it."""
    with _opened(path, content) as (archive, manifest):
        has_examples = with_examples and _EXAMPLES in archive.namelist()
        kept = safetensors.numpy.load(archive.read(_EXAMPLES)) if has_examples else None
        model = Model(manifest, safetensors.numpy.load(archive.read(_ARRAYS)), kept)
        finite = all(np.isfinite(array).all() for array in model.arrays.values())
        if not (finite and len(model.held_out_novelty) and len(model.fingerprints)):
            raise ValueError("an array is empty or not finite")
        for answers in model.held_out_answers if manifest.format_version > 1 else ():
            in_range = answers.min() >= 0 and answers.max() <= max(1, len(manifest.classes) - 1)
            if not in_range or answers.shape != model.held_out_novelty.shape:
                raise ValueError("the held-out answers do not fit")
        return model
