"""Which of a workspace's events a report or a bundle is about. There may be millions."""

import json
import math
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from faultlens.core.alarms import Alarm
from faultlens.core.errors import InputError
from faultlens.core.events import StoredEvent
from faultlens.core.text import tr
from faultlens.store.workspace import alarms, assets, events, labels
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.labels import LABEL_OF_EVENT, RECOGNISED, UNKNOWN, Decision

_MOMENTS = 400
_DECIDED = f"LEFT JOIN decisions ON decisions.id = {LABEL_OF_EVENT}"


@dataclass(frozen=True)
class EvidenceSpec:
    workspace: Path
    out: Path
    asset_id: int | None = None
    event_ids: Sequence[int] = ()  # or else all of the asset's, in the period
    since: float = -math.inf
    until: float = math.inf


class Tally(NamedTuple):
    """Events that are alike, and that came at about one time."""

    status: str
    label: str
    decision: str
    decided: str
    model_id: int | None
    simulated: bool
    replayed: bool
    time: float
    events: int
    waiting: int


class Selected:
    """It asks the workspace for sums, and holds no events itself."""

    def __init__(self, workspace: Workspace, spec: EvidenceSpec) -> None:
        if spec.since > spec.until:
            raise InputError(tr("The period ends before it begins."))
        self._workspace, self._spec = workspace, spec
        ids = json.dumps(sorted(set(map(int, spec.event_ids))))
        owners = set(filter(None, [spec.asset_id]))
        query = """SELECT asset_id, min(value) FROM json_each(?)
            LEFT JOIN events ON events.id = value GROUP BY 1"""
        for owner, first in workspace.rows(query, ids):
            owners.add(owner or events.required_event(workspace, first).asset_id)
        if len(owners) != 1:
            raise InputError(tr("Name one asset, or events that are all of one."))
        self.asset = asset = assets.asset_with(workspace, owners.pop())
        self._values: tuple[object, ...] = asset.id, asset.model_id, spec.since, spec.until
        self._where = "events.asset_id = ?1 AND events.time BETWEEN ?3 AND ?4"
        if spec.event_ids:
            self._values = asset.id, asset.model_id, ids
            self._where = "events.id IN (SELECT value FROM json_each(?3))"
        ((self.count, self.first, self.last),) = self._each("count(*), min(time), max(time)")

    def _each(self, columns: str, joins: str = "", rest: str = "") -> Iterator[sqlite3.Row]:
        query = f"SELECT {columns} FROM events {joins} WHERE {self._where} {rest}"
        return self._workspace.each(query, *self._values)

    def events(self) -> Iterator[StoredEvent]:
        return events.events_where(self._workspace, self._where, *self._values)

    def files(self) -> list[str]:
        return [row[0] for row in self._each("DISTINCT file")]

    def tallies(self) -> list[Tally]:
        if not self.count:
            return []
        step_s = (self.last - self.first) / _MOMENTS or 1
        columns = f"""status, label, coalesce(decisions.kind, ''), coalesce(text, ''), model_id,
            simulated, replayed, min(events.time), count(*),
            sum({UNKNOWN} AND decisions.id IS NULL AND {RECOGNISED} IS NULL)"""
        moment = f"CAST((events.time - {self.first!r}) / {step_s!r} AS INTEGER)"
        rows = self._each(columns, _DECIDED, f"GROUP BY {moment}, 1, 2, 3, 4, 5, 6, 7")
        return [Tally(*row) for row in rows]

    @property
    def _of_alarms(self) -> str:
        within = "asset_id = ?1 AND since <= ?4 AND coalesce(cleared_at, ?3) >= ?3"
        linked = f"alarms.id IN (SELECT alarm_id FROM events WHERE {self._where})"
        return linked if self._spec.event_ids else within

    def alarm_count(self) -> int:
        query = f"SELECT count(*) FROM alarms WHERE {self._of_alarms}"
        return int(self._workspace.value(query, *self._values))

    def alarms(self, most_closed: int = -1) -> list[Alarm]:
        """All that are open, and the latest of the rest."""
        latest = f"""SELECT id FROM alarms WHERE {self._of_alarms} AND NOT {alarms.OPEN}
            ORDER BY since DESC LIMIT {most_closed}"""
        condition = f"{self._of_alarms} AND ({alarms.OPEN} OR alarms.id IN ({latest}))"
        return list(alarms.alarms_where(self._workspace, condition, *self._values))

    def decisions(self) -> Iterator[tuple[Decision, list[int]]]:
        """Each with those of these events that it was about."""
        under: dict[int, list[int]] = {}
        for table in ("labels", "notes"):
            joins = f"JOIN {table} ON event_id = id"
            for decision_id, event_id in self._each("decision_id, id", joins, "ORDER BY id"):
                under.setdefault(decision_id, []).append(event_id)
        known = labels.decisions(self._workspace, self.asset.id).values()
        return ((own, under[own.id]) for own in known if own.id in under)

    def most_telling(self) -> list[int]:
        """Those with waveforms. The largest of each verdict comes first, then each one's second."""
        verdict = "coalesce(nullif(text, ''), iif(status = 'known', label, status))"
        rank = f"row_number() OVER (PARTITION BY {verdict} ORDER BY peak DESC, events.id)"
        joins = f"JOIN waveforms ON event_id = events.id {_DECIDED}"
        return [row[0] for row in self._each(f"events.id, {rank}", joins, "ORDER BY 2, peak DESC")]
