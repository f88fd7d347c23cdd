"""Joining what was known with what a new file says, so that nothing is there twice."""

from collections.abc import Hashable, Sequence

import numpy as np

from faultlens.core.arrays import Integers
from faultlens.core.fleet import ChargerList, EventLog, Weather, WorkOrders, folded


def _joined_names(old: Sequence[str], new: Sequence[str]) -> tuple[tuple[str, ...], Integers]:
    """And the place among them of each new one."""
    names, places = list(old), {folded(name): place for place, name in enumerate(old)}
    for name in new:
        if places.setdefault(folded(name), len(names)) == len(names):
            names.append(name)
    return tuple(names), np.array([places[folded(name)] for name in new], np.int32)


def merged_log(old: EventLog | None, new: EventLog) -> EventLog:
    if old is None:
        return new
    chargers, charger = _joined_names(old.charger_names, new.charger_names)
    events, event = _joined_names(old.event_names, new.event_names)
    return EventLog(
        chargers,
        events,
        np.append(old.charger, charger[new.charger]),
        np.append(old.time, new.time),
        np.append(old.event, event[new.event]),
        old.simulated or new.simulated,
    ).distinct()


def _latest(keys: Sequence[Hashable], *columns: np.ndarray) -> list[np.ndarray]:
    """A row for each key. Each cell is the last that was filled."""
    numbers: dict[Hashable, int] = {}
    places = np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
    firsts, found = np.unique(places, return_index=True)[1], []
    for column in columns:
        is_filled = column != "" if column.dtype == object else ~np.isnan(column)
        rows = firsts.copy()
        np.maximum.at(rows, places[is_filled], np.flatnonzero(is_filled))
        found.append(column[rows])
    return found


def _stacked(old: object, new: object) -> list[np.ndarray]:
    parts = [vars(part).values() for part in (old, new) if part]
    return [np.concatenate(columns) for columns in zip(*parts, strict=True)]


def merged_weather(old: Weather | None, new: Weather) -> Weather:
    site, day, values = _stacked(old, new)
    keys = list(zip(map(folded, site), day.tolist(), strict=True))
    site, day, *kinds = _latest(keys, site, day, *values.T)
    return Weather(site, day, np.column_stack(kinds))


def merged_orders(old: WorkOrders | None, new: WorkOrders) -> WorkOrders:
    """An order is its charger and the time of its report, so a later export can close it."""
    charger, reported, *rest = _stacked(old, new)
    keys = list(zip(map(folded, charger), reported.tolist(), strict=True))
    return WorkOrders(*_latest(keys, charger, reported, *rest))


def merged_list(old: ChargerList | None, new: ChargerList) -> ChargerList:
    charger, *rest = _stacked(old, new)
    return ChargerList(*_latest(list(map(folded, charger)), charger, *rest))
