"""Load a model, and look after the user's library of them."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from faultlens.core.arrays import Floats
from faultlens.core.cache import version_of
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.manifest import Manifest, Model
from faultlens.core.output import check_output
from faultlens.store.library import free_path, model_paths
from faultlens.store.model_file import load_model, read_manifest, save_model

if TYPE_CHECKING:
    from faultlens.vibration.judge import Judge


@dataclass(frozen=True)
class ModelEntry:
    path: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def needs_torch(self) -> bool:
        """Loading it holds the interpreter for a third of a second, which a window cannot spare."""
        return self.manifest.method != "signature"

    def scores_like(self, other: "ModelEntry | None") -> bool:
        """True of a copy that differs in its threshold alone."""
        alike = {"threshold": self.manifest.threshold}
        return other is not None and other.manifest.model_copy(update=alike) == self.manifest


@dataclass(frozen=True)
class CopyModelSpec:
    model: Path
    out: Path | None  # by default, a new file in the library
    threshold: float | None = None  # a novelty to save in place of the model's own


def judge_of(model: Model, path: Path) -> "Judge":
    from faultlens.vibration.judge import Judge  # slow to import

    with naming(path):
        return Judge(model)


@lru_cache(maxsize=2)
def _judge_in(path: Path, *identity: object) -> "Judge":
    return judge_of(load_model(path), path)


def load_judge(path: Path) -> "Judge":
    """A program that judges short signals in a loop reads the model once."""
    with naming(path):
        identity = path.absolute(), version_of(path)
    return _judge_in(path, *identity)


def list_models(extra: tuple[Path, ...], context: Context) -> list[ModelEntry]:
    """The library, then `extra`. A damaged file is reported, and hides none of the others."""
    entries = []
    for path in (*model_paths(), *extra):
        try:
            entries.append(ModelEntry(path, read_manifest(path)))
        except InputError as error:
            context.notice(str(error))
    return entries


def held_out_novelty(model: Path, context: Context) -> Floats:
    return load_model(model).held_out_novelty


def import_model(file: Path, context: Context) -> Path:
    load_judge(file)  # proves that the weights fit the manifest
    return copy_model(CopyModelSpec(file, None), context)


def copy_model(spec: CopyModelSpec, context: Context) -> Path:
    model = load_model(spec.model, with_examples=True)
    out = spec.out or free_path(spec.model.stem)
    check_output(out, [spec.model], is_model=True)
    save_model(model if spec.threshold is None else model.with_threshold(spec.threshold), out)
    return out
