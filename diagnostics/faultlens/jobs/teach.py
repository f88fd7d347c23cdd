"""Teach a model more, from labelled recordings."""

from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from faultlens.core.change import Change
from faultlens.core.context import Context
from faultlens.core.errors import naming
from faultlens.core.output import check_output
from faultlens.jobs.example_reading import Labels, entries_of, files_of, read_examples
from faultlens.jobs.models import judge_of
from faultlens.store.model_file import load_model, save_model


@dataclass(frozen=True)
class TeachSpec:
    model: Path
    labels: Labels
    out: Path
    method: str | None = None  # by default the model's own


def teach(spec: TeachSpec, context: Context) -> Change:
    from faultlens.vibration.teaching import compared, taught  # slow to import

    check_output(spec.out, chain([spec.model], files_of(spec.labels)), is_model=True)
    base = load_model(spec.model, with_examples=True)
    judge_of(base, spec.model)
    manifest = base.manifest
    fresh = read_examples(entries_of(spec.labels), manifest.expects, context.part(0, 0.1))
    recipe = (
        replace(manifest.recipe, method=spec.method, steps=None) if spec.method else manifest.recipe
    )
    with naming(spec.model):
        model = taught(base, fresh, manifest.expects, recipe, context.part(0.1, 0.95))
    change = compared(base, model, fresh, context)
    save_model(model, spec.out)
    return change
