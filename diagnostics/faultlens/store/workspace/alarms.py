"""Grouping symptoms into alarms, and what operators do with them."""

import json
import sqlite3
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from functools import lru_cache

from faultlens.core.alarms import KINDS, Alarm, Cause, Relief, Symptom
from faultlens.core.errors import InputError
from faultlens.core.text import tr
from faultlens.store.workspace.database import Workspace

_REJOINS_WITHIN_S = 3600  # later than this after clearing, a repeat is a new alarm
_MOST_REMEMBERED = 8192
OPEN = "(cleared_at IS NULL OR acknowledged_at IS NULL)"
_FIELDS = [field.name for field in fields(Alarm)]
_SELECT = """SELECT alarms.*, coalesce(name, '') AS asset
    FROM alarms LEFT JOIN assets ON assets.id = asset_id"""


@dataclass(frozen=True)
class Origin:
    asset_id: int | None = None
    simulated: bool = False
    replayed: bool = False


@dataclass(frozen=True)
class Inhibit:
    since: float
    until: float
    reason: str


@lru_cache(_MOST_REMEMBERED)
def _alarm(row: sqlite3.Row) -> Alarm:
    """Remembered, since the window reads every open alarm upon every change."""
    own = {name: row[name] for name in _FIELDS}
    own["causes"] = tuple(Cause(**cause) for cause in json.loads(row["causes"]))
    own |= {name: bool(own[name]) for name in ("simulated", "replayed")}
    return Alarm(**own)


def alarm_with(workspace: Workspace, alarm_id: int) -> Alarm:
    if not (
        0 < alarm_id < 2**63
        and (rows := workspace.rows(f"{_SELECT} WHERE alarms.id = ?", alarm_id))
    ):
        raise InputError(tr("The workspace has no alarm {number}.", number=alarm_id))
    return _alarm(rows[0])


def all_alarms(workspace: Workspace, asset_id: int | None) -> Iterator[Alarm]:
    return alarms_where(workspace, "?1 IS NULL OR asset_id = ?1", asset_id)


def open_alarms(workspace: Workspace) -> list[Alarm]:
    """Those that are active, or that nobody has acknowledged. The latest first."""
    query = f"{_SELECT} WHERE {OPEN} ORDER BY alarms.id DESC"
    return list(map(_alarm, workspace.each(query)))


def active_alarms(workspace: Workspace, asset_id: int | None) -> list[Alarm]:
    """Of one asset, or the workspace's own."""
    query = f"{_SELECT} WHERE cleared_at IS NULL AND +asset_id IS ?"  # + keeps to the small index
    return list(map(_alarm, workspace.each(query, asset_id)))


def alarms_where(workspace: Workspace, condition: str, *values: object) -> Iterator[Alarm]:
    return map(_alarm, workspace.each(f"{_SELECT} WHERE {condition} ORDER BY alarms.id", *values))


def closed_alarms(workspace: Workspace, most: int) -> list[Alarm]:
    query = f"{_SELECT} WHERE NOT {OPEN} ORDER BY alarms.id DESC LIMIT ?"
    return list(map(_alarm, workspace.each(query, most)))


def _latest(workspace: Workspace, asset_id: int | None, group: str) -> Alarm | None:
    query = f'{_SELECT} WHERE asset_id IS ? AND "group" = ? ORDER BY alarms.id DESC LIMIT 1'
    return next(map(_alarm, workspace.rows(query, asset_id, group)), None)


def _takes_repeats(alarm: Alarm, symptom: Symptom) -> bool:
    if alarm.cleared_at is None or alarm.is_shelved(time.time()):
        return True
    return (
        alarm.acknowledged_at is None and abs(symptom.time - alarm.cleared_at) < _REJOINS_WITHIN_S
    )


def _with_cause(known: tuple[Cause, ...], cause: Cause) -> tuple[list[Cause], bool]:
    """The causes now, and whether this is news: another, a worse zone, a far larger impact."""
    same = next(
        (
            c
            for c in known
            if c.kind == cause.kind and (c.subject == cause.subject or c.kind == "zone")
        ),
        None,
    )
    if not same:
        return [*known, cause], True
    is_worse = is_news = cause.subject > same.subject
    if cause.kind == "impact":
        is_worse, is_news = (cause.facts["peak"] > times * same.facts["peak"] for times in (1, 2))
    takes_over = is_worse or "detail" in cause.facts
    return [cause if c is same and takes_over else c for c in known], is_news


def _as_json(causes: list[Cause]) -> str:
    return json.dumps(
        [asdict(cause) for cause in sorted(causes, key=lambda c: KINDS.index(c.kind))]
    )


def add_symptom(
    workspace: Workspace, origin: Origin, symptom: Symptom, event_id: int | None = None
) -> tuple[Alarm, bool]:
    """Its alarm, and whether that calls for attention afresh.

    A cause that is new to an alarm undoes its acknowledging and shelving, which were for others.
    """
    cause = Cause(symptom.kind, symptom.subject, symptom.sensor, symptom.facts)
    alarm = _latest(workspace, origin.asset_id, symptom.group)
    if alarm and alarm.replayed != origin.replayed:  # a replay's alarm must not pass for a live one
        relieve(workspace, origin.asset_id, Relief(symptom.group, alarm.last_at))
        alarm = None
    if not (alarm and _takes_repeats(alarm, symptom)):
        row = {"group": symptom.group, "causes": _as_json([cause]), "channel": symptom.channel}
        times = {"start_s": symptom.start_s, "since": symptom.time, "last_at": symptom.time}
        alarm_id, is_news = (
            workspace.insert("alarms", asdict(origin) | row | times | {"count": 1}),
            True,
        )
    else:
        alarm_id, (causes, is_news) = alarm.id, _with_cause(alarm.causes, cause)
        changes: dict[str, object] = {
            "last_at": max(alarm.last_at, symptom.time),
            "cleared_at": None,
        }
        changes |= {"count": alarm.count + symptom.is_repeat, "causes": _as_json(causes)}
        if is_news:
            changes |= {"calls": alarm.calls + 1, "shelved_until": None}
            changes |= {"acknowledged_at": None, "acknowledged_by": "", "shelved_because": ""}
        elif alarm.cleared_at is not None:  # it has come back, so must be seen when it is unshelved
            is_news = not alarm.is_shelved(time.time())
            changes |= {"acknowledged_at": None, "acknowledged_by": "", "calls": alarm.calls + 1}
        workspace.update("alarms", alarm_id, **changes)
    if event_id:
        _attach(workspace, alarm_id, event_id)
    return alarm_with(workspace, alarm_id), is_news


def _attach(workspace: Workspace, alarm_id: int, event_id: int) -> None:
    workspace.update("events", event_id, alarm_id=alarm_id)
    workspace.run(
        """UPDATE alarms SET first_event = coalesce(first_event, ?2), last_event = ?2,
            largest_event = (SELECT id FROM events WHERE id IN (?2, largest_event)
                ORDER BY peak DESC, id LIMIT 1)
        WHERE id = ?1""",
        alarm_id,
        event_id,
    )


def relieve(workspace: Workspace, asset_id: int | None, relief: Relief) -> Alarm | None:
    alarm = _latest(workspace, asset_id, relief.group)
    if not alarm or alarm.cleared_at is not None:
        return None
    workspace.update("alarms", alarm.id, cleared_at=relief.time)
    return alarm_with(workspace, alarm.id)


def inhibit_at(workspace: Workspace, asset_id: int, moment: float) -> Inhibit | None:
    query = """SELECT since, until, reason FROM inhibits
        WHERE asset_id = ?1 AND until > ?2 AND since <= ?2 ORDER BY until DESC"""
    return Inhibit(*rows[0]) if (rows := workspace.rows(query, asset_id, moment)) else None
