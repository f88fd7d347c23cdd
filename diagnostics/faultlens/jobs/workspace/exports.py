"""A workspace's tables as CSV, and an event's waveform as an archive."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.events import Capture, Event
from faultlens.core.site_time import in_iso
from faultlens.core.text import tr
from faultlens.jobs.workspace.history import ItemSpec, evidence
from faultlens.reports import workspace_tables as tables
from faultlens.reports.table_file import write_table
from faultlens.store.workspace import alarms, assets, events, journal, trends
from faultlens.store.workspace.database import Workspace

TableName = Literal["events", "alarms", "trends", "log"]
_ROWS_A_STEP = 2000


@dataclass(frozen=True)
class ExportSpec:
    workspace: Path
    table: TableName
    out: Path
    asset_id: int | None = None


@dataclass(frozen=True)
class WaveformSpec:
    workspace: Path
    event_id: int
    out: Path


def table_rows(
    workspace: Workspace, table: TableName, asset_id: int | None
) -> Iterable[tables.Row]:
    zone = workspace.zone
    match table:
        case "events":
            return (
                tables.stored_event_row(e, zone) for e in events.all_events(workspace, asset_id)
            )
        case "alarms":
            return (tables.alarm_row(a, zone) for a in alarms.all_alarms(workspace, asset_id))
        case "log":
            return (
                (*tables.times(e.time, zone), e.who, e.action, e.asset, e.detail)
                for e in journal.entries(workspace, asset_id=asset_id)
            )
    chosen = (a for a in assets.all_assets(workspace) if asset_id in (None, a.id))
    return (
        row
        for asset in chosen
        for point in trends.all_points(workspace, asset.id)
        for row in tables.trend_rows(asset, point, zone)
    )


def _row_count(workspace: Workspace, table: TableName, asset_id: int | None) -> int:
    """A trend's point is a row for each channel, of which it has three 4-byte levels."""
    amount = "sum(length(levels) / 12)" if table == "trends" else "count(*)"
    name = "journal" if table == "log" else table
    own = "asset_id = ?" if asset_id else "? IS NULL"
    return int(workspace.value(f"SELECT {amount} FROM {name} WHERE {own}", asset_id) or 0)


def export_table(spec: ExportSpec, context: Context) -> Path:
    def counted(rows: Iterable[tables.Row], count: int) -> Iterator[tables.Row]:
        for number, row in enumerate(rows, 1):
            if number % _ROWS_A_STEP == 0:
                context.progress(number / count, tr("Exporting"))
            yield row

    with Workspace(spec.workspace) as workspace, workspace.transaction(writes=False):
        rows = table_rows(workspace, spec.table, spec.asset_id)
        count = _row_count(workspace, spec.table, spec.asset_id)
        write_table(spec.out, tables.HEADERS[spec.table], counted(rows, count))
    return spec.out


def export_waveform(spec: WaveformSpec, context: Context) -> Path:
    stored, capture = evidence(ItemSpec(spec.workspace, spec.event_id), context)
    if not capture:
        raise InputError(
            tr("The waveform of event {number} has given way to newer ones.", number=stored.id)
        )
    write_waveform(stored.event, capture, spec.out)
    return spec.out


def write_waveform(event: Event, capture: Capture, out: Path) -> None:
    from faultlens.io.hdf5.native import write_continuous, write_stack

    samples = capture.samples
    attributes = {
        "sample_rate_hz": capture.sample_rate_hz,
        "unit": event.unit,
        "rpm": event.rpm,
        "channel_names": list(capture.names),
        "start_time": in_iso(event.time - capture.lead / capture.sample_rate_hz),
        "simulated": event.simulated,
    }
    stated = {name: value for name, value in attributes.items() if value}
    if len(samples) == 1:
        write_continuous(out, samples.shape[1:], samples, stated)
    else:
        write_stack(out, samples.shape, [samples], stated, None)
