"""Train a model on labelled data."""

from dataclasses import dataclass, field
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import naming
from faultlens.core.manifest import Manifest, Model
from faultlens.core.output import check_output
from faultlens.core.recipe import Recipe
from faultlens.jobs.example_reading import Labels, entries_of, file_of, files_of, gather_examples
from faultlens.store.library import free_path
from faultlens.store.model_file import save_model


@dataclass(frozen=True)
class TrainSpec:
    labels: Labels
    out: Path
    recipe: Recipe = field(default_factory=Recipe)


@dataclass(frozen=True)
class LibraryTrainSpec:
    labels: Labels
    name: str
    recipe: Recipe = field(default_factory=Recipe)


def _fit(labels: Labels, recipe: Recipe, context: Context) -> Model:
    examples, expects = gather_examples(entries_of(labels), recipe, context.part(0, 0.08))

    from faultlens.vibration.learning import learn  # slow to import

    with naming(file_of(labels)):
        return learn(examples, expects, recipe, context.part(0.08, 1))


def train(spec: TrainSpec, context: Context) -> Manifest:
    """Emits a `LossPoint` as training goes."""
    check_output(spec.out, files_of(spec.labels), is_model=True)
    model = _fit(spec.labels, spec.recipe, context)
    save_model(model, spec.out)
    return model.manifest


def train_into_library(spec: LibraryTrainSpec, context: Context) -> Path:
    """The file is named last, in case another model took the name meanwhile."""
    check_output(free_path(spec.name))
    model = _fit(spec.labels, spec.recipe, context)
    save_model(model, path := free_path(spec.name))
    return path
