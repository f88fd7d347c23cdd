"""Assets, their models, and how far their sources have been read."""

import sqlite3
from dataclasses import asdict, dataclass, fields
from functools import lru_cache, partial

from faultlens.core.assets import Asset, Machine
from faultlens.core.errors import InputError
from faultlens.core.labels import class_key
from faultlens.core.output import unused_name
from faultlens.core.stream import Past, Piece
from faultlens.core.text import listed, tr
from faultlens.store.workspace.database import Workspace

_MOST_REMEMBERED = 1024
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
    memory: str = ""  # what it had learnt of the machine, for its next run


@lru_cache(_MOST_REMEMBERED)
def _asset(row: sqlite3.Row) -> Asset:
    """Remembered, since monitors and the window read every asset several times a second."""
    machine = Machine.model_validate_json(row["settings"])
    return Asset(
        row["id"],
        row["name"],
        machine,
        bool(row["is_wanted"]),
        row["model_id"],
        row["revision"],
        row["kind"],
    )


def all_assets(workspace: Workspace) -> list[Asset]:
    query = "SELECT * FROM assets WHERE NOT is_retired ORDER BY id"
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
    choices = listed(asset.name for asset in all_assets(workspace)[:20]) or tr("none")
    raise InputError(
        tr("The workspace has no asset “{name}”. It has: {choices}", name=name, choices=choices)
    )


def revise(workspace: Workspace, asset_id: int, **values: object) -> None:
    workspace.update("assets", asset_id, **values)
    workspace.run("UPDATE assets SET revision = revision + 1 WHERE id = ?", asset_id)


def use_model(workspace: Workspace, asset_id: int, model_id: int | None) -> None:
    if (before := asset_with(workspace, asset_id).model_id) != model_id and model_id:
        workspace.update("models", model_id, replaced_id=before)
    revise(workspace, asset_id, model_id=model_id)
    workspace.run("UPDATE models SET was_used = 1 WHERE id = ?", model_id)


def past_of(workspace: Workspace, asset_id: int, source: str) -> Past:
    """Each of the sources that an asset has had keeps its own places."""
    own = "FROM pieces WHERE asset_id = ? AND source = ?"

    def having(column: str, value: object) -> list[Piece]:
        rows = workspace.rows(
            f"SELECT {_PIECE} {own} AND {column} = ? LIMIT 20", asset_id, source, value
        )
        return [Piece(*row) for row in rows]

    end_s = workspace.value(f"SELECT max(end_s) {own}", asset_id, source)
    return Past(
        lambda name: next(iter(having("name", name)), None), end_s or 0.0, partial(having, "mark")
    )


def keep_place(workspace: Workspace, asset_id: int, source: str, piece: Piece) -> None:
    workspace.insert(
        "pieces", {"asset_id": asset_id, "source": source} | asdict(piece), replace=True
    )


def forget_places(workspace: Workspace, asset: Asset) -> None:
    workspace.run(
        "DELETE FROM pieces WHERE asset_id = ? AND source = ?",
        asset.id,
        asset.machine.feed.identity,
    )
    workspace.run("UPDATE states SET memory = '' WHERE asset_id = ?", asset.id)


def add_sourceless(workspace: Workspace, kind: str, name: str) -> int:
    """An asset that stands for some scans or a bundle, under a name that is free."""
    name = unused_name(name, (asset.name for asset in all_assets(workspace)))
    row = {"kind": kind, "name": name, "settings": Machine().model_dump_json()}
    return workspace.insert("assets", row)


def keep_state(workspace: Workspace, asset_id: int, state: State) -> None:
    workspace.insert("states", {"asset_id": asset_id} | asdict(state), replace=True)


def states(workspace: Workspace) -> dict[int, State]:
    return {row[0]: State(*row[1:]) for row in workspace.each("SELECT * FROM states")}
