"""Asking where a report or a bundle should go, and writing it."""

from collections.abc import Sequence
from math import inf
from pathlib import Path

from faultlens.core.text import tr
from faultlens.jobs.evidence.bundle import write_bundle
from faultlens.jobs.evidence.deferred import write_report
from faultlens.jobs.evidence.selection import EvidenceSpec
from faultlens.store.bundle_file import SUFFIX
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.file_dialogs import ask_to_save


def ask_for_evidence(
    page: Page,
    as_report: bool,
    asset_id: int,
    event_ids: Sequence[int] = (),
    period: tuple[float, float] = (-inf, inf),
) -> None:
    def save(path: Path) -> None:
        spec = EvidenceSpec(page.shelf.plant.folder, path, asset_id, event_ids, *period)
        job, title = (
            (write_report, tr("Report")) if as_report else (write_bundle, tr("Evidence bundle"))
        )
        page.errands.start(job, spec, page.report_saved, title=title, in_child=True)

    stem = f"event-{event_ids[0]}" if len(event_ids) == 1 else "fault-review"
    kind, suffix = (tr("Report"), ".pdf") if as_report else (tr("Evidence bundle"), SUFFIX)
    ask_to_save(page, kind, stem + suffix, save)
