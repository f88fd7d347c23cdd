"""The events that wait for a reviewer, and their groups."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.text import tr
from faultlens.reports.review_wording import decision_words
from faultlens.store.workspace import labels
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.labels import LABEL_OF_EVENT, Decision

Show = Literal["waiting", "reviewed", "known", "all"]
MOST_QUEUED = 1_000_000  # the latest
WAITING = f"status IN ('unknown', '') AND {LABEL_OF_EVENT} IS NULL"
_WHICH = {
    "waiting": WAITING,
    "reviewed": f"{LABEL_OF_EVENT} IS NOT NULL",
    "known": f"status = 'known' AND {LABEL_OF_EVENT} IS NULL",
    "all": "1",
}
_MOST_GROUPS = 24  # of each kind of event


@dataclass(frozen=True)
class QueueSpec:
    workspace: Path
    asset_id: int
    show: Show = "waiting"
    search: str = ""  # in the sensor, the file, the nearest class, the label and the notes
    since: float = 0.0
    fineness: int = 0  # each step up makes groups a third tighter


@dataclass(frozen=True)
class Group:
    rows: Integers  # of the queue, the most typical first


@dataclass(frozen=True)
class Queue:
    """Arrays with a row for each event, the latest first."""

    ids: Integers
    times: Floats
    sensors: list[str]
    nearest: list[str]
    is_burst: np.ndarray
    decided: Integers  # a decision's id, or 0
    decisions: dict[int, Decision]
    classes: tuple[str, ...]  # that the model knows, and those named since

    def words_for(self, group: Group) -> str:
        first = int(group.rows[0])
        if decision := self.decisions.get(int(self.decided[first])):
            return decision_words(decision.kind, decision.text)
        what = tr("Bursts") if self.is_burst[first] else tr("Lasting changes")
        nearest = Counter(self.nearest[row] for row in group.rows[:200]).most_common(1)[0][0]
        return tr("{what}, nearest “{name}”", what=what, name=nearest) if nearest else what


def load_queue(spec: QueueSpec, context: Context) -> Queue:
    with Workspace(spec.workspace) as workspace, workspace.transaction(writes=False):
        decisions, wanted = (
            labels.decisions(workspace, spec.asset_id),
            spec.search.strip().casefold(),
        )
        workspace.connection.create_function("holds", 1, lambda text: wanted in text.casefold())
        workspace.connection.row_factory = None
        found = """(holds(sensor || ' ' || label || ' ' || file) OR id IN (
            SELECT event_id FROM (SELECT * FROM labels UNION ALL SELECT * FROM notes)
            WHERE decision_id IN (SELECT id FROM decisions WHERE holds(text))))"""
        decided = "0" if spec.show in ("waiting", "known") else f"coalesce({LABEL_OF_EVENT}, 0)"
        query = f"""SELECT id, time, sensor, label, kind = 'burst', {decided} FROM events
            WHERE asset_id = ? AND time >= ? AND {_WHICH[spec.show]} AND {found if wanted else 1}
            ORDER BY id DESC LIMIT {MOST_QUEUED}"""
        rows = workspace.rows(query, spec.asset_id, spec.since)
        query = "SELECT classes FROM models JOIN assets ON model_id = models.id WHERE assets.id = ?"
        known = (workspace.value(query, spec.asset_id) or "").splitlines()
    ids, times, sensors, nearest, is_burst, own = ([row[n] for row in rows] for n in range(6))
    named = (
        decision.text for decision in decisions.values() if decision.kind in ("class", "condition")
    )
    return Queue(
        np.array(ids, int),
        np.array(times, float),
        sensors,
        nearest,
        np.array(is_burst, bool),
        np.array(own, int),
        decisions,
        tuple(dict.fromkeys([*known, *named])),
    )


def _likeness(spec: QueueSpec, ids: Integers) -> list[bytes]:
    query = """SELECT event_id, vector FROM likeness JOIN events ON id = event_id
        WHERE asset_id = ? AND event_id BETWEEN ? AND ?"""
    with Workspace(spec.workspace) as workspace:
        rows = workspace.each(query, spec.asset_id, int(ids.min()), int(ids.max()))
        by_id = {row[0]: row[1] for row in rows}
    return [by_id.get(own, b"") for own in ids.tolist()]


def group_queue(given: tuple[QueueSpec, Queue], context: Context) -> list[Group]:
    """The largest first. Events under different decisions are never mixed."""
    from faultlens.signal.grouping import grouped  # scipy is slow to import
    from faultlens.vibration.split import groups_of

    spec, queue = given
    if not len(queue.ids):
        return []
    vectors, groups = _likeness(spec, queue.ids), []
    for rows in groups_of(queue.is_burst, np.array(list(map(len, vectors))), queue.decided):
        context.check()
        joined = np.frombuffer(b"".join(vectors[row] for row in rows.tolist()), "<f4")
        points = joined.reshape(len(rows), -1) if len(joined) else np.zeros((len(rows), 1))
        most = max(1, round(_MOST_GROUPS * 1.5**spec.fineness))
        reach = np.inf if queue.decided[rows[0]] and spec.fineness <= 0 else 1.5**-spec.fineness
        for own in groups_of(grouped(points, reach, most)):
            distances = np.linalg.norm(points[own] - np.median(points[own], 0), axis=1)
            groups.append(Group(rows[own[np.argsort(distances, kind="stable")]]))
    return sorted(groups, key=lambda group: -len(group.rows))
