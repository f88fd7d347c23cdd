"""Test a model on labelled data, or run the paper's experiment of adding a class each round."""

import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.examples import Examples, class_key, fingerprints
from faultlens.core.limits import MIN_CLASS_WINDOWS
from faultlens.core.output import check_output, make_folder, unused_path
from faultlens.core.recipe import Recipe
from faultlens.core.rejection import Trial
from faultlens.core.text import tr
from faultlens.jobs.example_plan import plan_examples
from faultlens.jobs.example_reading import (
    Labels,
    entries_of,
    file_of,
    files_of,
    gather_examples,
    read_planned,
)
from faultlens.jobs.models import load_judge
from faultlens.reports.rejection_figure import write_figure
from faultlens.reports.trial_tables import write_curves, write_table
from faultlens.vibration.split import split

_WRITERS = {"table.csv": write_table, "curves.csv": write_curves, "curves.svg": write_figure}
_MOST_TEST_WINDOWS_PER_CLASS, _MOST_TEST_WINDOWS = 100_000, 1_000_000
_TEST_SHARE = 0.25
_REDRAW_S = 0.1


@dataclass(frozen=True)
class TrialSpec:
    labels: Labels
    model: Path
    out: Path | None = None  # a folder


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


def _check_report(folder: Path | None, labels: Labels) -> None:
    """The folder itself is made last, so that a failure leaves nothing behind."""
    if folder and folder.exists():
        for name in _WRITERS:
            check_output(folder / name, files_of(labels))
    elif folder:
        check_output(next(f for f in (folder, *folder.parents) if f.parent.exists()))


def write_report(spec: ReportSpec, context: Context) -> Path:
    folder = make_folder(unused_path(spec.out, "rejection-curves") if spec.fresh else spec.out)
    for name, write in _WRITERS.items():
        write(spec.trials, folder / name)
    return folder


def run_trial(spec: TrialSpec, context: Context) -> Trial:
    """Emits the `Trial` so far as it grows. Classes that the model lacks are the unknown ones."""
    entries = entries_of(spec.labels)
    _check_report(spec.out, spec.labels)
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
    parts: list[tuple[np.ndarray, ...]] = []
    trained_on = set(judge.fingerprints.tolist())
    seen, redraw_at = 0, 0.0

    def so_far() -> Trial:
        labels, predicted, novelty = map(np.concatenate, zip(*parts, strict=True))
        names = manifest.class_names, plan.class_names
        return Trial(*names, manifest.threshold, plan.simulated, labels, predicted, novelty)

    for rows, windows in read_planned(plan, manifest.expects, context.part(0.1, 1)):
        scores = judge.detector.score(windows, context)
        parts.append((plan.origins.labels[rows], scores.label, scores.novelty))
        seen += len(trained_on.intersection(fingerprints(windows).tolist()))
        if time.monotonic() > redraw_at:
            context.emit(so_far())
            redraw_at = time.monotonic() + _REDRAW_S
    trial = so_far()
    if seen:
        context.notice(
            tr(
                "{seen:,} of these {count:,} windows were used to train this model, so the "
                "figures for known classes flatter it. Test on other recordings.",
                seen=seen,
                count=len(trial.labels),
            )
        )
    if spec.out:
        write_report(ReportSpec((trial,), spec.out), context)
    return trial


def _learning_order(examples: Examples, first: tuple[str, ...]) -> tuple[str, ...]:
    by_key = {class_key(name): name for name in examples.class_names}
    for name in first:
        if class_key(name) not in by_key:
            choices = ", ".join(examples.class_names)
            raise InputError(
                tr("has no class “{name}”. It has: {choices}", name=name, choices=choices)
            )
    if len(by_key) < 2:
        raise InputError(tr("has one class, and the experiment needs another to be unknown."))
    return tuple(dict.fromkeys([*(by_key[class_key(name)] for name in first), *by_key.values()]))


def run_rounds(spec: RoundsSpec, context: Context) -> tuple[Trial, ...]:
    """Emits each round's `Trial`. Test windows are set aside first, and never inform Ω."""
    if spec.rounds < 1:
        raise InputError(tr("There must be at least one round."))
    entries = entries_of(spec.labels)
    _check_report(spec.out, spec.labels)
    examples, expects = gather_examples(entries, spec.recipe, context.part(0, 0.03))

    from faultlens.vibration.judge import Judge  # torch is slow to import
    from faultlens.vibration.learning import learn, require_windows

    trials = []
    with naming(file_of(spec.labels)):
        order = _learning_order(examples, spec.order)
        rounds = min(spec.rounds, len(order) - 1)
        examples = examples.of_classes(order)
        fewest = round(MIN_CLASS_WINDOWS / (1 - _TEST_SHARE))
        require_windows(examples.of_classes(order[:rounds]), fewest, expects.window_s)
        kept, test = split(examples.origins, expects.window_samples, _TEST_SHARE, spec.recipe.seed)
        for known in range(1, rounds + 1):
            step = context.part(0.03, 1).step(known - 1, rounds)
            model = learn(examples[kept].of_classes(order[:known]), expects, spec.recipe, step)
            tested = examples[test | (examples.origins.labels >= known)]
            scores = Judge(model).detector.score(tested.windows, step)
            results = tested.origins.labels, scores.label, scores.novelty
            threshold = model.manifest.threshold
            trials.append(Trial(order[:known], order, threshold, examples.simulated, *results))
            context.emit(trials[-1])
    if spec.out:
        write_report(ReportSpec(tuple(trials), spec.out), context)
    return tuple(trials)
