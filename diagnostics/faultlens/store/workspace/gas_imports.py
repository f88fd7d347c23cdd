"""What the latest imports of gas samples changed, so that they can be undone in turn."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from faultlens.store.workspace.database import Workspace

MOST_UNDONE = 10
_SETTING = "gas_imports"
_FACTS = "built_year", "voltage_kv"
_WATCHED = {
    "degassings": "SELECT transformer_id, time FROM degassings",
    "removed_samples": "SELECT transformer_id, digest FROM removed_samples",
    **{fact: f"SELECT id, {fact} FROM transformers WHERE {fact} IS NOT NULL" for fact in _FACTS},
}


def _entries(workspace: Workspace) -> list[dict[str, Any]]:
    return list(json.loads(workspace.setting(_SETTING) or "[]"))


def _keep(workspace: Workspace, entries: list[dict[str, Any]]) -> None:
    row = {"name": _SETTING, "value": json.dumps(entries[-MOST_UNDONE:])}
    workspace.insert("settings", row, replace=True)


def _last_id(workspace: Workspace, table: str) -> int:
    return int(workspace.value(f"SELECT max(id) FROM {table}") or 0)


def _watched(workspace: Workspace) -> dict[str, set[tuple[int, float]]]:
    return {name: set(map(tuple, workspace.each(query))) for name, query in _WATCHED.items()}


@contextmanager
def undoably(workspace: Workspace, file: str) -> Iterator[None]:
    """Around each addition of samples. Ids only rise, so the last before it mark what it added."""
    sample, transformer = _last_id(workspace, "gas_samples"), _last_id(workspace, "transformers")
    before = _watched(workspace)
    yield
    changed = {
        name: sorted(row for row in rows ^ before[name] if row[0] <= transformer)
        for name, rows in _watched(workspace).items()
    }
    if _last_id(workspace, "gas_samples") > sample or any(changed.values()):
        entry = {"file": file, "sample": sample, "transformer": transformer, **changed}
        _keep(workspace, [*_entries(workspace), entry])


def last_import(workspace: Workspace) -> str:
    """Its file, or "" if there is none to undo."""
    return str(entries[-1]["file"]) if (entries := _entries(workspace)) else ""


def undo_last(workspace: Workspace) -> int:
    """Returns how many samples went. A fact that has been edited since stays."""
    *earlier, last = _entries(workspace)
    count = workspace.run("DELETE FROM gas_samples WHERE id > ?", last["sample"]).rowcount
    workspace.run(
        """DELETE FROM transformers WHERE id > ?
        AND NOT EXISTS (SELECT 1 FROM gas_samples WHERE transformer_id = transformers.id)""",
        last["transformer"],
    )
    for name, statement in {
        "degassings": "DELETE FROM degassings WHERE transformer_id = ? AND time = ?",
        "removed_samples": """REPLACE INTO removed_samples
            SELECT column1, column2 FROM (VALUES (?, ?)) JOIN transformers ON id = column1""",
        **{f: f"UPDATE transformers SET {f} = NULL WHERE id = ? AND {f} = ?" for f in _FACTS},
    }.items():
        workspace.run_many(statement, last[name])
    _keep(workspace, earlier)
    return count
