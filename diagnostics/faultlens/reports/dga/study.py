"""A run of the published gas method, as charts and tables."""

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.gas_study import REMEDIES, Estimate, Study
from faultlens.core.gases import CLASSES
from faultlens.core.text import tr, tr_count
from faultlens.reports.axes import round_axis
from faultlens.reports.card_content import percent
from faultlens.reports.dga.card import confusion_table
from faultlens.reports.estimates import with_interval
from faultlens.reports.figures import Axis, Chart, Series, Table

_COMPARED = REMEDIES.index("none"), REMEDIES.index("wgan_gp")  # as in the paper


def _remedy_names() -> list[str]:
    names = {
        "none": tr("No augmentation"),
        "wgan_gp": tr("WGAN-GP"),
        "smote": tr("SMOTE"),
        "class_weights": tr("Class weights"),
    }
    return [names[remedy] for remedy in REMEDIES]


def _map_axis(name: str, places: Floats) -> Axis:
    return round_axis(name, places.min() - 1, places.max() + 1)


def map_charts(study: Study) -> list[Chart]:
    """One map, of which each grown class is shown in turn."""
    training, (x, y) = study.runs[0].training, study.map_points.T
    labels, generated = training.labels[study.mapped], training.generated[study.mapped]
    axes = _map_axis(tr("t-SNE 1 (no unit)"), x), _map_axis(tr("t-SNE 2 (no unit)"), y)
    charts = []
    for label in np.unique(labels[generated]):
        made, real = (labels == label) & generated, (labels == label) & ~generated
        series = [
            Series(tr("Generated"), "crosses", x[made], y[made]),
            Series(tr("Given"), "dots", x[real], y[real]),
        ]
        title = tr("{name}: given and generated samples", name=CLASSES[label])
        charts.append(Chart(title, *axes, series))
    return charts


def error_chart(study: Study) -> Chart:
    curves = 100 * np.mean([run.error_curves for run in study.runs], 0)
    epochs = np.arange(1.0, curves.shape[1] + 1)
    return Chart(
        tr("Error on the training set"),
        round_axis(tr("Epoch"), 0, len(epochs), least_step=1),
        round_axis(tr("Mean squared error"), 0, curves.max(), "%"),
        [Series(name, "line", epochs, y) for name, y in zip(_remedy_names(), curves, strict=True)],
    )


def answer_charts(study: Study) -> list[Chart]:
    run, names = study.runs[0], _remedy_names()
    samples = np.arange(1.0, len(run.labels) + 1)
    across = round_axis(tr("Test sample"), 0, len(samples), least_step=1)
    ticks = [(float(place), CLASSES[label]) for place, label in enumerate(study.classes)]
    upright = Axis(tr("Class"), -0.5, len(ticks) - 0.5, ticks)
    truth = np.searchsorted(study.classes, run.labels).astype(float)
    charts = []
    for remedy in _COMPARED:
        answers = np.searchsorted(study.classes, run.answers[remedy]).astype(float)
        wrong = answers != truth
        series = [
            Series(tr("True class"), "dots", samples, truth, plain=True),
            Series(tr("Wrong answer"), "crosses", samples[wrong], answers[wrong]),
        ]
        title = tr("{remedy}: each test sample, seed {seed}", remedy=names[remedy], seed=run.seed)
        charts.append(Chart(title, across, upright, series))
    return charts


def study_charts(study: Study) -> list[Chart]:
    return [*map_charts(study), error_chart(study), *answer_charts(study)]


def _interval(estimate: Estimate) -> str:
    return tr("{low} to {high}", low=percent(estimate.low), high=percent(estimate.high))


def _gain(gain: Estimate) -> str:
    return with_interval(100 * gain.value, 100 * gain.low, 100 * gain.high, "+.1f")


def _accuracy_table(study: Study) -> Table:
    header = [tr("Training"), tr("Accuracy"), tr("95% interval"), tr("Mean squared error")]
    rows = [
        [name, percent(score.accuracy.value), _interval(score.accuracy), percent(score.test_error)]
        for name, score in zip(_remedy_names(), study.scores, strict=True)
    ]
    if len(study.runs) > 1:
        header.append(tr("Gain in points"))
        for row, score in zip(rows, study.scores, strict=True):
            row.append(_gain(score.gain) if score.gain else "")
    title = tr_count(
        "Accuracy on {cases:,} test cases, none generated ({preset} settings, {count} seed)",
        "Accuracy on {cases:,} test cases, none generated ({preset} settings, {count} seeds)",
        len(study.runs),
        cases=len(study.runs[0].labels),
        preset=tr("the paper's") if study.preset == "paper" else tr("our best"),
    )
    return Table(title, header, rows)


def _size_table(study: Study) -> Table:
    run = study.runs[0]
    labels, generated = run.training.labels, run.training.generated
    parts = labels[~generated], labels[generated], run.labels
    rows = [[CLASSES[c], *(f"{np.sum(part == c):,}" for part in parts)] for c in study.classes]
    header = [tr("Class"), tr("Given, to train"), tr("Generated, to train"), tr("Given, to test")]
    return Table(tr("Samples"), header, rows)


def _confusion(study: Study, remedy: int) -> Table:
    counts = study.confusion[remedy]
    title = tr("{remedy}: what each class was called", remedy=_remedy_names()[remedy])
    names = [CLASSES[label] for label in study.classes]
    return confusion_table(title, counts[np.ix_(study.classes, study.classes)], names)


def study_tables(study: Study) -> list[Table]:
    return [_accuracy_table(study), _size_table(study), *(_confusion(study, r) for r in _COMPARED)]
