"""A run of the published gas method, as a folder of tables and pictures."""

from dataclasses import astuple
from pathlib import Path

import numpy as np

from faultlens.core.gas_study import REMEDIES, Estimate, Study
from faultlens.core.gases import CLASSES, KEY_GASES
from faultlens.core.output import make_folder
from faultlens.reports.dga.study import answer_charts, error_chart, map_charts
from faultlens.reports.drawing import write_picture
from faultlens.reports.table_file import Rows, write_table

_HEADERS = {
    "accuracy.csv": (
        "remedy",
        *(name + end for name in ("accuracy", "gain") for end in ("", "_low", "_high")),
        "mean_squared_error",
    ),
    "samples.csv": ("seed", *KEY_GASES, "label", *REMEDIES),
    "confusion.csv": ("remedy", "label", *CLASSES),
    "training_set.csv": ("seed", *KEY_GASES, "label", "generated"),
}
_PICTURES = "tsne.png", "errors.png", "samples.png"
FILE_NAMES = (*_HEADERS, *_PICTURES)


def _cells(estimate: Estimate | None) -> list[float | None]:
    return [round(each, 4) for each in astuple(estimate)] if estimate else [None] * 3


def _accuracy(study: Study) -> Rows:
    for score in study.scores:
        yield score.remedy, *_cells(score.accuracy), *_cells(score.gain), round(score.test_error, 5)


def _samples(study: Study) -> Rows:
    for run in study.runs:
        for gases, *labels in zip(run.gases.tolist(), run.labels, *run.answers, strict=True):
            yield run.seed, *gases, *(CLASSES[label] for label in labels)


def _confusion(study: Study) -> Rows:
    for remedy, counts in zip(REMEDIES, study.confusion.tolist(), strict=True):
        for label in study.classes:
            yield remedy, CLASSES[label], *counts[label]


def _training_set(study: Study) -> Rows:
    for run in study.runs:
        own = run.training
        shown = np.where(own.generated[:, None], own.gases.round(3), own.gases).tolist()
        for gases, label, generated in zip(shown, own.labels, own.generated, strict=True):
            yield run.seed, *gases, CLASSES[label], int(generated)


def write_study(study: Study, folder: Path) -> None:
    make_folder(folder)
    tables = _accuracy, _samples, _confusion, _training_set
    for (name, header), rows in zip(_HEADERS.items(), tables, strict=True):
        write_table(folder / name, header, rows(study))
    pictures = map_charts(study), [error_chart(study)], answer_charts(study)
    for name, charts in zip(_PICTURES, pictures, strict=True):
        if charts:
            write_picture(charts, folder / name)
        else:
            (folder / name).unlink(missing_ok=True)  # an earlier study's would mislead
