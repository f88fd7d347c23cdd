"""What reviewers made of events. An event's latest decision holds, and undoing one removes it."""

import json
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from faultlens.core.assets import Asset
from faultlens.store.workspace.database import Workspace

Kind = Literal["class", "condition", "sensor", "note"]
LABEL_OF_EVENT = "(SELECT max(decision_id) FROM labels WHERE event_id = events.id)"
# The class that the asset's version in use, which is parameter 2, has since found for an event.
RECOGNISED = "(SELECT label FROM recognised WHERE model_id = ?2 AND event_id = events.id)"
UNKNOWN = "status IN ('unknown', '')"
WAITING = f"{UNKNOWN} AND {LABEL_OF_EVENT} IS NULL AND {RECOGNISED} IS NULL"
_BATCH = 8192  # a longer call into C would keep the window's thread waiting


@dataclass(frozen=True)
class Decision:
    id: int
    asset_id: int
    time: float
    who: str
    kind: Kind
    text: str  # the class, or the note


def _table(kind: str) -> str:
    return "notes" if kind == "note" else "labels"


def add_decision(
    workspace: Workspace,
    asset_id: int,
    who: str,
    kind: Kind,
    text: str,
    event_ids: Iterable[int],
    at: float | None = None,
) -> int:
    row = {"asset_id": asset_id, "time": at or time.time(), "who": who, "kind": kind, "text": text}
    decision_id = workspace.insert("decisions", row)
    statement = f"""INSERT OR IGNORE INTO {_table(kind)}
        SELECT events.id, ? FROM json_each(?) CROSS JOIN events ON events.id = value
        WHERE asset_id = ?"""
    rest = map(int, event_ids)
    while batch := list(islice(rest, _BATCH)):
        workspace.run(statement, decision_id, json.dumps(batch), asset_id)
    return decision_id


def decisions(workspace: Workspace, asset_id: int) -> dict[int, Decision]:
    """The latest last."""
    rows = workspace.each("SELECT * FROM decisions WHERE asset_id = ? ORDER BY id", asset_id)
    return {row["id"]: Decision(*row) for row in rows}


def events_under(workspace: Workspace, decision: Decision) -> list[int]:
    query = f"SELECT event_id FROM {_table(decision.kind)} WHERE decision_id = ?"
    return [row[0] for row in workspace.each(query, decision.id)]


def count_under(workspace: Workspace, decision: Decision) -> int:
    query = f"SELECT count(*) FROM {_table(decision.kind)} WHERE decision_id = ?"
    return int(workspace.value(query, decision.id))


def remove_decision(workspace: Workspace, decision: Decision) -> None:
    workspace.run(f"DELETE FROM {_table(decision.kind)} WHERE decision_id = ?", decision.id)
    workspace.run("DELETE FROM decisions WHERE id = ?", decision.id)


def decisions_on(workspace: Workspace, event_id: int) -> list[Decision]:
    query = """SELECT * FROM decisions WHERE id IN (
        SELECT max(decision_id) FROM labels WHERE event_id = ?1
        UNION SELECT decision_id FROM notes WHERE event_id = ?1) ORDER BY id"""
    return [Decision(*row) for row in workspace.each(query, event_id)]


def labelled(
    workspace: Workspace, asset_id: int
) -> tuple[list[tuple[int, Decision]], Counter[str]]:
    """The events with a class and a waveform, and how many of each class have lost theirs."""
    known, found, bare = decisions(workspace, asset_id), [], Counter[str]()
    query = """SELECT event_id, max(decision_id),
            EXISTS (SELECT 1 FROM waveforms WHERE waveforms.event_id = labels.event_id)
        FROM labels JOIN decisions ON id = decision_id WHERE asset_id = ? GROUP BY event_id"""
    for event_id, decision_id, has_waveform in workspace.each(query, asset_id):
        if (decision := known[decision_id]).kind == "sensor":
            continue
        if has_waveform:
            found.append((event_id, decision))
        else:
            bare[decision.text] += 1
    return found, bare


def count_waiting(workspace: Workspace, asset: Asset) -> int:
    """All unknown ones less those dealt with, which is quicker than asking about each."""
    query = f"""SELECT (SELECT count(*) FROM events WHERE asset_id = ?1 AND {UNKNOWN}) - count(*)
        FROM (
            SELECT event_id FROM decisions CROSS JOIN labels ON decision_id = id WHERE asset_id = ?1
            UNION SELECT event_id FROM recognised WHERE model_id = ?2
        ) CROSS JOIN events ON id = event_id WHERE {UNKNOWN}"""
    return int(workspace.value(query, asset.id, asset.model_id))
