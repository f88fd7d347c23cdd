"""Test a model on labelled data, or run the paper's experiment of adding a class each round."""

from dataclasses import dataclass, field
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.examples import Examples, fingerprints
from faultlens.core.labels import class_key
from faultlens.core.limits import FEWEST_CLASS_WINDOWS, FEWEST_CLASSES
from faultlens.core.output import check_folder, make_folder, unused_path
from faultlens.core.pace import Pace
from faultlens.core.recipe import Recipe
from faultlens.core.rejection import Trial
from faultlens.core.text import listed, tr, tr_count
from faultlens.jobs.example_plan import plan_examples
from faultlens.jobs.example_reading import (
    Labels,
    entries_of,
    file_of,
    files_of,
    gather_examples,
    read_planned,
)
from faultlens.jobs.leave_out import TEST_SHARE
from faultlens.jobs.models import load_judge
from faultlens.reports.rejection_charts import write_figure
from faultlens.reports.trial_tables import write_curves, write_results
from faultlens.vibration.split import split

_WRITERS = {"table.csv": write_results, "curves.csv": write_curves, "curves.svg": write_figure}
_MOST_TEST_WINDOWS_PER_CLASS, _MOST_TEST_WINDOWS = 100_000, 1_000_000
_REDRAW_S = 0.1


@dataclass(frozen=True)
class TrialSpec:
    labels: Labels
    model: Path


@dataclass(frozen=True)
class RoundsSpec:
    labels: Labels
    recipe: Recipe = field(default_factory=Recipe)
    order: tuple[str, ...] = ()  # the first classes to learn; the rest follow as labelled
    rounds: int = 6
    out: Path | None = None  # a folder


@dataclass(frozen=True)
class ReportSpec:
    trials: tuple[Trial, ...]
    out: Path  # a folder
    fresh: bool = False  # make a new folder inside it, and so replace nothing


def check_report(folder: Path | None, labels: Labels) -> None:
    if folder:
        check_folder(folder, _WRITERS, files_of(labels))


def write_report(spec: ReportSpec, context: Context) -> Path:
    folder = make_folder(unused_path(spec.out, "rejection-curves") if spec.fresh else spec.out)
    for name, write in _WRITERS.items():
        write(spec.trials, folder / name)
    return folder


def run_trial(spec: TrialSpec, context: Context) -> Trial:
    """Emits the `Trial` so far as it grows. Classes that the model lacks are the unknown ones."""
    entries = entries_of(spec.labels)
    context.progress(0, tr("Loading the model"))
    judge = load_judge(spec.model)
    manifest = judge.manifest
    plan = plan_examples(
        entries,
        manifest.expects,
        context.part(0, 0.1),
        most_per_class=_MOST_TEST_WINDOWS_PER_CLASS,
        most_in_all=_MOST_TEST_WINDOWS,
    )
    parts: list[Trial] = []
    trained_on = set(judge.fingerprints.tolist())
    seen, redraw = 0, Pace(_REDRAW_S, at_once=True)

    for rows, windows in read_planned(plan, manifest.expects, context.part(0.1, 1)):
        origins = plan.origins[rows]
        scores = judge.detector.score(windows, plan.source_rpm[origins.sources], context)
        parts.append(judge.trial(scores, origins.labels, plan.class_names, plan.simulated))
        seen += len(trained_on.intersection(fingerprints(windows).tolist()))
        if redraw.is_due():
            context.emit(Trial.joined(parts))
    trial = Trial.joined(parts)
    if seen:
        context.notice(
            tr(
                "{seen:,} of these {count:,} windows were used to train this model, so the "
                "figures for known classes flatter it. Test on other recordings.",
                seen=seen,
                count=len(trial.labels),
            )
        )
    return trial


def _learning_order(examples: Examples, first: tuple[str, ...], fewest: int) -> tuple[str, ...]:
    by_key = {class_key(name): name for name in examples.class_names}
    for name in first:
        if class_key(name) not in by_key:
            choices = listed(examples.class_names)
            raise InputError(
                tr("has no class “{name}”. It has: {choices}", name=name, choices=choices)
            )
    if len(by_key) <= fewest:
        raise InputError(
            tr_count(
                "has one class, and the experiment needs another to be unknown.",
                "has {count} classes, and the experiment needs another to be unknown.",
                len(by_key),
            )
        )
    return tuple(dict.fromkeys([*(by_key[class_key(name)] for name in first), *by_key.values()]))


def run_rounds(spec: RoundsSpec, context: Context) -> tuple[Trial, ...]:
    """Emits each round's `Trial`. Test windows are set aside first, and never set a threshold."""
    if spec.rounds < 1:
        raise InputError(tr("There must be at least one round."))
    entries = entries_of(spec.labels)
    check_report(spec.out, spec.labels)
    examples, expects = gather_examples(entries, spec.recipe, context.part(0, 0.03))

    from faultlens.vibration.judge import Judge  # slow to import
    from faultlens.vibration.learning import learn, require_windows

    trials = []
    with naming(file_of(spec.labels)):
        method = spec.recipe.chosen_method
        order = _learning_order(examples, spec.order, FEWEST_CLASSES[method])
        rounds = range(FEWEST_CLASSES[method], len(order))[: spec.rounds]
        examples = examples.of_classes(order)
        fewest = round(FEWEST_CLASS_WINDOWS[method] / (1 - TEST_SHARE))
        require_windows(examples.of_classes(order[: rounds[-1]]), fewest, expects.window_s)
        kept, test = split(examples.origins, expects.window_samples, TEST_SHARE, spec.recipe.seed)
        for index, known in enumerate(rounds):
            step = context.part(0.03, 1).step(index, len(rounds))
            model = learn(examples[kept].of_classes(order[:known]), expects, spec.recipe, step)
            trials.append(
                Judge(model).test(examples[test | (examples.origins.labels >= known)], step)
            )
            context.emit(trials[-1])
    if spec.out:
        write_report(ReportSpec(tuple(trials), spec.out), context)
    return tuple(trials)
