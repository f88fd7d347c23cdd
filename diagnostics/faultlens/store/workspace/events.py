"""Events, with their waveforms."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import islice

import numpy as np

from faultlens.core.errors import InputError
from faultlens.core.events import Capture, Event, StoredEvent
from faultlens.core.text import tr
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.labels import LABEL_OF_EVENT

_COLUMNS = [field.name for field in fields(Event) if field.compare]
_AS_JSON = "arrivals", "region_m"
_FLAGS = "simulated", "replayed", "inhibited"
_SELECT = f"""SELECT events.*, assets.name AS asset, models.version AS model_version,
        EXISTS (SELECT 1 FROM waveforms WHERE event_id = events.id) AS has_waveform,
        decisions.kind AS decision, decisions.text AS decided,
        (SELECT group_concat(text, ' / ') FROM notes JOIN decisions AS own ON own.id = decision_id
            WHERE event_id = events.id) AS notes
    FROM events JOIN assets ON assets.id = events.asset_id
        LEFT JOIN models ON models.id = events.model_id
        LEFT JOIN decisions ON decisions.id = {LABEL_OF_EVENT}"""


def _row(event: Event) -> dict[str, object]:
    row = {name: getattr(event, name) for name in _COLUMNS}
    return row | {name: json.dumps(row[name], separators=(",", ":")) for name in _AS_JSON}


def _keep_likeness(workspace: Workspace, event_id: int, event: Event) -> int:
    if event.likeness:
        vector = np.array(event.likeness, "<f4").data
        workspace.insert("likeness", {"event_id": event_id, "vector": vector}, replace=True)
    return event_id


def add_event(workspace: Workspace, asset_id: int, event: Event) -> int:
    event_id = workspace.insert("events", _row(event) | {"asset_id": asset_id})
    return _keep_likeness(workspace, event_id, event)


def complete_event(workspace: Workspace, asset_id: int, event: Event) -> int:
    """It takes the place and the number of the event that told of its beginning."""
    query = """SELECT id FROM events WHERE asset_id = ? AND kind = 'burst' AND time = ?
        ORDER BY id DESC LIMIT 1"""
    event_id = workspace.value(query, asset_id, event.completes)
    workspace.update("events", event_id, **_row(event))
    return _keep_likeness(workspace, event_id, event)


def likeness_of(workspace: Workspace, event_id: int) -> tuple[float, ...]:
    vector = workspace.value("SELECT vector FROM likeness WHERE event_id = ?", event_id)
    return tuple(np.frombuffer(vector or b"", "<f4").tolist())


def with_waveforms(workspace: Workspace, event_ids: Sequence[int], most: int) -> list[int]:
    """The first so many of these."""
    query = "SELECT 1 FROM waveforms WHERE event_id = ?"
    return list(islice((int(own) for own in event_ids if workspace.value(query, int(own))), most))


def add_waveform(workspace: Workspace, event_id: int, capture: Capture, worth: int) -> None:
    """Under the cap, those of less worth go first."""
    about = {k: v for k, v in vars(capture).items() if k != "samples"} | {
        "shape": capture.samples.shape
    }
    samples = np.ascontiguousarray(capture.samples, "<f4").data
    row = {"event_id": event_id, "worth": worth, "about": json.dumps(about), "samples": samples}
    workspace.insert("waveforms", row, replace=True)


def capture_of(workspace: Workspace, event_id: int) -> Capture | None:
    if not (
        rows := workspace.rows("SELECT about, samples FROM waveforms WHERE event_id = ?", event_id)
    ):
        return None
    about = json.loads(rows[0]["about"])
    samples = np.frombuffer(rows[0]["samples"], "<f4").reshape(about.pop("shape"))
    places = tuple(at and tuple(at) for at in about["positions_m"])
    return Capture(
        samples,
        **about | {n: tuple(about[n]) for n in ("names", "offsets")} | {"positions_m": places},
    )


def _stored(row: sqlite3.Row) -> StoredEvent:
    own = {name: row[name] for name in _COLUMNS}
    own |= {name: tuple(map(tuple, json.loads(own[name]))) for name in _AS_JSON}
    own |= {name: bool(own[name]) for name in _FLAGS}
    about = {name: row[name] for name in ("id", "asset_id", "asset", "alarm_id", "model_version")}
    about |= {name: row[name] or "" for name in ("decision", "decided", "notes")}
    return StoredEvent(**about, has_waveform=bool(row["has_waveform"]), event=Event(**own))


def required_event(workspace: Workspace, event_id: int) -> StoredEvent:
    if 0 < event_id < 2**63 and (
        rows := workspace.rows(f"{_SELECT} WHERE events.id = ?", event_id)
    ):
        return _stored(rows[0])
    raise InputError(tr("The workspace has no event {number}.", number=event_id))


def whole_event(workspace: Workspace, event_id: int) -> tuple[Event, Capture]:
    """Of one that is known to have its waveform."""
    capture = capture_of(workspace, event_id)
    assert capture
    return required_event(workspace, event_id).event, capture


def events_where(workspace: Workspace, condition: str, *values: object) -> Iterator[StoredEvent]:
    return map(_stored, workspace.each(f"{_SELECT} WHERE {condition} ORDER BY events.id", *values))


def all_events(workspace: Workspace, asset_id: int | None) -> Iterator[StoredEvent]:
    return events_where(workspace, "events.asset_id = ?" if asset_id else "? IS NULL", asset_id)


def latest_events(workspace: Workspace, asset_id: int, after: int, most: int) -> list[StoredEvent]:
    """The latest first."""
    query = f"{_SELECT} WHERE events.asset_id = ? AND events.id > ? ORDER BY events.id DESC LIMIT ?"
    return list(map(_stored, workspace.each(query, asset_id, after, most)))
