"""Training and teaching. A model is its file."""

from pathlib import Path
from typing import TYPE_CHECKING

from faultlens.api.inputs import File, Labels, labels_of
from faultlens.api.results import Findings, table_of_rows
from faultlens.api.running import job_context
from faultlens.core.recipe import Recipe

if TYPE_CHECKING:
    from faultlens.core.manifest import Manifest

_OUTCOME = "named_rightly", "called_unknown"


def train(labels: Labels, out: File, recipe: Recipe | None = None) -> "Manifest":
    """Learn the classes, and write the model.

    `labels` is a labels table or such a DataFrame, a folder of classes, a labelled stack, or a
    mapping from each class to its signals.
    """
    from faultlens.jobs import train as job

    return job.train(job.TrainSpec(labels_of(labels), Path(out), recipe or Recipe()), job_context())


def model_info(model: File) -> "Manifest":
    from faultlens.store.model_file import read_manifest

    return read_manifest(Path(model))


def teach(model: File, labels: Labels, out: File, *, method: str | None = None) -> Findings:
    """Write a new model that knows these too. The table sets it beside the old, class by class."""
    from faultlens.jobs import teach as job
    from faultlens.reports.review_wording import change_text

    spec = job.TeachSpec(Path(model), labels_of(labels), Path(out), method)
    change = job.teach(spec, job_context())
    header = "class", "is_new", *(f"{side}_{name}" for side in ("old", "new") for name in _OUTCOME)
    rows = (
        [
            own.name,
            int(own.is_new),
            *(getattr(side, name, None) for side in (own.old, own.new) for name in _OUTCOME),
        ]
        for own in change.classes
    )
    return Findings(change_text(change), table_of_rows(header, rows))
