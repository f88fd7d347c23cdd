"""Transformers and their gas samples."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from faultlens.core.errors import InputError
from faultlens.core.gases import GASES, Samples, Transformer
from faultlens.core.labels import class_key
from faultlens.core.output import unused_name
from faultlens.core.text import tr
from faultlens.store.workspace.database import Workspace

_GAS_COLUMNS = ", ".join(GASES)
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
        f"SELECT id, transformer_id, time, {_GAS_COLUMNS} FROM gas_samples ORDER BY id"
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


def _digests(samples: Samples) -> list[int]:
    rounded = np.nan_to_num(np.round(samples.gases, 6), nan=-1)
    facts = np.column_stack([samples.times.view(np.int64), rounded]).astype("<f8")
    hashes = (blake2b(row.tobytes(), digest_size=8).digest() for row in facts)
    return [int.from_bytes(own, signed=True) for own in hashes]


def _meant_by(workspace: Workspace, name: str) -> int | None:
    """A laboratory goes on using a name after it was changed here."""
    query = 'SELECT transformer_id FROM former_names WHERE "key" = ?'
    return id_named(workspace, name) or workspace.value(query, class_key(name)) or None


def _known_again(workspace: Workspace, samples: Samples, digests: list[int]) -> dict[int, int]:
    """For those that nobody named, the transformer with which each shares most of its samples.

    Their file may have been renamed, sorted or added to.
    """
    kept = defaultdict(list)
    query = """SELECT digest, transformer_id FROM gas_samples
        UNION ALL SELECT digest, transformer_id FROM removed_samples"""
    for digest, keeper in workspace.each(query):
        kept[digest].append(keeper)
    sizes = Counter(keeper for keepers in kept.values() for keeper in keepers)
    brought = set(zip(samples.owners.tolist(), digests, strict=True))
    counts = Counter(owner for owner, _ in brought)
    shared = Counter(
        (owner, keeper) for owner, digest in brought for keeper in kept.get(digest, ())
    )
    return {
        owner: keeper
        for (owner, keeper), count in reversed(shared.most_common())
        if 2 * count > min(counts[owner], sizes[keeper])
    }


def _kept(workspace: Workspace, own: Transformer) -> int:
    """Its id. What a table says of it fills only what is not yet known."""
    name, found = own.name, _meant_by(workspace, own.name)
    stands_alone = own.named_after == "row"
    if found and own.named_after == "file":
        raise InputError(
            tr(
                "Nothing says whose these samples are, and “{name}” has others already. Give the "
                "transformer's name, in the preview or with --transformer.",
                name=name,
            )
        )
    is_simulated = workspace.value("SELECT simulated FROM transformers WHERE id = ?", found)
    if found and not stands_alone and is_simulated != own.simulated:
        raise InputError(
            tr(
                "“{name}” names both a simulated transformer and a real one. Rename or remove it.",
                name=name,
            )
        )
    if found and stands_alone:
        like = "SELECT name FROM transformers WHERE \"key\" BETWEEN ? AND ? || ' )'"
        taken = (row[0] for row in workspace.each(like, class_key(name), class_key(name)))
        name, found = unused_name(name, [name, *taken]), None
    new = {"name": name, "key": class_key(name), "simulated": own.simulated}
    found = found or workspace.insert("transformers", new)
    if own.built_year or own.voltage_kv:
        workspace.run(
            """UPDATE transformers SET built_year = coalesce(built_year, ?),
            voltage_kv = coalesce(voltage_kv, ?) WHERE id = ?""",
            own.built_year,
            own.voltage_kv,
            found,
        )
    for moment in own.degassed_at:
        workspace.insert("degassings", {"transformer_id": found, "time": moment}, replace=True)
    return found


def add_samples(
    workspace: Workspace, samples: Samples, with_removed: bool
) -> tuple[int, int, list[int]]:
    """How many were new, how many stay removed, and the ids of their transformers."""
    digests, owners = _digests(samples), samples.owners.tolist()
    is_unnamed = any(own.named_after for own in samples.transformers)
    keepers = _known_again(workspace, samples, digests) if is_unnamed else {}
    counts = np.bincount(samples.owners, minlength=len(samples.transformers)).tolist()
    for number, own in enumerate(samples.transformers):
        is_a_lone_degassing = (
            own.degassed_at and not own.named_after and _meant_by(workspace, own.name)
        )
        if number not in keepers and (counts[number] or is_a_lone_degassing):
            keepers[number] = _kept(workspace, own)
    times = np.where(np.isnat(samples.times), None, samples.times.view(np.int64))  # type: ignore[call-overload]
    rows = zip(map(keepers.get, owners), digests, times, *samples.gases.T.tolist(), strict=True)
    removed = set(map(tuple, workspace.each("SELECT transformer_id, digest FROM removed_samples")))
    again = [own for own in zip(map(keepers.get, owners), digests, strict=True) if own in removed]
    if with_removed:
        statement = "DELETE FROM removed_samples WHERE transformer_id = ? AND digest = ?"
        workspace.run_many(statement, again)
        removed, again = set(), []
    added = workspace.run_many(
        f"""INSERT OR IGNORE INTO gas_samples (transformer_id, digest, time, {_GAS_COLUMNS})
        VALUES (?, ?, ?{", ?" * len(GASES)})""",  # SQLite stores NaN as NULL
        (row for row in rows if row[:2] not in removed),
    )
    return added, len(again), list(dict.fromkeys(keepers.values()))


def remove_sample(workspace: Workspace, own: int, sample_id: int) -> dict[str, Any] | None:
    """Returns its time and gases. It is remembered, since laboratories send old results again."""
    query = f"SELECT digest, time, {_GAS_COLUMNS} FROM gas_samples"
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
