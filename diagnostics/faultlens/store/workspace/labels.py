"""What reviewers made of events. An event's latest decision holds, and undoing one removes it."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from faultlens.store.workspace.database import Workspace, reporting

Kind = Literal["class", "condition", "sensor", "note"]
LABEL_OF_EVENT = "(SELECT max(decision_id) FROM labels WHERE event_id = events.id)"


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
        SELECT id, ? FROM events WHERE id = ? AND asset_id = ?"""
    with reporting(workspace.file):
        workspace.connection.executemany(
            statement, ((decision_id, own, asset_id) for own in event_ids)
        )
    return decision_id


def decisions(workspace: Workspace, asset_id: int) -> dict[int, Decision]:
    """The latest last."""
    rows = workspace.each("SELECT * FROM decisions WHERE asset_id = ? ORDER BY id", asset_id)
    return {row["id"]: Decision(*row) for row in rows}


def events_under(workspace: Workspace, decision: Decision) -> list[int]:
    query = f"SELECT event_id FROM {_table(decision.kind)} WHERE decision_id = ?"
    return [row[0] for row in workspace.each(query, decision.id)]


def remove_decision(workspace: Workspace, decision: Decision) -> None:
    workspace.run(f"DELETE FROM {_table(decision.kind)} WHERE decision_id = ?", decision.id)
    workspace.run("DELETE FROM decisions WHERE id = ?", decision.id)


def decisions_on(workspace: Workspace, event_id: int) -> list[Decision]:
    query = """SELECT * FROM decisions WHERE id IN (
        SELECT max(decision_id) FROM labels WHERE event_id = ?1
        UNION SELECT decision_id FROM notes WHERE event_id = ?1) ORDER BY id"""
    return [Decision(*row) for row in workspace.each(query, event_id)]


def labelled(workspace: Workspace, asset_id: int) -> Iterator[tuple[int, Decision]]:
    """The events that can be learnt from: those with a class, and a waveform."""
    known = decisions(workspace, asset_id)
    query = """SELECT event_id, max(decision_id) FROM labels JOIN waveforms USING (event_id)
        JOIN decisions ON decisions.id = decision_id WHERE asset_id = ? GROUP BY event_id"""
    pairs = ((row[0], known[row[1]]) for row in workspace.rows(query, asset_id))
    return (pair for pair in pairs if pair[1].kind != "sensor")
