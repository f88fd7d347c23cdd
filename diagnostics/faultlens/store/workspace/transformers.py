"""Transformers and their gas samples."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from faultlens.core.errors import InputError
from faultlens.core.gases import GASES, Samples, Transformer
from faultlens.core.labels import class_key
from faultlens.core.text import tr
from faultlens.store.workspace.database import Workspace

GAS_COLUMNS = ", ".join(GASES)
_BLOCK_ROWS = 2000


def stamp_of(workspace: Workspace) -> str | None:
    """It changes with anything that bears on a diagnosis. None before the first such change."""
    stamp: str | None = workspace.setting("gas_stamp")
    return stamp


@contextmanager
def changing(folder: Path, create: bool = False) -> Iterator[Workspace]:
    with Workspace(folder, create) as workspace, workspace.transaction():
        yield workspace
        stamp = {"name": "gas_stamp", "value": secrets.token_hex(8)}
        workspace.insert("settings", stamp, replace=True)


def all_transformers(workspace: Workspace) -> list[Transformer]:
    degassings = defaultdict(list)
    for owner, moment in workspace.each("SELECT * FROM degassings ORDER BY time"):
        degassings[owner].append(moment)
    query = "SELECT name, built_year, voltage_kv, simulated, id FROM transformers ORDER BY id"
    return [
        Transformer(name, built, kv, tuple(degassings.get(own, ())), "", bool(simulated), own)
        for name, built, kv, simulated, own in workspace.each(query)
    ]


def all_samples(workspace: Workspace) -> Samples:
    transformers, blocks = all_transformers(workspace), [np.zeros((0, 3 + len(GASES)))]
    rows = workspace.run(
        f"SELECT id, transformer_id, time, {GAS_COLUMNS} FROM gas_samples ORDER BY id"
    )
    while block := rows.fetchmany(_BLOCK_ROWS):
        blocks.append(np.array(list(map(tuple, block)), np.float64))
    table = np.concatenate(blocks)
    owners = np.searchsorted([own.id for own in transformers], table[:, 1])
    times, ids = table[:, 2].astype("datetime64[s]"), table[:, 0].astype(np.int64)
    return Samples(transformers, owners, times, table[:, 3:], ids)


def id_named(workspace: Workspace, name: str) -> int | None:
    found: int | None = workspace.value(
        'SELECT id FROM transformers WHERE "key" = ?', class_key(name)
    )
    return found


def unknown_transformer(name: str) -> InputError:
    return InputError(tr("The workspace has no transformer “{name}”.", name=name))


def remove_sample(workspace: Workspace, own: int, sample_id: int) -> dict[str, Any] | None:
    """Returns its time and gases. It is remembered, since laboratories send old results again."""
    query = f"SELECT digest, time, {GAS_COLUMNS} FROM gas_samples"
    if not (rows := workspace.rows(f"{query} WHERE id = ? AND transformer_id = ?", sample_id, own)):
        return None
    values = dict(rows[0])
    workspace.run("DELETE FROM gas_samples WHERE id = ?", sample_id)
    workspace.run("REPLACE INTO removed_samples VALUES (?, ?)", own, values.pop("digest"))
    # A real one that has no samples left is out of sight, and stays only to remember them.
    workspace.run(
        """DELETE FROM transformers WHERE id = ? AND simulated
        AND NOT EXISTS (SELECT 1 FROM gas_samples WHERE transformer_id = transformers.id)""",
        own,
    )
    return values | {"time": np.datetime64(values["time"], "s")}


def rename(workspace: Workspace, own: int, name: str) -> int:
    """The name of another joins the two. Returns the id of the one that is left."""
    workspace.run('REPLACE INTO former_names SELECT "key", id FROM transformers WHERE id = ?', own)
    if (other := id_named(workspace, name)) in (None, own):
        workspace.update("transformers", own, name=name, key=class_key(name))
        return own
    query = "SELECT count(DISTINCT simulated) FROM transformers WHERE id IN (?, ?)"
    if workspace.value(query, own, other) > 1:
        raise InputError(tr("A simulated transformer cannot be joined to a real one."))
    # Of two copies the earlier stays, or undoing the later import would take out both.
    workspace.run(
        """DELETE FROM gas_samples AS copy WHERE transformer_id = ? AND EXISTS (SELECT 1
        FROM gas_samples WHERE transformer_id = ? AND digest = copy.digest AND id < copy.id)""",
        other,
        own,
    )
    for table in ("gas_samples", "removed_samples", "degassings", "former_names"):
        workspace.run(
            f"UPDATE OR IGNORE {table} SET transformer_id = ? WHERE transformer_id = ?", other, own
        )
    for fact in ("built_year", "voltage_kv"):
        workspace.run(
            f"""UPDATE transformers SET {fact} = (SELECT {fact} FROM transformers WHERE id = ?)
            WHERE id = ? AND {fact} IS NULL""",
            own,
            other,
        )
    workspace.run("DELETE FROM transformers WHERE id = ?", own)
    assert other
    return other
