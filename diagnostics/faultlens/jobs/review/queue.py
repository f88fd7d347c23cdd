"""The events that wait for a reviewer, and their groups."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.context import Context
from faultlens.core.text import tr
from faultlens.reports.review_wording import decision_words, sensors_words
from faultlens.store.workspace import assets, labels, versions
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.labels import LABEL_OF_EVENT, RECOGNISED, WAITING, Decision

Show = Literal["waiting", "reviewed", "known", "all"]
MOST_QUEUED = 1_000_000  # the latest
_WHICH = {
    "waiting": WAITING,
    "reviewed": f"{LABEL_OF_EVENT} IS NOT NULL",
    "known": f"(status = 'known' OR {RECOGNISED} IS NOT NULL) AND {LABEL_OF_EVENT} IS NULL",
    "all": "1",
}
_MOST_GROUPS = 24  # of each kind of event
_MOST_COUNTED = 2000  # of a group's events, to describe it
_BATCH = 8192  # rows that are Python objects at once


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
    sensors: np.ndarray  # of text
    nearest: np.ndarray
    is_burst: Flags
    decided: Integers  # a decision's id, or 0
    decisions: dict[int, Decision]
    classes: tuple[str, ...]  # that the model knows, and those named since

    def words_for(self, group: Group) -> str:
        first = int(group.rows[0])
        if decision := self.decisions.get(int(self.decided[first])):
            return decision_words(decision.kind, decision.text)
        what = tr("Bursts") if self.is_burst[first] else tr("Lasting changes")
        nearest = Counter(self.nearest[group.rows[:_MOST_COUNTED]]).most_common(1)[0][0]
        return tr("{what}, nearest “{name}”", what=what, name=nearest) if nearest else what

    def places_of(self, group: Group) -> str:
        return sensors_words(self.sensors[group.rows[:: 1 + len(group.rows) // _MOST_COUNTED]])


def _batches(rows: Iterable[Sequence[Any]], context: Context) -> Iterator[list[tuple[Any, ...]]]:
    """Each as its columns."""
    rest = iter(rows)
    while batch := list(islice(rest, _BATCH)):
        context.check()
        yield list(zip(*batch, strict=True))


def load_queue(spec: QueueSpec, context: Context) -> Queue:
    kinds = int, float, object, object, bool, int
    parts = [[np.zeros(0, kind)] for kind in kinds]
    with Workspace(spec.workspace) as workspace, workspace.transaction(writes=False):
        asset = assets.asset_with(workspace, spec.asset_id)
        decisions, wanted = labels.decisions(workspace, asset.id), spec.search.strip().casefold()
        known = versions.classes_of(workspace, asset.model_id)
        workspace.connection.create_function("holds", 1, lambda text: wanted in text.casefold())
        workspace.connection.row_factory = None
        is_unlabelled = spec.show in ("waiting", "known")
        nearest = "label" if spec.show == "waiting" else f"coalesce({RECOGNISED}, label)"
        found = f"""(holds(sensor || ' ' || {nearest} || ' ' || file) OR id IN (
            SELECT event_id FROM (SELECT * FROM labels UNION ALL SELECT * FROM notes)
            WHERE decision_id IN (SELECT id FROM decisions WHERE holds(text))))"""
        decided = "0" if is_unlabelled else f"coalesce({LABEL_OF_EVENT}, 0)"
        query = f"""SELECT id, time, sensor, {nearest}, kind = 'burst', {decided} FROM events
            WHERE asset_id = ?1 AND time >= ?3 AND {_WHICH[spec.show]} AND {found if wanted else 1}
            ORDER BY id DESC LIMIT {MOST_QUEUED}"""
        rows = workspace.each(query, asset.id, asset.model_id, spec.since)
        for columns in _batches(rows, context):
            for own, kind, column in zip(parts, kinds, columns, strict=True):
                values = list(map(sys.intern, column)) if kind is object else column
                own.append(np.array(values, kind))
    ids, times, sensors, classes, is_burst, under = map(np.concatenate, parts)
    named = (own.text for own in decisions.values() if own.kind in ("class", "condition"))
    offered = tuple(dict.fromkeys([*known, *named]))
    return Queue(ids, times, sensors, classes, is_burst, under, decisions, offered)


def _likeness(
    spec: QueueSpec, ids: Integers, context: Context
) -> tuple[Floats, Integers, Integers]:
    """Every event's vector end to end, with where each starts and how long it is."""
    query = """SELECT coalesce(vector, x'') FROM json_each(?)
        LEFT JOIN likeness ON event_id = value ORDER BY key"""
    values, lengths = [], []
    with Workspace(spec.workspace) as workspace:
        workspace.connection.row_factory = None
        for first in range(0, len(ids), _BATCH):
            context.check()
            rows = workspace.rows(query, str(ids[first : first + _BATCH].tolist()))
            values.append(np.frombuffer(b"".join([row[0] for row in rows]), "<f4"))
            lengths.append(np.array([len(row[0]) // 4 for row in rows]))
    sizes = np.concatenate(lengths)
    return np.concatenate(values), np.cumsum(sizes) - sizes, sizes


def group_queue(given: tuple[QueueSpec, Queue], context: Context) -> list[Group]:
    """The largest first. Events under different decisions are never mixed."""
    from faultlens.signal.grouping import grouped  # scipy is slow to import
    from faultlens.vibration.split import groups_of

    spec, queue = given
    if not len(queue.ids):
        return []
    (values, starts, sizes), groups = _likeness(spec, queue.ids, context), []
    for rows in groups_of(queue.is_burst.astype(int), sizes, queue.decided):
        context.check()
        size = sizes[rows[0]]
        points = (
            sliding_window_view(values, size)[starts[rows]] if size else np.zeros((len(rows), 1))
        )
        most = max(1, round(_MOST_GROUPS * 1.5**spec.fineness))
        reach = np.inf if queue.decided[rows[0]] and spec.fineness <= 0 else 1.5**-spec.fineness
        for own in groups_of(grouped(points, reach, most)):
            distances = np.linalg.norm(points[own] - np.median(points[own], 0), axis=1)
            groups.append(Group(rows[own[np.argsort(distances, kind="stable")]]))
    return sorted(groups, key=lambda group: -len(group.rows))


def without(groups: Sequence[Group], rows: Integers, count: int) -> list[Group]:
    """The groups of a queue of `count` events, once these have left it."""
    stays = np.ones(count, bool)
    stays[rows] = False
    return [Group(rest) for group in groups if len(rest := group.rows[stays[group.rows]])]
