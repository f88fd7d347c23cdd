"""Transformers on the Overview."""

from pathlib import Path

import numpy as np

from faultlens.core.context import Context
from faultlens.core.gases import KEY_GASES
from faultlens.core.text import tr, tr_count
from faultlens.dga.assessment import Assessment
from faultlens.jobs.dga.fleet import load_fleet
from faultlens.jobs.workspace.standing import Backdrop, Standing
from faultlens.reports.dga import wording
from faultlens.reports.event_wording import provenance

_MOST_LISTED, _TREND_SAMPLES = 50, 60


def _graded(found: Assessment, row: int) -> tuple[str, str]:
    status, diagnosis = found.ieee_status[row], found.diagnoses[row]
    words = tr("{fault}, status {status}", fault=wording.fault_name(diagnosis), status=status)
    if status == 3:
        return "urgent", words
    if status == 2 or diagnosis != "NF":
        return "attention", words
    if wording.is_overdue(found, row):
        return "attention", tr("Its next sample is overdue")
    return "well", tr("Gases normal")


def _standing(found: Assessment, row: int, place: int) -> Standing:
    samples, owner = found.samples, found.samples.owner(row)
    own = samples[(samples.owners == samples.owners[row]) & ~np.isnat(samples.times)]
    own = own[own.in_order()[-_TREND_SAMPLES:]]
    trend = np.column_stack([own.times.view(np.int64), own.gases[:, : len(KEY_GASES)].sum(1)])
    return Standing(
        "transformer",
        owner.id,
        owner.name,
        *_graded(found, row),
        source=f"{tr('Oil samples')} {provenance(owner.simulated, False)}".strip(),
        data_at=float(trend[-1, 0]) if len(trend) else None,
        backdrop=Backdrop(0, trend),
        place=place,
    )


def transformer_standings(folder: Path, context: Context) -> list[Standing]:
    """The worst, and one line for the rest of a large fleet."""
    if not (fleet := load_fleet(folder, context)):
        return []
    listed, rest = fleet.latest[:_MOST_LISTED], fleet.latest[_MOST_LISTED:]
    found = [_standing(fleet.assessment, row, place) for place, row in enumerate(listed)]
    if rest:
        name = tr_count("{count} more transformer", "{count} more transformers", len(rest))
        grade, words = _graded(fleet.assessment, rest[0])
        words = tr("At worst: {state}", state=words)
        found.append(
            Standing("transformer", 0, name, grade, words, tr("Oil samples"), place=len(found))
        )
    return found
