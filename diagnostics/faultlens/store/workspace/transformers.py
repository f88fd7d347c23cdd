"""Transformers and their gas samples."""

import secrets
from collections import defaultdict
from hashlib import blake2b

import numpy as np

from faultlens.core.errors import InputError
from faultlens.core.examples import class_key
from faultlens.core.gases import GASES, Samples, Transformer
from faultlens.core.output import unused_name
from faultlens.core.text import tr
from faultlens.store.workspace.database import Workspace

_GAS_COLUMNS = ", ".join(GASES)
_BLOCK_ROWS = 2000


def stamp_of(workspace: Workspace) -> str | None:
    """It changes with anything that bears on a diagnosis. None before the first such change."""
    stamp: str | None = workspace.setting("gas_stamp")
    return stamp


def mark_changed(workspace: Workspace) -> None:
    workspace.insert("settings", {"name": "gas_stamp", "value": secrets.token_hex(8)}, replace=True)


def all_transformers(workspace: Workspace) -> list[Transformer]:
    degassings = defaultdict(list)
    for owner, moment in workspace.each("SELECT * FROM degassings ORDER BY time"):
        degassings[owner].append(moment)
    query = "SELECT name, built_year, voltage_kv, simulated, id FROM transformers ORDER BY id"
    return [
        Transformer(name, built, kv, tuple(degassings.get(own, ())), True, bool(simulated), own)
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


def _kept(workspace: Workspace, own: Transformer, stands_alone: bool) -> int:
    """Its id. What a table says of it fills only what is not yet known."""
    name, found = own.name, id_named(workspace, own.name)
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


def add_samples(workspace: Workspace, samples: Samples) -> tuple[int, list[int]]:
    """How many were new, and the ids of their transformers.

    A sample that was named after its file is known by its time and gases alone, since the file may
    have been renamed or sorted.
    """
    digests, owners = _digests(samples), samples.owners.tolist()
    keepers: dict[int, int] = {}
    if not all(own.is_named for own in samples.transformers):
        met = dict(map(tuple, workspace.each("SELECT digest, transformer_id FROM gas_samples")))
        pairs = zip(owners, digests, strict=True)
        keepers = {n: met[d] for n, d in pairs if d in met and not samples.transformers[n].is_named}
    counts = np.bincount(samples.owners, minlength=len(samples.transformers)).tolist()
    for number, own in enumerate(samples.transformers):
        is_a_lone_degassing = own.degassed_at and id_named(workspace, own.name)
        if number not in keepers and (counts[number] or is_a_lone_degassing):
            keepers[number] = _kept(workspace, own, stands_alone=not own.is_named)
    times = np.where(np.isnat(samples.times), None, samples.times.view(np.int64))  # type: ignore[call-overload]
    added = workspace.run_many(
        f"""INSERT OR IGNORE INTO gas_samples (transformer_id, digest, time, {_GAS_COLUMNS})
        VALUES (?, ?, ?{", ?" * len(GASES)})""",  # SQLite stores NaN as NULL
        zip(map(keepers.get, owners), digests, times, *samples.gases.T.tolist(), strict=True),
    )
    mark_changed(workspace)
    return added, list(dict.fromkeys(keepers.values()))
