"""Keeping a scan: its verdicts or events as a table, or a report."""

from pathlib import Path

from faultlens.core.text import tr
from faultlens.jobs.evidence.deferred import ScanReportSpec, report_on_a_scan
from faultlens.jobs.scan import ScanSpec
from faultlens.jobs.scan_export import (
    ExportEventsSpec,
    ExportVerdictsSpec,
    export_events,
    export_verdicts,
)
from faultlens.reports.table_file import TABLE_SUFFIXES
from faultlens_desktop.pages.archive.scanner import Scanner
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.file_dialogs import ask_to_export


def ask_to_export_a_scan(page: Page, scanner: Scanner, as_events: bool) -> None:
    source, scanned, model = scanner.source, page.shelf.scanned, page.shelf.scanned_with
    assert source
    assert scanned
    assert model
    events, threshold = tuple(scanner.events), page.shelf.threshold_of(model)
    if scanner.stopped_early:
        page.banner.show_notice(tr("The scan stopped early, so its later windows are missing."))

    def save(path: Path) -> None:
        def saved(_: object) -> None:
            page.report_saved(path)

        start = page.errands.start
        if path.suffix.casefold() == ".pdf":  # it scans again, since the page keeps no waveforms
            scan = ScanSpec((source,), model.path, threshold=threshold, as_timeline=True)
            again = ScanReportSpec(scan, path)
            start(report_on_a_scan, again, saved, title=tr("Report"), in_child=True)
        elif as_events:
            start(export_events, ExportEventsSpec(events, path), saved)
        else:
            verdicts = ExportVerdictsSpec(scanned, threshold, path)
            start(export_verdicts, verdicts, saved, title=tr("Exporting"))

    stem = f"{Path(scanned.file).stem}-{'events' if as_events else 'verdicts'}"
    ask_to_export(page, stem, (*TABLE_SUFFIXES, ".pdf"), save)
