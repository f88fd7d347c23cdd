"""An asset's labels as a folder that `faultlens train` and `faultlens teach` read."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.output import draft_for, make_folder, unused_path
from faultlens.core.text import tr
from faultlens.io.labels import TABLE_IN_A_FOLDER
from faultlens.jobs.workspace.exports import write_waveform
from faultlens.reports.table_file import write_table
from faultlens.store.workspace import assets, events, versions
from faultlens.store.workspace.database import Workspace

_COLUMNS = "file", "label", "condition", "channel"


@dataclass(frozen=True)
class TrainingSetSpec:
    workspace: Path
    asset_id: int
    out: Path  # a folder that is empty, or not yet there
    fresh: bool = False  # make a new folder inside it


def export_training_set(spec: TrainingSetSpec, context: Context) -> Path:
    out = unused_path(spec.out, "training-set") if spec.fresh else spec.out
    with naming(out):
        if out.exists() and any(out.iterdir()):
            raise InputError(tr("is not empty. Name a new folder."))
    draft = make_folder(draft_for(out))
    try:
        with Workspace(spec.workspace) as workspace, workspace.transaction(writes=False):
            _write(workspace, spec.asset_id, draft, context)
        with naming(out):
            if out.exists():
                out.rmdir()
            return draft.rename(out)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _write(workspace: Workspace, asset_id: int, folder: Path, context: Context) -> None:
    from faultlens.jobs.review.event_examples import condition_of, expectation_of, learnable

    asset = assets.asset_with(workspace, asset_id)
    with naming(asset.name):
        labelled = learnable(workspace, asset_id, context)
    model_id, rows = asset.model_id, []
    expects = versions.model_with(workspace, model_id)[1].manifest.expects if model_id else None
    for number, (event_id, decision) in enumerate(labelled):
        context.progress(number / len(labelled), tr("Exporting"))
        event, capture = events.whole_event(workspace, event_id)
        write_waveform(event, capture, file := folder / f"event-{event_id}.h5")
        expects = expects or expectation_of(event, capture)
        channel = event.channel - capture.first_channel if expects.per_channel else None
        rows.append((file.name, decision.text, condition_of(decision), channel))
    write_table(folder / TABLE_IN_A_FOLDER, _COLUMNS, rows)
