"""A fleet's log as days: who is in service when, what each logged, and what came next."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from faultlens.chargers.tally import NEVER, Tally
from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.fleet import QUIET_DAYS, Fleet, day_numbers
from faultlens.core.labels import class_key

_MOST_KINDS = 24  # of faults, and again of other events, that are followed by name
_DAYS_TO_BE_FOLLOWED = 3
_DAY_S = 86_400
_MOMENTS = 2 * _DAY_S * (NEVER + 1)  # two for each second, the later for a fault


@dataclass(frozen=True)
class Rows:
    """Charger-days."""

    charger: Integers
    day: Integers

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, which: Flags | Integers | slice) -> "Rows":
        return Rows(self.charger[which], self.day[which])


@dataclass(frozen=True)
class Kind:
    """An event that is followed by name, from the day on which it had been seen often enough."""

    name: str
    is_fault: bool
    since: int
    days: Tally


class Panel:
    """Chargers and kinds are in order of appearance, so later rows of a log only add to the end."""

    def __init__(self, fleet: Fleet) -> None:
        log, self.fleet = fleet.log, fleet
        day = day_numbers(log.time)
        first = np.full(len(log.charger_names), NEVER)
        np.minimum.at(first, log.charger, day)
        order = sorted(
            np.flatnonzero(first < NEVER), key=lambda c: (first[c], class_key(log.charger_names[c]))
        )
        self.names = tuple(log.charger_names[c] for c in order)
        self.first_days: Integers = first[order]
        self.first_day, self.last_day = int(day.min()), int(day.max())
        places = np.zeros(len(first), np.int32)
        places[order] = np.arange(len(order))
        charger = places[log.charger]

        is_fault = log.among(fleet.faults)
        faulty = is_fault[log.event]
        self.fault_counts = Tally(charger[faulty], day[faulty])
        self.faults = self.fault_counts.marked()
        self.other_counts = Tally(charger[~faulty], day[~faulty])
        self.others = self.other_counts.marked()
        self.left_faulty = _left_faulty(charger, log.time.astype(np.int64), faulty)
        self.kinds = _kinds(charger, day, log.event, log.event_names, is_fault)

    def places_of(self, names: Iterable[str]) -> Integers:
        """-1 for a charger that has logged nothing."""
        known = {class_key(name): place for place, name in enumerate(self.names)}
        return np.array([known.get(class_key(name), -1) for name in names], np.int64)

    def kinds_by(self, day: int) -> list[Kind]:
        return [kind for kind in self.kinds if kind.since <= day]

    def count(self, first_day: int, last_day: int) -> int:
        return int(np.maximum(last_day + 1 - np.maximum(self.first_days, first_day), 0).sum())

    def rows(self, first_day: int, last_day: int, picks: Integers | None = None) -> Rows:
        """Those in service over these days, by charger and then day; or only the rows picked."""
        starts = np.maximum(self.first_days, first_day)
        ends = np.cumsum(np.maximum(last_day + 1 - starts, 0))
        picks = np.arange(ends[-1]) if picks is None else picks
        charger = np.searchsorted(ends, picks, "right")
        return Rows(charger, last_day + 1 - (ends[charger] - picks))

    def fails(self, rows: Rows, horizon_days: int) -> Flags:
        """The label: a fault in the days after each row's. This alone looks ahead."""
        return self.faults.days_since(rows.charger, rows.day + horizon_days) < horizon_days

    def is_quiet(self, rows: Rows) -> Flags:
        return self.faults.days_since(rows.charger, rows.day) >= QUIET_DAYS

    def days_in_service(self, rows: Rows) -> Floats:
        return (rows.day - self.first_days[rows.charger] + 1).astype(float)


def _left_faulty(charger: Integers, moment: Integers, faulty: Flags) -> Tally:
    """For each day with events: 1 if the last of them was a fault."""
    ordered = np.sort(charger.astype(np.int64) * _MOMENTS + 2 * moment + faulty)
    days = ordered // (2 * _DAY_S)
    last = ordered[np.append(days[1:] != days[:-1], True)]
    return Tally(last // _MOMENTS, last % _MOMENTS // (2 * _DAY_S), (last % 2).astype(float))


def _kinds(
    charger: Integers, day: Integers, event: Integers, names: tuple[str, ...], is_fault: Flags
) -> list[Kind]:
    order = np.argsort(event, kind="stable")
    edges = np.searchsorted(event[order], np.arange(len(names) + 1))
    kinds = []
    for place in np.flatnonzero(np.diff(edges) >= _DAYS_TO_BE_FOLLOWED):
        own = order[edges[place] : edges[place + 1]]
        days = Tally(charger[own], day[own]).marked()
        if len(days.days) >= _DAYS_TO_BE_FOLLOWED:
            since = int(np.sort(days.days)[_DAYS_TO_BE_FOLLOWED - 1])
            kinds.append(Kind(names[place], bool(is_fault[place]), since, days))
    kinds.sort(key=lambda kind: (kind.since, class_key(kind.name)))
    faults = [kind for kind in kinds if kind.is_fault]
    return faults[:_MOST_KINDS] + [kind for kind in kinds if not kind.is_fault][:_MOST_KINDS]
