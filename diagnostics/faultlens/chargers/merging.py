"""Joining what was known with what a new file says, so that nothing is there twice."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from faultlens.core.arrays import Flags, Integers
from faultlens.core.fleet import ChargerList, EventLog, Weather, WorkOrders
from faultlens.core.labels import class_key


def _joined_names(old: Sequence[str], new: Sequence[str]) -> tuple[tuple[str, ...], Integers]:
    """And the place among them of each new one."""
    names, places = list(old), {class_key(name): place for place, name in enumerate(old)}
    for name in new:
        if places.setdefault(class_key(name), len(names)) == len(names):
            names.append(name)
    return tuple(names), np.array([places[class_key(name)] for name in new], np.int32)


def _is_rounded_copy(log: EventLog, is_old: Flags) -> Flags:
    """A spreadsheet drops the seconds when it saves a log again."""
    minutes, seconds = np.divmod(log.time.astype(np.int64), 60)
    pairs = np.unique(
        log.charger.astype(np.int64) * len(log.event_names) + log.event, return_inverse=True
    )[1]
    keys, found = pairs * 2**28 + minutes, np.zeros(len(seconds), bool)
    for side in (is_old, ~is_old):
        if not seconds[side].any():
            found[side] = np.isin(keys[side], keys[~side & (seconds > 0)])
    return found


def merged_log(old: EventLog | None, new: EventLog) -> EventLog:
    if old is None:
        return new
    chargers, charger = _joined_names(old.charger_names, new.charger_names)
    events, event = _joined_names(old.event_names, new.event_names)
    sites = dict(zip(charger.tolist(), new.charger_sites, strict=False))
    sites |= {place: site for place, site in enumerate(old.charger_sites) if site}
    both = EventLog(
        chargers,
        events,
        np.append(old.charger, charger[new.charger]),
        np.append(old.time, new.time),
        np.append(old.event, event[new.event]),
        old.simulated or new.simulated,
        tuple(sites.get(place, "") for place in range(len(chargers))) if sites else (),
    )
    return both.kept(~_is_rounded_copy(both, np.arange(len(both.time)) < len(old.time))).distinct()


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
    """An export that begins in the evening must not replace the whole of that day."""
    columns = _stacked(old, new)
    site, day, values, readings = (own[np.argsort(columns[-1], kind="stable")] for own in columns)
    keys = list(zip(map(class_key, site), day.tolist(), strict=True))
    site, day, readings, *kinds = _latest(keys, site, day, readings, *values.T)
    order = np.lexsort((day, site.astype(str)))
    return Weather(site[order], day[order], np.column_stack(kinds)[order], readings[order])


def _order_keys(orders: WorkOrders) -> list[Hashable]:
    """Orders that differ, though of one charger and time, are told apart by their turn."""
    turns: dict[Hashable, dict[str, int]] = defaultdict(dict)
    keys: list[Hashable] = []
    for charger, reported, *rest in zip(
        *(own.tolist() for own in vars(orders).values()), strict=True
    ):
        alike = turns[class_key(charger), reported]
        keys.append((class_key(charger), reported, alike.setdefault(repr(rest), len(alike))))
    return keys


def merged_orders(old: WorkOrders | None, new: WorkOrders) -> WorkOrders:
    """An order is its charger and the time of its report, so a later export can close it."""
    keys = [key for part in (old, new) if part for key in _order_keys(part)]
    return WorkOrders(*_latest(keys, *_stacked(old, new)))


def merged_list(old: ChargerList | None, new: ChargerList) -> ChargerList:
    charger, *rest = _stacked(old, new)
    return ChargerList(*_latest(list(map(class_key, charger)), charger, *rest))
