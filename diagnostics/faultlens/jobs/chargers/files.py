"""Reading a fleet from the files that the user names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

from faultlens.chargers import merging
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.fleet import EventLog, Fleet, ReadyTable
from faultlens.core.site_time import zone_named
from faultlens.core.tables import TableSource
from faultlens.core.text import tr
from faultlens.io import charger_tables
from faultlens.io.charger_headers import Part
from faultlens.io.charger_log import column_holding, read_faults, read_log
from faultlens.io.charger_times import Clock
from faultlens.jobs.chargers.checks import check_fleet, known_faults, no_faults_named
from faultlens.jobs.chargers.guessing import is_a_ready_table

MERGES: dict[Part, Any] = {
    "log": merging.merged_log,
    "weather": merging.merged_weather,
    "orders": merging.merged_orders,
    "listed": merging.merged_list,
    "table": lambda old, new: new,
}


@dataclass(frozen=True)
class FleetFiles:
    tables: tuple[tuple[Part, TableSource], ...]
    faults: Path | None = None  # by default, OCPP's error codes
    time_zone: str = ""  # in which times that state an offset are counted into days

    def checked_zone(self) -> str:
        return self.time_zone and zone_named(self.time_zone).key

    @property
    def paths(self) -> list[Path]:
        return [*(source.file for _, source in self.tables), *filter(None, [self.faults])]


def _log(source: TableSource, faults: tuple[str, ...], clock: Clock, context: Context) -> EventLog:
    """Where the usual column has none of the faults, the one that has them is the event's."""
    log = read_log(source, context, clock)
    if not faults or log.among(faults).any() or "event" in source.columns:
        return log
    if not (header := column_holding(source, faults, context)):
        return log
    words = tr(
        "The faults are in the column “{column}”, which is taken as the event.", column=header
    )
    context.notice(f"{source.file}: {words}")
    return read_log(replace(source, columns={**source.columns, "event": header}), context, clock)


def pieces(
    files: FleetFiles, faults: tuple[str, ...], clock: Clock, context: Context
) -> Iterator[tuple[Part, Path, Any]]:
    header = next((s.columns.get("charger", "") for part, s in files.tables if part == "log"), "")
    for step, (part, source) in enumerate(files.tables):
        own = context.step(step, len(files.tables))
        if part == "table" or (part == "log" and is_a_ready_table(source, own)):
            yield "table", source.file, charger_tables.read_ready_table(source, own)
        elif part == "log":
            yield part, source.file, _log(source, faults, clock, own)
        elif part == "weather":
            yield part, source.file, charger_tables.read_weather(source, own)
        elif part == "orders":
            yield part, source.file, charger_tables.read_orders(source, header, own, clock)
        else:
            yield part, source.file, charger_tables.read_charger_list(source, header, own)


def faults_in(files: FleetFiles, context: Context) -> tuple[str, ...]:
    return read_faults(files.faults, context) if files.faults else ()


def read_fleet(files: FleetFiles, context: Context) -> Fleet | ReadyTable:
    faults = faults_in(files, context)
    found = list(pieces(files, faults, Clock(files.checked_zone()), context))
    parts: dict[str, Any] = {
        part: reduce(merge, (piece for own, _, piece in found if own == part), None)
        for part, merge in MERGES.items()
    }
    if isinstance(table := parts.pop("table"), ReadyTable):
        if len(found) > 1:
            raise InputError(tr("A ready table holds all its own inputs. Give it alone."))
        return table
    if not (faults := faults or known_faults(parts["log"])):
        raise InputError(f"{files.paths[0]}: {no_faults_named(parts['log'])}")
    check_fleet(fleet := Fleet(faults=faults, **parts), context)
    return fleet
