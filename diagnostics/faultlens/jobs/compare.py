"""Put the methods side by side on the user's own data."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from faultlens.core.card import Comparison
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming, not_allowed
from faultlens.core.output import check_folder, make_folder
from faultlens.core.recipe import METHODS, Recipe
from faultlens.core.text import listed, tr
from faultlens.jobs.example_reading import Labels, entries_of, file_of, files_of, gather_examples
from faultlens.jobs.leave_out import study
from faultlens.reports.comparison_table import write_comparison

FILE_NAME = "comparison.csv"


@dataclass(frozen=True)
class CompareSpec:
    labels: Labels
    recipe: Recipe = field(default_factory=Recipe)
    methods: tuple[str, ...] = ("signature", "vae", "ensemble")
    most_turns: int = 3
    out: Path | None = None  # a folder


@dataclass(frozen=True)
class ExportComparisonSpec:
    comparison: Comparison
    out: Path


def compare(spec: CompareSpec, context: Context) -> Comparison:
    """Every method gets the same turns. Emits the `Comparison` so far after each method."""
    if not spec.methods:
        raise not_allowed("methods", tr("none"), listed(METHODS))
    entries = entries_of(spec.labels)
    if spec.out:
        check_folder(spec.out, [FILE_NAME], files_of(spec.labels))
    examples, expects = gather_examples(entries, spec.recipe, context.part(0, 0.02))
    methods = dict.fromkeys(replace(spec.recipe, method=m).chosen_method for m in spec.methods)
    comparison = Comparison(
        data=file_of(spec.labels).name, simulated=examples.simulated, recipe=spec.recipe, studies=()
    )
    for index, method in enumerate(methods):
        step = context.part(0.02, 1).step(index, len(methods))
        recipe = replace(spec.recipe, method=method)
        found = study(examples, expects, recipe, step, most_turns=spec.most_turns, with_all=True)
        comparison = comparison.model_copy(update={"studies": (*comparison.studies, found)})
        context.emit(comparison)
    if all(each.training_s is None for each in comparison.studies):
        with naming(file_of(spec.labels)):
            cause = comparison.studies[0].skipped[0]
            raise InputError(tr("no method could be tested. {cause}", cause=cause))
    if spec.out:
        write_comparison(comparison, make_folder(spec.out) / FILE_NAME)
    return comparison


def export_comparison(spec: ExportComparisonSpec, context: Context) -> Path:
    write_comparison(spec.comparison, spec.out)
    return spec.out
