"""Events, with their waveforms."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import fields

import numpy as np

from faultlens.core.events import Capture, Event, StoredEvent
from faultlens.store.workspace.database import Workspace

_COLUMNS = [field.name for field in fields(Event) if field.name != "capture"]
_AS_JSON = "arrivals", "region_m"
_FLAGS = "simulated", "replayed", "inhibited"
_SELECT = """SELECT events.*, assets.name AS asset, models.version AS model_version,
        EXISTS (SELECT 1 FROM waveforms WHERE event_id = events.id) AS has_waveform
    FROM events JOIN assets ON assets.id = events.asset_id
        LEFT JOIN models ON models.id = events.model_id"""


def add_event(workspace: Workspace, asset_id: int, event: Event) -> int:
    row = {name: getattr(event, name) for name in _COLUMNS}
    row |= {name: json.dumps(row[name], separators=(",", ":")) for name in _AS_JSON}
    return workspace.insert("events", row | {"asset_id": asset_id})


def add_waveform(workspace: Workspace, event_id: int, capture: Capture, worth: int) -> None:
    """Under the cap, those of less worth go first."""
    about = {k: v for k, v in vars(capture).items() if k != "samples"} | {
        "shape": capture.samples.shape
    }
    samples = np.ascontiguousarray(capture.samples, "<f4").data
    row = {"event_id": event_id, "worth": worth, "about": json.dumps(about), "samples": samples}
    workspace.insert("waveforms", row)


def capture_of(workspace: Workspace, event_id: int) -> Capture | None:
    if not (
        rows := workspace.rows("SELECT about, samples FROM waveforms WHERE event_id = ?", event_id)
    ):
        return None
    about = json.loads(rows[0]["about"])
    samples = np.frombuffer(rows[0]["samples"], "<f4").reshape(about.pop("shape"))
    places = tuple(at and tuple(at) for at in about["positions_m"])
    return Capture(samples, **about | {"names": tuple(about["names"]), "positions_m": places})


def _stored(row: sqlite3.Row) -> StoredEvent:
    own = {name: row[name] for name in _COLUMNS}
    own |= {name: tuple(map(tuple, json.loads(own[name]))) for name in _AS_JSON}
    own |= {name: bool(own[name]) for name in _FLAGS}
    about = (row[name] for name in ("id", "asset_id", "asset", "alarm_id", "model_version"))
    return StoredEvent(*about, has_waveform=bool(row["has_waveform"]), event=Event(**own))  # type: ignore[misc]


def event_with(workspace: Workspace, event_id: int) -> StoredEvent | None:
    return next(map(_stored, workspace.rows(f"{_SELECT} WHERE events.id = ?", event_id)), None)


def all_events(workspace: Workspace, asset_id: int | None) -> Iterator[StoredEvent]:
    query = f"{_SELECT} WHERE ?1 IS NULL OR events.asset_id = ?1 ORDER BY events.id"
    return map(_stored, workspace.each(query, asset_id))


def latest_events(workspace: Workspace, asset_id: int, after: int, most: int) -> list[StoredEvent]:
    """The latest first."""
    query = f"{_SELECT} WHERE events.asset_id = ? AND events.id > ? ORDER BY events.id DESC LIMIT ?"
    return list(map(_stored, workspace.each(query, asset_id, after, most)))
