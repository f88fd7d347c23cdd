"""A scan of a whole folder, boiled down to a line for each file, for a window to list."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Integers
from faultlens.core.context import Context, Notice, Progress
from faultlens.core.output import unused_path
from faultlens.core.pace import Pace
from faultlens.core.verdicts import Scanned, Status
from faultlens.jobs.scan import ScanSpec, scan

_PROGRESS_S = 0.1


@dataclass(frozen=True)
class FolderScan:
    """The files with the highest share of unknown windows come first."""

    spec: ScanSpec
    files: list[str]  # within the folder
    counts: Integers  # files x `Status`
    events: Integers
    failures: tuple[str, ...]
    notices: tuple[str, ...]
    is_any_simulated: bool
    is_all_simulated: bool

    def path_of(self, row: int) -> Path:
        return self.spec.sources[0].file / self.files[row]


def scan_folder(spec: ScanSpec, context: Context) -> FolderScan:
    """The verdicts go to the table alone. Any events go to a new table beside it."""
    notices: dict[str, None] = {}
    simulated: set[bool] = set()
    pace = Pace(_PROGRESS_S, at_once=True)

    def emit(event: object) -> None:
        if isinstance(event, Notice):
            notices[event.message] = None
        elif isinstance(event, Scanned):
            simulated.add(event.simulated)
        elif isinstance(event, Progress) and pace.is_due():
            context.emit(event)

    if spec.finds_events and (out := spec.out):
        spec = replace(spec, events_out=unused_path(out.parent, f"{out.stem}-events", out.suffix))
    summary = scan(spec, Context(emit, context.is_cancelled))
    counts = np.array([[own.counts[status] for status in Status] for own in summary.files])
    order = np.argsort(-counts[:, Status.UNKNOWN] / counts.sum(1).clip(1), kind="stable")
    depth = len(spec.sources[0].file.parts)
    return FolderScan(
        spec,
        ["/".join(summary.files[row].file.parts[depth:]) for row in order],
        counts[order],
        np.array([own.events for own in summary.files])[order],
        summary.failures,
        tuple(notices),
        any(simulated),
        all(simulated),
    )
