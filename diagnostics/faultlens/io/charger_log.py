"""An alarm or status log, and the list of its events that are faults."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.fleet import EventLog, Times, day_numbers, folded
from faultlens.core.limits import MAX_CHARGERS
from faultlens.core.tables import TableSource, name_bad_rows
from faultlens.core.text import tr
from faultlens.io import ocpp
from faultlens.io.charger_headers import table_kind
from faultlens.io.tables.records import Records, read_table
from faultlens.io.tables.sheets import sheets_of

_CLOCK = re.compile(r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s*([ap]m)?", re.I)
# A charger whose clock was never set counts from 1970, or from the first day of 2000.
_FIRST_DAY, _LAST_DAY = np.datetime64("2000-01-02"), np.datetime64("2140-01-01")
_STRAY_GAP_DAYS, _STRAY_SHARE = 365, 0.01
_CELLS_LOOKED_AT = 200
_MOST_FAULTS_BYTES = 2**22


def checked_dates(records: Records, role: str, times: Times | None = None) -> Times:
    times = records.dates(role) if times is None else times
    records.reject(
        (times < _FIRST_DAY) | (times > _LAST_DAY),
        lambda row: tr("{date} is from a clock that was not set.", date=records.cell(role, row)),
    )
    return times


def finish(records: Records, source: TableSource, context: Context) -> None:
    name_bad_rows(source.file, records.bad_rows, context)
    if not records.is_good.any():
        raise InputError(tr("has no row that can be used."))


def _some_cells(records: Records, role: str) -> list[str]:
    rows = np.flatnonzero(records.is_filled(role))[:_CELLS_LOOKED_AT]
    return [records.cell(role, row) for row in rows.tolist()]


def _times(records: Records) -> Times:
    cells = _some_cells(records, "time")
    is_clock = 2 * sum(bool(_CLOCK.fullmatch(cell)) for cell in cells) > len(cells)
    if records.has("time_date") and (is_clock or not cells):
        role, times = "time_date", records.with_time_of_day(records.dates("time_date"), "time")
    else:
        role, times = "time", records.dates("time")
    records.reject(np.isnat(checked_dates(records, role, times)), lambda _: tr("has no time."))
    # One mistyped year would otherwise become the day that is forecast.
    days = np.unique(times[records.is_good].astype("datetime64[D]"))
    strays = days[1:][(np.diff(day_numbers(days)) > _STRAY_GAP_DAYS)]
    for start in strays[strays > np.datetime64("today")][:1]:
        if (times >= start).sum() <= max(1, _STRAY_SHARE * len(times)):
            records.reject(
                times >= start,
                lambda row: tr("{date} is in the future.", date=records.cell(role, row)),
            )
    return times


def _meanings(records: Records, is_told: bool) -> tuple[Integers, Sequence[ocpp.Events]]:
    """For each row, a place in a list of what rows say."""
    places, events = records.categories("event")
    names_actions = folded(ocpp.STATUS_NOTIFICATION) in map(folded, events)
    may_look_further = names_actions or not is_told
    for role in ("event", "message") if may_look_further else ("event",):
        cells = _some_cells(records, role)
        is_ocpp = role == "event" or names_actions or not records.has("event")
        if is_ocpp and 2 * sum(map(ocpp.is_frame, cells)) > len(cells):
            places, cells = records.categories(role)
            found = [ocpp.frame_events(cell) if cell else () for cell in cells]
            records.reject(
                np.array([own is None for own in found])[places],
                lambda _: tr("holds a damaged OCPP message."),
            )
            return places, [own or () for own in found]
    code, codes = records.categories("error_code")
    if records.has("event") and not (may_look_further and any(map(ocpp.is_error_code, codes))):
        records.require("event")
        return places, [(event,) for event in events]
    if not (records.has("error_code") or records.has("status")):
        records.require("message")
        places, events = records.categories("message")
        return places, [(event,) for event in events]
    status, statuses = records.categories("status")
    shape = len(statuses), len(codes), len(events)
    kinds, places = np.unique(
        np.ravel_multi_index((status, code, places), shape), return_inverse=True
    )
    said = [
        ocpp.status_events(statuses[s], codes[c]) if statuses[s] or codes[c] else (events[e],)
        for s, c, e in zip(*np.unravel_index(kinds, shape), strict=True)
    ]
    records.reject(
        np.array([own == ("",) for own in said])[places], lambda _: tr("names no event.")
    )
    return places, said


def _without_routine(log: EventLog) -> EventLog:
    """A day's first heartbeat says all that its hundreds do."""
    routine = np.flatnonzero(log.among(ocpp.ROUTINE)[log.event])
    days = np.column_stack([log.charger[routine], day_numbers(log.time[routine])])
    kept = np.ones(len(log.event), bool)
    kept[routine[1:][(days[1:] == days[:-1]).all(1)]] = False
    return log.kept(kept)


def read_log(source: TableSource, context: Context) -> EventLog:
    with naming(source.file):
        records = read_table(source, table_kind("log"), context)
        records.require("charger")
        times = _times(records)
        places, meanings = _meanings(records, bool(source.columns.get("event")))
        finish(records, source, context)
        charger, chargers = records.categories("charger", folded)
        if len(chargers) > MAX_CHARGERS:
            raise InputError(
                tr(
                    "names more than {limit:,} chargers. Is “{column}” the right column?",
                    limit=MAX_CHARGERS,
                    column=records.titles("charger")[0],
                )
            )
        numbers: dict[str, tuple[int, str]] = {}
        said = np.full((len(meanings), 2), -1, np.int32)
        for place, events in enumerate(meanings):
            for turn, name in enumerate(events):
                said[place, turn] = numbers.setdefault(folded(name), (len(numbers), name))[0]
        rows, turns = np.nonzero((said >= 0)[places] & records.is_good[:, None])
        if not len(rows):
            raise InputError(tr("has no row that can be used."))
    names = tuple(name for _, name in numbers.values())
    simulated = bool({"1", "true", "yes"} & set(map(folded, _some_cells(records, "simulated"))))
    event = said[places[rows], turns]
    log = EventLog(tuple(chargers), names, charger[rows], times[rows], event, simulated)
    return _without_routine(log.distinct())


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
