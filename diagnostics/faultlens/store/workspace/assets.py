"""Assets, their models, and how far their sources have been read."""

import hashlib
import sqlite3
import time
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from faultlens.core.assets import Asset, Machine
from faultlens.core.errors import InputError
from faultlens.core.examples import class_key
from faultlens.core.manifest import Model
from faultlens.core.stream import Past, Piece
from faultlens.core.text import tr
from faultlens.store.model_file import load_model
from faultlens.store.workspace.database import Workspace

_PIECE = ", ".join(field.name for field in fields(Piece))


@dataclass(frozen=True)
class State:
    """What an asset's monitor last said of itself."""

    state: str = "off"
    detail: str = ""
    beat_at: float = 0.0
    data_at: float | None = None
    view: str = ""  # the file that holds its live plots
    unit: str | None = None
    simulated: bool = False


def _asset(row: sqlite3.Row) -> Asset:
    machine = Machine.model_validate_json(row["settings"])
    return Asset(
        row["id"], row["name"], machine, bool(row["is_wanted"]), row["model_id"], row["revision"]
    )


def all_assets(workspace: Workspace) -> list[Asset]:
    query = "SELECT * FROM assets WHERE kind = 'machine' AND NOT is_retired ORDER BY id"
    return list(map(_asset, workspace.each(query)))


def asset_with(workspace: Workspace, asset_id: int) -> Asset:
    if not (rows := workspace.rows("SELECT * FROM assets WHERE id = ?", asset_id)):
        raise InputError(tr("The workspace no longer has that asset."))
    return _asset(rows[0])


def find_asset(workspace: Workspace, name: str) -> Asset | None:
    return next((a for a in all_assets(workspace) if class_key(a.name) == class_key(name)), None)


def asset_named(workspace: Workspace, name: str) -> Asset:
    if asset := find_asset(workspace, name):
        return asset
    choices = ", ".join(asset.name for asset in all_assets(workspace)[:20]) or tr("none")
    raise InputError(
        tr("The workspace has no asset “{name}”. It has: {choices}", name=name, choices=choices)
    )


def revise(workspace: Workspace, asset_id: int, **values: object) -> None:
    workspace.update("assets", asset_id, **values)
    workspace.run("UPDATE assets SET revision = revision + 1 WHERE id = ?", asset_id)


def add_model(workspace: Workspace, asset_id: int, name: str, file: bytes) -> int:
    """As the asset's next version, unless it has that very model already."""
    digest = hashlib.sha256(file).hexdigest()
    if known := workspace.value(
        "SELECT id FROM models WHERE asset_id = ? AND sha256 = ?", asset_id, digest
    ):
        return int(known)
    version = 1 + (
        workspace.value("SELECT max(version) FROM models WHERE asset_id = ?", asset_id) or 0
    )
    about = {"asset_id": asset_id, "version": version, "name": name, "sha256": digest}
    return workspace.insert("models", about | {"made_at": time.time(), "file": file})


def model_with(workspace: Workspace, model_id: int) -> tuple[Path, Model]:
    """With a name for messages."""
    ((name, file),) = workspace.rows("SELECT name, file FROM models WHERE id = ?", model_id)
    return Path(name), load_model(Path(name), file)


def model_title(workspace: Workspace, model_id: int | None) -> str:
    rows = workspace.rows("SELECT name, version FROM models WHERE id = ?", model_id)
    return tr("{name}, version {version}", **dict(rows[0])) if rows else ""


def past_of(workspace: Workspace, asset_id: int) -> Past:
    def find(name: str) -> Piece | None:
        query = f"SELECT {_PIECE} FROM pieces WHERE asset_id = ? AND name = ?"
        return Piece(*rows[0]) if (rows := workspace.rows(query, asset_id, name)) else None

    end_s = workspace.value("SELECT max(end_s) FROM pieces WHERE asset_id = ?", asset_id)
    return Past(find, end_s or 0.0)


def keep_place(workspace: Workspace, asset_id: int, piece: Piece) -> None:
    workspace.insert("pieces", {"asset_id": asset_id} | asdict(piece), replace=True)


def forget_places(workspace: Workspace, asset_id: int) -> None:
    workspace.run("DELETE FROM pieces WHERE asset_id = ?", asset_id)


def keep_state(workspace: Workspace, asset_id: int, state: State) -> None:
    workspace.insert("states", {"asset_id": asset_id} | asdict(state), replace=True)


def states(workspace: Workspace) -> dict[int, State]:
    return {row[0]: State(*row[1:]) for row in workspace.each("SELECT * FROM states")}
