"""The paper's experiment, beside no remedy, SMOTE and class weights."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import stats

from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.gas_study import REMEDIES, Estimate, PresetName, Run, Score, Study, TrainingSet
from faultlens.core.gases import Cases
from faultlens.core.text import tr
from faultlens.dga.learnt.evidence import evidence_of, log_levels
from faultlens.dga.learnt.folds import families
from faultlens.dga.learnt.learning import confusion_of
from faultlens.dga.published.augment import MinMax, by_smote, by_wgan_gp
from faultlens.dga.published.network import Lesson, Questions, train_and_answer
from faultlens.dga.published.presets import PRESETS, Preset
from faultlens.dga.published.splits import Sizes, split
from faultlens.signal.embedding import flat_map

_SEEDS_AT_ONCE = 10
_MOST_MAPPED = 80  # real, and generated, of each class


def _questions(gases: Floats, trained: Cases, preset: Preset) -> Questions:
    """The real training cases alone set the scale."""
    classes = np.unique(trained.labels)
    if not preset.with_rules:
        scaled = MinMax(trained.gases, preset.in_logs).scaled(gases)
        return Questions(scaled, np.zeros((len(gases), len(classes))))
    evidence, known = evidence_of(gases), evidence_of(trained.gases).measures
    scaled = (evidence.measures - known.mean(0)) / known.std(0).clip(0.1)
    return Questions(scaled, (evidence.rule_scores / 2 + evidence.dlt_vote)[:, classes])


def _run(
    cases: Cases,
    rows: tuple[Integers, Integers],
    grown: TrainingSet,
    preset: Preset,
    seed: int,
    context: Context,
) -> Run:
    real, test = cases[rows[0]], cases[rows[1]]
    classes = np.unique(real.labels)

    def lesson(own: Cases | TrainingSet, weights: Floats) -> Lesson:
        targets = np.searchsorted(classes, own.labels)
        return Lesson(_questions(own.gases, real, preset), targets, weights)

    weights = np.where(grown.generated, preset.generated_weight, 1.0)
    lessons = {
        "none": lesson(real, np.ones(len(real))),
        "wgan_gp": lesson(grown, weights),
        "smote": lesson(by_smote(real, preset, seed), weights),
        "class_weights": lesson(real, 1 / np.bincount(real.labels)[real.labels]),
    }
    questions = _questions(test.gases, real, preset)
    probabilities, curves = train_and_answer(
        [lessons[remedy] for remedy in REMEDIES], questions, preset, seed, context
    )
    errors = ((probabilities - (test.labels[:, None] == classes)) ** 2).mean((1, 2))
    answers = classes[probabilities.argmax(2)]
    return Run(seed, grown, rows[1], test.gases, test.labels, answers, errors, curves)


def runs_of(
    cases: Cases, sizes: Sizes, preset: Preset, seeds: Sequence[int], context: Context
) -> Iterator[Run]:
    groups = families(cases.gases)
    for first in range(0, len(seeds), _SEEDS_AT_ONCE):
        batch = seeds[first : first + _SEEDS_AT_ONCE]
        part = context.part(first / len(seeds), (first + len(batch)) / len(seeds))
        splits = [split(cases.labels, groups, sizes, seed) for seed in batch]
        grown = by_wgan_gp([cases[rows] for rows, _ in splits], preset, batch[0], part.part(0, 0.9))
        for number, seed in enumerate(batch):
            step = part.part(0.9, 1).step(number, len(batch))
            yield _run(cases, splits[number], grown[number], preset, seed, step)


def _mean_of(values: Floats, least: float) -> Estimate:
    mean, reach = values.mean(), stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return Estimate(*np.clip([mean, mean - reach, mean + reach], least, 1).tolist())


def scores_of(runs: Sequence[Run]) -> Iterator[Score]:
    """Student's intervals over the seeds or, for one seed, Wilson's over its test cases."""
    right = np.array([run.answers == run.labels for run in runs])
    accuracies = right.mean(2).T
    for number, remedy in enumerate(REMEDIES):
        if len(runs) > 1:
            accuracy = _mean_of(accuracies[number], 0)
            gain = _mean_of(accuracies[number] - accuracies[0], -1) if number else None
        else:
            tally = stats.binomtest(int(right[0, number].sum()), right.shape[2])
            low, high = tally.proportion_ci(method="wilson")
            accuracy, gain = Estimate(float(tally.statistic), float(low), float(high)), None
        yield Score(remedy, accuracy, gain, float(np.mean([r.test_errors[number] for r in runs])))


def study(
    cases: Cases, sizes: Sizes, preset: PresetName, seeds: Sequence[int], context: Context
) -> Study:
    runs = tuple(runs_of(cases, sizes, PRESETS[preset], seeds, context.part(0, 0.95)))
    context.progress(0.95, tr("Mapping real and generated samples"))
    shown = runs[0].training
    kinds = 2 * shown.labels + shown.generated
    mapped = np.concatenate([np.flatnonzero(kinds == k)[:_MOST_MAPPED] for k in np.unique(kinds)])
    points = flat_map(log_levels(shown.gases[mapped]))
    confusion = np.sum([[confusion_of(run.labels, own) for own in run.answers] for run in runs], 0)
    return Study(preset, tuple(sizes), runs, tuple(scores_of(runs)), confusion, mapped, points)
