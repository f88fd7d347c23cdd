"""Monitoring machines, and reading what was found."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from faultlens.api.analysis import bearing_of, zones_of
from faultlens.api.inputs import File, Signal, path_or_none, source_of
from faultlens.api.results import table_of_rows
from faultlens.api.running import job_context
from faultlens.core.errors import InputError
from faultlens.core.machinery import Bearing, Zones
from faultlens.core.text import tr
from faultlens.io.held import HeldSource

if TYPE_CHECKING:
    from pandas import DataFrame

    from faultlens.core.assets import FeedKind
    from faultlens.store.workspace.database import Workspace as Store

OnRow = Callable[[dict[str, object]], object]
_TOLD_OF_A_FEED = "signal", "channel", "sample_rate_hz", "unit", "layout", "sensitivity_mv"


class Workspace:
    """A folder of assets, events and alarms, by default the app's own. It holds nothing open."""

    def __init__(self, folder: File | None = None) -> None:
        from faultlens.store.workspace.database import usual_folder

        self.folder = (path_or_none(folder) or usual_folder()).absolute()

    def __repr__(self) -> str:
        return f"Workspace({str(self.folder)!r})"

    def _opened(self) -> "Store":
        from faultlens.store.workspace.database import Workspace as Store

        return Store(self.folder)

    def _id_of(self, asset: str | None) -> int | None:
        from faultlens.store.workspace.assets import asset_named

        with self._opened() as store:
            return None if asset is None else asset_named(store, asset).id

    def set_machine(
        self,
        name: str,
        feed: "FeedKind",
        address: Signal,
        *,
        model: File | None = None,
        speed: float = 1,
        seconds: float | None = None,
        limits: Mapping[str, object] | None = None,
        bearings: Sequence[str | Bearing] = (),
        machine: str | Zones | None = None,
    ) -> None:
        """Add a machine, or change one. Its model, limits, bearings and zones stay unless given.

        `feed` is "folder", "growing", "replay", "mqtt" or "demo". A replay runs at `speed`, where 0
        is as fast as can be. The demo plant ends after `seconds`.
        """
        from faultlens.core.assets import FeedSettings, Machine
        from faultlens.jobs.workspace.assets import SaveAssetSpec, save_asset
        from faultlens.store.workspace.assets import find_asset
        from faultlens.store.workspace.database import FILE

        if isinstance(own := source_of(address), HeldSource):
            raise InputError(tr("An array cannot be monitored. Scan it, or find its events."))
        settings = FeedSettings().changed(
            kind=feed,
            address=str(address if isinstance(address, str | PathLike) else own.file),
            speed=speed,
            seconds=seconds,
            **{told: getattr(own, told) for told in _TOLD_OF_A_FEED},
        )
        asset = None
        if (self.folder / FILE).exists():  # a slip must leave no workspace behind
            with self._opened() as store:
                asset = find_asset(store, name)
        before = asset.machine if asset else Machine()
        after = before.changed(
            feed=settings,
            rpm=own.rpm or before.rpm,
            limits=before.limits.changed(**(limits or {})),
            bearings=tuple(map(bearing_of, bearings)) or before.bearings,
            zones=zones_of(machine) or before.zones,
        )
        asset_id = asset.id if asset else None
        spec = SaveAssetSpec(self.folder, asset_id, name, after, path_or_none(model))
        save_asset(spec, job_context())

    def monitor(
        self,
        asset: str,
        *,
        until_idle: bool = False,
        again: bool = False,
        on_event: OnRow | None = None,
        on_alarm: OnRow | None = None,
    ) -> None:
        """Watch it until its source ends or you stop it, going on from where it last stopped.

        `until_idle` also ends once a folder has no more, and `again` reads from the start. The
        callbacks get a row for each event once stored, and each alarm as it is raised or clears.
        """
        from faultlens.core.alarms import Alarm
        from faultlens.jobs.monitor.news import Stored
        from faultlens.jobs.monitor.supervise import MonitorSpec, monitor
        from faultlens.reports import workspace_tables as tables

        with self._opened() as store:
            zone = store.zone

        def take(news: object) -> None:
            if on_event and isinstance(news, Stored):
                row = zip(tables.EVENT_COLUMNS, tables.event_row(news.event), strict=True)
                on_event({"id": news.id, "asset": news.asset, **dict(row)})
            elif on_alarm and isinstance(news, Alarm):
                cells = tables.alarm_row(news, zone)
                on_alarm(dict(zip(tables.HEADERS["alarms"], cells, strict=True)))

        spec = MonitorSpec(self.folder, self._id_of(asset), until_idle, again=again)
        context = job_context(take)
        for failure in monitor(spec, context).failures:
            context.notice(failure)

    def _table(
        self, name: Literal["events", "alarms", "trends", "log"], asset: str | None
    ) -> "DataFrame":
        from faultlens.jobs.workspace.exports import table_rows
        from faultlens.reports.workspace_tables import HEADERS

        with self._opened() as store:
            return table_of_rows(HEADERS[name], table_rows(store, name, self._id_of(asset)))

    def events(self, asset: str | None = None) -> "DataFrame":
        return self._table("events", asset)

    def alarms(self, asset: str | None = None) -> "DataFrame":
        return self._table("alarms", asset)

    def trends(self, asset: str | None = None) -> "DataFrame":
        return self._table("trends", asset)

    def log(self) -> "DataFrame":
        """Who did what."""
        return self._table("log", None)

    def save_waveform(self, event: int, out: File) -> Path:
        """As an archive, which `read`, the tools and `teach` take."""
        from faultlens.jobs.workspace.exports import WaveformSpec, export_waveform

        return export_waveform(WaveformSpec(self.folder, int(event), Path(out)), job_context())

    def acknowledge(self, *alarms: int, by: str = "") -> int:
        """Returns how many had not been acknowledged yet."""
        from faultlens.jobs.workspace.alarms import AcknowledgeSpec, acknowledge

        spec = AcknowledgeSpec(self.folder, dict.fromkeys(map(int, alarms)), by)
        return acknowledge(spec, job_context())
