"""Adding a table's samples to their transformers, so that none is there twice."""

from collections import Counter, defaultdict
from hashlib import blake2b

import numpy as np

from faultlens.core.errors import InputError
from faultlens.core.gases import GASES, Samples, Transformer
from faultlens.core.labels import class_key
from faultlens.core.output import unused_name
from faultlens.core.text import tr
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.transformers import GAS_COLUMNS, id_named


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
        (owner, keeper)
        for owner, digest in brought
        # Any keeper serves for a lone sample, and thousands of those may be alike.
        for keeper in kept.get(digest, ())[: 1 if counts[owner] == 1 else None]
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
        f"""INSERT OR IGNORE INTO gas_samples (transformer_id, digest, time, {GAS_COLUMNS})
        VALUES (?, ?, ?{", ?" * len(GASES)})""",  # SQLite stores NaN as NULL
        (row for row in rows if row[:2] not in removed),
    )
    return added, len(again), list(dict.fromkeys(keepers.values()))
