"""An alarm or status log, and the list of its events that are faults."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.fleet import EventLog, Times, day_numbers
from faultlens.core.labels import class_key
from faultlens.core.limits import MAX_CHARGERS
from faultlens.core.tables import Role, TableKind, TableSource
from faultlens.core.text import tr
from faultlens.io import ocpp
from faultlens.io.charger_events import events_of
from faultlens.io.charger_headers import table_kind
from faultlens.io.charger_times import Clock, event_times
from faultlens.io.tables.records import Records, preview, read_table
from faultlens.io.tables.sheets import sheets_of

_WITHIN_A_STATION, _LOCAL_NUMBER = (
    re.compile(r"evse|pile|桩号", re.I),
    re.compile(r"#?\d\d?(号桩?)?"),
)
_MOST_COLUMNS_SEARCHED = 30
_FEWEST_TO_TELL = 30  # rows, that a column counts them
_MOST_FAULTS_BYTES = 2**22


def _chargers(records: Records, is_told: bool) -> tuple[Integers, list[str]]:
    places, names = records.categories("charger", class_key)
    title = records.titles("charger")[0]
    counts_rows = (
        not is_told and class_key(title) == "id" and len(names) == len(records) > _FEWEST_TO_TELL
    )
    if len(names) > MAX_CHARGERS or counts_rows:
        raise InputError(
            tr(
                "“{column}” would name {count:,} chargers. Say which column names them, such as "
                "with --column charger=HEADER.",
                column=title,
                count=len(names),
            )
        )
    within = "station" if records.has("station") else "charger_site"
    if is_told or not (records.has(within) and _WITHIN_A_STATION.match(title)):
        return places, names
    # Each station has an EVSE 1.
    station, stations = records.categories(within, class_key)
    is_local = np.array([bool(_LOCAL_NUMBER.fullmatch(name)) for name in names])[places]
    pairs = np.where(is_local, station + 1, 0).astype(np.int64) * len(names) + places
    kinds, places = np.unique(pairs, return_inverse=True)
    parts = (divmod(kind, len(names)) for kind in kinds.tolist())
    return places, [f"{['', *stations][s]} {names[n]}".strip() for s, n in parts]


def _sites(records: Records, charger: Integers, count: int, times: Times) -> tuple[str, ...]:
    """Each charger's is the first that it logged, so that later rows cannot change it."""
    is_station = "station" in class_key(records.titles("charger")[0])
    role = "charger_site" if records.has("charger_site") or is_station else "station"
    if not records.has(role):
        return ()
    site, names = records.categories(role, class_key)
    rows = np.flatnonzero(records.is_good & records.is_filled(role))
    first, found = np.full(count, times[records.is_good].max()), np.full(count, "", object)
    np.minimum.at(first.view(np.int64), charger[rows], times[rows].view(np.int64))
    rows = rows[times[rows] == first[charger[rows]]]
    found[charger[rows]] = np.array(names, object)[site[rows]]
    return tuple(found)


def column_holding(source: TableSource, names: Sequence[str], context: Context) -> str:
    """The header of the first column in which any of these names stands, or ""."""
    header = preview(source, table_kind("log"), context).header[:_MOST_COLUMNS_SEARCHED]
    titles = {f"column{n}": own for n, own in enumerate(header) if own and header.count(own) == 1}
    kind, wanted = TableKind([Role(key, "") for key in titles]), set(map(class_key, names))
    with naming(source.file):
        records = read_table(replace(source, columns=titles), kind, context)
    holding = (
        own
        for key, own in titles.items()
        if wanted & set(map(class_key, records.categories(key)[1]))
    )
    return next(holding, "")


def _without_routine(log: EventLog) -> EventLog:
    """A day's first heartbeat says all that its hundreds do."""
    routine = np.flatnonzero(log.among(ocpp.ROUTINE)[log.event])
    days = np.column_stack([log.charger[routine], day_numbers(log.time[routine])])
    kept = np.ones(len(log.event), bool)
    kept[routine[1:][(days[1:] == days[:-1]).all(1)]] = False
    return log.kept(kept)


def _every_event(source: TableSource, clock: Clock, context: Context) -> EventLog:
    with naming(source.file):
        records = read_table(source, table_kind("log"), context)
        records.require("charger")
        times = event_times(records, clock)
        places, meanings = events_of(records, bool(source.columns.get("event")))
        records.finish(context)
        charger, chargers = _chargers(records, bool(source.columns.get("charger")))
        numbers: dict[str, tuple[int, str]] = {}
        said = np.full((len(meanings), max(1, *map(len, meanings))), -1, np.int32)
        for place, events in enumerate(meanings):
            for turn, name in enumerate(events):
                said[place, turn] = numbers.setdefault(class_key(name), (len(numbers), name))[0]
        rows, turns = np.nonzero((said >= 0)[places] & records.is_good[:, None])
        if not len(rows):
            raise InputError(tr("has no row that can be used."))
    names = tuple(name for _, name in numbers.values())
    simulated = bool({"1", "true", "yes"} & set(map(class_key, records.categories("simulated")[1])))
    event = said[places[rows], turns]
    sites = _sites(records, charger, len(chargers), times)
    return EventLog(tuple(chargers), names, charger[rows], times[rows], event, simulated, sites)


def read_log(source: TableSource, context: Context, clock: Clock | None = None) -> EventLog:
    # The table's cells are let go before the sort, which needs as much memory again.
    return _without_routine(_every_event(source, clock or Clock(), context).distinct())


def read_faults(file: Path, context: Context) -> tuple[str, ...]:
    """One a line. A spreadsheet puts quotes around a name with a comma, and they are dropped."""
    with naming(file):
        sheets = sheets_of(TableSource(file), context, _MOST_FAULTS_BYTES)
        text = "\n".join(sheet.data.decode(sheet.encoding, "replace") for sheet in sheets)
        lines = (line.strip("\ufeff \t,;") for line in text.splitlines())
        try:
            names = [next(csv.reader([n]))[0] if n.startswith('"') else n for n in lines]
        except csv.Error as error:
            raise InputError(tr("is not a list of events, one a line.")) from error
        if not (faults := tuple(dict.fromkeys(name.strip() for name in names if name.strip()))):
            raise InputError(tr("names no event. List those that are faults, one a line."))
    return faults
