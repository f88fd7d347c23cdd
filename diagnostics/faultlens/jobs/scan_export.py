"""Writing out the verdicts and events that a window holds from a scan."""

from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.events import Event
from faultlens.core.text import tr
from faultlens.core.verdicts import Scanned
from faultlens.reports.table_file import table_file, write_table
from faultlens.reports.verdict_table import COLUMNS, verdict_rows
from faultlens.reports.workspace_tables import EVENT_COLUMNS, event_row


@dataclass(frozen=True)
class ExportVerdictsSpec:
    scanned: Scanned
    threshold: float
    out: Path


def export_verdicts(spec: ExportVerdictsSpec, context: Context) -> Path:
    with table_file(spec.out, COLUMNS) as table:
        for share, part in spec.scanned.in_blocks():
            table.write_rows(verdict_rows(part, spec.threshold))
            table.commit()
            context.progress(share, tr("Exporting"))
    return spec.out


@dataclass(frozen=True)
class ExportEventsSpec:
    events: tuple[Event, ...]
    out: Path


def export_events(spec: ExportEventsSpec, context: Context) -> Path:
    write_table(spec.out, EVENT_COLUMNS, map(event_row, spec.events))
    return spec.out
