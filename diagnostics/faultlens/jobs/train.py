"""Train a model on labelled data."""

from dataclasses import dataclass, field
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import naming
from faultlens.core.manifest import Manifest
from faultlens.core.output import check_output
from faultlens.core.recipe import Recipe
from faultlens.jobs.example_reading import Labels, entries_of, file_of, gather_examples
from faultlens.store.model_file import save_model


@dataclass(frozen=True)
class TrainSpec:
    labels: Labels
    out: Path
    recipe: Recipe = field(default_factory=Recipe)


def train(spec: TrainSpec, context: Context) -> Manifest:
    """Emits a `LossPoint` as training goes."""
    entries = entries_of(spec.labels)
    check_output(spec.out, [file_of(spec.labels), file_of(spec.labels) / "labels.csv"])
    examples, expects = gather_examples(entries, spec.recipe, context.part(0, 0.08))

    from faultlens.vibration.learning import learn  # torch is slow to import

    with naming(file_of(spec.labels)):
        model = learn(examples, expects, spec.recipe, context.part(0.08, 1))
    context.check()
    save_model(model, spec.out)
    return model.manifest
