"""Who did what."""

import getpass
import time
from collections.abc import Iterator
from dataclasses import dataclass

from faultlens.store.workspace.database import Workspace


@dataclass(frozen=True)
class Entry:
    time: float
    who: str
    action: str
    asset: str
    detail: str


def name_of(who: str) -> str:
    """By default, whoever is logged on."""
    try:
        return who.strip() or getpass.getuser()
    except (OSError, KeyError):
        return "?"


def note(
    workspace: Workspace, who: str, action: str, asset_id: int | None, detail: str = ""
) -> None:
    entry = {"time": time.time(), "who": name_of(who), "action": action, "detail": detail}
    workspace.insert("journal", entry | {"asset_id": asset_id})


def entries(
    workspace: Workspace, latest: int | None = None, asset_id: int | None = None
) -> Iterator[Entry]:
    """All in order, or so many with the latest first."""
    query = f"""SELECT time, who, action, coalesce(name, ''), detail
        FROM journal LEFT JOIN assets ON assets.id = asset_id
        WHERE ?2 IS NULL OR asset_id = ?2
        ORDER BY journal.id {"DESC" if latest else ""} LIMIT ?1"""
    return (Entry(*row) for row in workspace.each(query, latest or -1, asset_id))
