"""Fleets of chargers: what was imported, and what was forecast from it."""

import io
import json
import time
import zlib
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from faultlens.core.fleet import (
    ChargerList,
    EventLog,
    Fleet,
    ReadyTable,
    Weather,
    WorkOrders,
)
from faultlens.core.forecasts import Backtest, Forecast, RiskHistory, Study
from faultlens.core.labels import class_key
from faultlens.store.workspace.database import Workspace

SETTLED = "settled "  # before a part's name: what the imports that cannot be undone brought
Piece = EventLog | Weather | WorkOrders | ChargerList | ReadyTable | RiskHistory
_PIECES: dict[str, Any] = {
    "log": EventLog,
    "weather": Weather,
    "orders": WorkOrders,
    "listed": ChargerList,
    "table": ReadyTable,
    "history": RiskHistory,
}


@dataclass(frozen=True)
class KeptFleet:
    id: int
    name: str
    simulated: bool
    faults: tuple[str, ...]
    revision: int  # rises with every change to its data
    forecast_id: int | None  # the latest
    is_current: bool  # that forecast is of this revision
    day: int | None
    chargers: int
    failing: int
    at_risk: int  # though quiet
    clock: str  # that its times are on, once one has stated an offset


@dataclass(frozen=True)
class Import:
    time: float
    part: str
    file: str
    rows: int
    added: int
    id: int = 0
    can_be_undone: bool = True


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _packed(piece: Piece) -> bytes:
    """NumPy's zip of arrays, with texts as JSON. Nothing is pickled."""
    arrays: dict[str, Any] = {}
    for name, value in vars(piece).items():
        if isinstance(value, tuple) or np.asarray(value).dtype == object:
            name += ".tuple" if isinstance(value, tuple) else ".texts"
            value = np.frombuffer(zlib.compress(json.dumps(list(value)).encode()), np.uint8)
        arrays[name] = value
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def _unpacked(part: str, data: bytes) -> Any:
    fields = {}
    for key, value in np.load(io.BytesIO(data)).items():
        name, _, form = key.partition(".")
        if form:
            texts = json.loads(zlib.decompress(value))
            value = tuple(texts) if form == "tuple" else np.array(texts, object)
        fields[name] = value if form or value.ndim else value.item()
    return _PIECES[part.removeprefix(SETTLED)](**fields)


def all_fleets(workspace: Workspace) -> list[KeptFleet]:
    rows = workspace.rows(
        """SELECT fleets.*, f.id AS forecast_id, f.revision = fleets.revision AS is_current,
            day, chargers, failing, at_risk
        FROM fleets LEFT JOIN fleet_forecasts AS f
            ON f.id = (SELECT max(id) FROM fleet_forecasts WHERE fleet_id = fleets.id)
        ORDER BY simulated, fleets.id"""
    )
    return [
        KeptFleet(
            row["id"],
            row["name"],
            bool(row["simulated"]),
            tuple(json.loads(row["faults"])),
            row["revision"],
            row["forecast_id"],
            bool(row["is_current"]),
            row["day"],
            row["chargers"] or 0,
            row["failing"] or 0,
            row["at_risk"] or 0,
            row["clock"],
        )
        for row in rows
    ]


def named(workspace: Workspace, name: str) -> KeptFleet | None:
    return next(
        (own for own in all_fleets(workspace) if class_key(own.name) == class_key(name)), None
    )


def add(workspace: Workspace, name: str, simulated: bool) -> KeptFleet:
    fleet_id = workspace.insert("fleets", {"name": name, "simulated": simulated, "faults": "[]"})
    return next(own for own in all_fleets(workspace) if own.id == fleet_id)


def remove(workspace: Workspace, fleet_id: int) -> None:
    workspace.run("DELETE FROM fleets WHERE id = ?", fleet_id)


def revise(workspace: Workspace, fleet_id: int, faults: tuple[str, ...]) -> None:
    statement = "UPDATE fleets SET revision = revision + 1, faults = ? WHERE id = ?"
    workspace.run(statement, json.dumps(faults), fleet_id)


def has_piece(workspace: Workspace, fleet_id: int, part: str) -> bool:
    query = "SELECT 1 FROM fleet_parts WHERE fleet_id = ? AND part = ?"
    return bool(workspace.value(query, fleet_id, part))


def piece(workspace: Workspace, fleet_id: int, part: str) -> Any:
    query = "SELECT data FROM fleet_parts WHERE fleet_id = ? AND part = ?"
    data = workspace.value(query, fleet_id, part)
    return _unpacked(part, data) if data else None


def keep_piece(workspace: Workspace, fleet_id: int, part: str, value: Piece) -> bool:
    """Whether it differs from what was there."""
    query = "SELECT data = ? FROM fleet_parts WHERE fleet_id = ? AND part = ?"
    if workspace.value(query, data := _packed(value), fleet_id, part):
        return False
    workspace.insert("fleet_parts", {"fleet_id": fleet_id, "part": part, "data": data}, True)
    return True


def drop_piece(workspace: Workspace, fleet_id: int, part: str) -> None:
    workspace.run("DELETE FROM fleet_parts WHERE fleet_id = ? AND part = ?", fleet_id, part)


def contents(workspace: Workspace, kept: KeptFleet) -> Fleet | ReadyTable | None:
    log, table, weather, orders, listed = (
        piece(workspace, kept.id, part) for part in ("log", "table", "weather", "orders", "listed")
    )
    return Fleet(log, kept.faults, weather, orders, listed) if log else table


def note_import(workspace: Workspace, fleet_id: int, entry: Import, brought: Piece) -> None:
    row = {name: getattr(entry, name) for name in ("time", "part", "file", "rows", "added")}
    workspace.insert("fleet_imports", row | {"fleet_id": fleet_id, "data": _packed(brought)})


def imports(workspace: Workspace, fleet_id: int) -> list[Import]:
    """The latest first."""
    query = """SELECT time, part, file, rows, added, id, typeof(data) = 'blob' FROM fleet_imports
        WHERE fleet_id = ? ORDER BY id DESC"""
    return [Import(*row) for row in workspace.rows(query, fleet_id)]


def brought_by(workspace: Workspace, entry: Import) -> Any:
    data = workspace.value("SELECT data FROM fleet_imports WHERE id = ?", entry.id)
    return _unpacked(entry.part, data)


def settle(workspace: Workspace, fleet_id: int, entry: Import, settled: Piece) -> None:
    keep_piece(workspace, fleet_id, SETTLED + entry.part, settled)
    workspace.update("fleet_imports", entry.id, data=None)


def forget_import(workspace: Workspace, fleet_id: int, entry: Import) -> None:
    """With the forecasts that were made from it."""
    workspace.run("DELETE FROM fleet_imports WHERE id = ?", entry.id)
    statement = "DELETE FROM fleet_forecasts WHERE fleet_id = ? AND made_at >= ?"
    if workspace.run(statement, fleet_id, entry.time).rowcount:
        drop_piece(workspace, fleet_id, "history")


def keep_study(workspace: Workspace, kept: KeptFleet, study: Study) -> None:
    """It replaces any other of the same day, and earlier days' forecasts stay."""
    forecast = study.forecast
    body = _adapter(tuple[Forecast, Backtest | None]).dump_json((forecast, study.backtest))
    with workspace.transaction():
        if not workspace.value("SELECT 1 FROM fleets WHERE id = ?", kept.id):
            return  # it was removed meanwhile
        statement = "DELETE FROM fleet_forecasts WHERE fleet_id = ? AND day IS ?"
        workspace.run(statement, kept.id, forecast.day)
        row = {
            "fleet_id": kept.id,
            "revision": kept.revision,
            "made_at": time.time(),
            "day": forecast.day,
            "chargers": len(forecast.outlooks),
            "failing": len(forecast.group(True)),
            "at_risk": sum(map(forecast.is_at_risk, forecast.group(False))),
            "body": zlib.compress(body),
        }
        workspace.insert("fleet_forecasts", row)
        if study.history:
            keep_piece(workspace, kept.id, "history", study.history)


def latest_study(workspace: Workspace, kept: KeptFleet) -> Study | None:
    body = workspace.value("SELECT body FROM fleet_forecasts WHERE id = ?", kept.forecast_id)
    if body is None:
        return None
    adapter = _adapter(tuple[Forecast, Backtest | None])
    forecast, backtest = adapter.validate_json(zlib.decompress(body))
    return Study(forecast, backtest, piece(workspace, kept.id, "history"))
