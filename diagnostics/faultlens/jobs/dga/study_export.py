"""Saving a run of the published method that is already on the screen."""

from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.gas_study import Study
from faultlens.core.output import unused_path
from faultlens.reports.dga.study_folder import write_study


@dataclass(frozen=True)
class SaveStudySpec:
    study: Study
    folder: Path  # in which it gets a folder of its own


def save_study(spec: SaveStudySpec, context: Context) -> Path:
    write_study(spec.study, out := unused_path(spec.folder, "gas-study"))
    return out
