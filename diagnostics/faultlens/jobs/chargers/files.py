"""Reading a fleet from the files that the user names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from faultlens.chargers import merging
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.examples import class_key
from faultlens.core.fleet import OCPP_FAULTS, EventLog, Fleet, ReadyTable
from faultlens.core.tables import Preview, TableSource
from faultlens.core.text import tr, tr_count
from faultlens.io.charger_headers import Part, table_kind

MERGES: dict[Part, Any] = {
    "log": merging.merged_log,
    "weather": merging.merged_weather,
    "orders": merging.merged_orders,
    "listed": merging.merged_list,
    "table": lambda old, new: new,
}
_MOST_NAMED = 8
_VAGUE_HEADERS = "type", "code", "fault", "故障", "label", "标签"
_ONLY_IN_OCPP = "NoError", "Preparing", "SuspendedEV", "SuspendedEVSE", "Finishing"


@dataclass(frozen=True)
class FleetFiles:
    tables: tuple[tuple[Part, TableSource], ...]
    faults: Path | None = None  # by default, OCPP's error codes

    @property
    def paths(self) -> list[Path]:
        return [*(source.file for _, source in self.tables), *filter(None, [self.faults])]


def preview_table(spec: tuple[Part, TableSource], context: Context) -> Preview:
    from faultlens.io.tables.records import preview

    return preview(spec[1], table_kind(spec[0]), context)


def likeliest_part(source: TableSource, context: Context) -> Part | None:
    """Of a table that may be anything."""
    headers: dict[Part, dict[str, str]] = {}
    is_a_list = False
    for part in MERGES:
        found = preview_table((part, source), context)
        if not found.problem and len(found.header) > 1:
            headers[part] = {role: class_key(found.header[n]) for role, n in found.columns.items()}
            if part == "listed":
                names = [row[found.columns["charger"]] for row in found.rows]
                is_a_list = len(set(names)) == len(names)

    def tells(part: Part, *roles: str) -> bool:
        own = (headers.get(part, {}).get(role) for role in roles)
        return any(header and header not in _VAGUE_HEADERS for header in own)

    # A list of chargers, or of orders, may well have a type and a date too.
    clues: list[tuple[Part, bool]] = [
        ("log", tells("log", "event", "error_code")),
        ("table", tells("table", "failed")),
        ("orders", tells("orders", "responded", "repaired", "outage")),
        ("orders", headers.get("orders", {}).get("reported", "").startswith(("report", "报"))),
        ("listed", is_a_list),
    ]
    likely = (part for part, holds in clues if holds)
    return next(likely, next((part for part in headers if part != "orders"), None))


def _is_a_ready_table(source: TableSource, context: Context) -> bool:
    def fits(part: Part) -> bool:
        try:
            return not preview_table((part, source), context).problem
        except InputError:
            return False

    if not fits("table"):
        return False
    return not fits("log") or (not source.columns and likeliest_part(source, context) == "table")


def _log(source: TableSource, faults: tuple[str, ...], context: Context) -> EventLog:
    """Where the usual column has none of the faults, the one that has them is the event's."""
    from faultlens.io.charger_log import column_holding, read_log

    log = read_log(source, context)
    if not faults or log.among(faults).any() or "event" in source.columns:
        return log
    if not (header := column_holding(source, faults, context)):
        return log
    words = tr(
        "The faults are in the column “{column}”, which is taken as the event.", column=header
    )
    context.notice(f"{source.file}: {words}")
    return read_log(replace(source, columns={**source.columns, "event": header}), context)


def pieces(
    files: FleetFiles, faults: tuple[str, ...], context: Context
) -> Iterator[tuple[Part, Path, Any]]:
    from faultlens.io import charger_tables

    header = next((s.columns.get("charger", "") for part, s in files.tables if part == "log"), "")
    for step, (part, source) in enumerate(files.tables):
        own = context.step(step, len(files.tables))
        if part == "table" or (part == "log" and _is_a_ready_table(source, own)):
            yield "table", source.file, charger_tables.read_ready_table(source, own)
        elif part == "log":
            yield part, source.file, _log(source, faults, own)
        elif part == "weather":
            yield part, source.file, charger_tables.read_weather(source, own)
        elif part == "orders":
            yield part, source.file, charger_tables.read_orders(source, header, own)
        else:
            yield part, source.file, charger_tables.read_charger_list(source, header, own)


def faults_in(files: FleetFiles, context: Context) -> tuple[str, ...]:
    from faultlens.io.charger_log import read_faults

    return read_faults(files.faults, context) if files.faults else ()


def event_counts(log: EventLog) -> dict[str, int]:
    """The commonest first."""
    counts = np.bincount(log.event, minlength=len(log.event_names))
    return {log.event_names[n]: int(counts[n]) for n in np.argsort(-counts) if counts[n]}


def known_faults(log: EventLog) -> tuple[str, ...]:
    """OCPP's, if the log speaks it."""
    return OCPP_FAULTS if log.among((*OCPP_FAULTS, *_ONLY_IN_OCPP)).any() else ()


def _some(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:_MOST_NAMED]) + "…" * (len(names) > _MOST_NAMED)


def no_faults_named(log: EventLog) -> InputError:
    return InputError(
        tr(
            "does not show which events are faults. List them in a file, one a line, and name it "
            "with --faults. The commonest events are {names}.",
            names=_some(list(event_counts(log))),
        )
    )


def check_fleet(fleet: Fleet, context: Context) -> None:
    """Say what does not fit together, since a misspelt name would otherwise pass unseen."""
    logged = set(map(class_key, fleet.log.event_names))
    absent = [name for name in fleet.faults if class_key(name) not in logged]
    if len(absent) == len(fleet.faults):
        words = tr(
            "None of the faults is in the log, so the risks are mere guesses. Its commonest events "
            "are {names}.",
            names=_some(list(event_counts(fleet.log))),
        )
        context.notice(words)
    elif fleet.faults == OCPP_FAULTS:
        present = [name for name in fleet.faults if name not in absent]
        context.notice(tr("OCPP's errors count as the faults: {names}.", names=_some(present)))
    elif absent:
        context.notice(tr("These faults are never in the log: {names}.", names=_some(absent)))
    chargers = set(map(class_key, fleet.log.charger_names))
    named = (name for part in (fleet.listed, fleet.orders) if part for name in part.charger)
    if strangers := [name for name in dict.fromkeys(named) if class_key(name) not in chargers]:
        words = tr_count(
            "{count} charger is not in the log, and has no forecast: {names}.",
            "{count} chargers are not in the log, and have no forecast: {names}.",
            len(strangers),
            names=_some(strangers),
        )
        context.notice(words)


def read_fleet(files: FleetFiles, context: Context) -> Fleet | ReadyTable:
    faults = faults_in(files, context)
    found = list(pieces(files, faults, context))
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
