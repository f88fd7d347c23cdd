"""Reading a fleet from the files that the user names."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from faultlens.chargers import merging
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.fleet import OCPP_FAULTS, EventLog, Fleet, ReadyTable, folded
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
    roles: dict[Part, set[str]] = {}
    for part in MERGES:
        if not (found := preview_table((part, source), context)).problem:
            roles[part] = set(found.columns)
    # A list of chargers, or of orders, may well have a status and a date too.
    telling: dict[Part, set[str]] = {
        "orders": {"responded", "repaired", "outage"},
        "log": {"event", "error_code"},
        "table": {"failed"},
        "listed": {"site", "model", "quality"},
    }
    likely = (part for part, wanted in telling.items() if wanted & roles.get(part, set()))
    return next(likely, next((part for part in roles if part != "orders"), None))


def _is_a_ready_table(source: TableSource, context: Context) -> bool:
    def fits(part: Part) -> bool:
        try:
            return not preview_table((part, source), context).problem
        except InputError:
            return False

    return not fits("log") and fits("table")


def pieces(files: FleetFiles, context: Context) -> Iterator[tuple[Part, Path, Any]]:
    from faultlens.io import charger_log, charger_tables

    header = next((s.columns.get("charger", "") for part, s in files.tables if part == "log"), "")
    for step, (part, source) in enumerate(files.tables):
        own = context.step(step, len(files.tables))
        if part == "table" or (part == "log" and _is_a_ready_table(source, own)):
            yield "table", source.file, charger_tables.read_ready_table(source, own)
        elif part == "log":
            yield part, source.file, charger_log.read_log(source, own)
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
    return OCPP_FAULTS if log.among((*OCPP_FAULTS, "NoError", "Available")).any() else ()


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
    logged = set(map(folded, fleet.log.event_names))
    absent = [name for name in fleet.faults if folded(name) not in logged]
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
    chargers = set(map(folded, fleet.log.charger_names))
    named = (name for part in (fleet.listed, fleet.orders) if part for name in part.charger)
    if strangers := [name for name in dict.fromkeys(named) if folded(name) not in chargers]:
        words = tr_count(
            "{count} charger is not in the log, and has no forecast: {names}.",
            "{count} chargers are not in the log, and have no forecast: {names}.",
            len(strangers),
            names=_some(strangers),
        )
        context.notice(words)


def read_fleet(files: FleetFiles, context: Context) -> Fleet | ReadyTable:
    faults, found = faults_in(files, context), list(pieces(files, context))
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
