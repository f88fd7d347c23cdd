"""A workspace as one file, and back again."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.output import replacing, unused_path
from faultlens.core.text import tr
from faultlens.store.workspace.database import FILE, Workspace, reporting, version_of
from faultlens.store.workspace.migrations import MIGRATIONS

SUFFIX = ".flbackup"
_PAGES_AT_A_TIME = 2000


def _copy(
    source: sqlite3.Connection, target: sqlite3.Connection, context: Context, activity: str
) -> None:
    def report(status: int, left: int, pages: int) -> None:
        context.progress(1 - left / max(1, pages), activity)

    source.backup(target, pages=_PAGES_AT_A_TIME, progress=report)


def back_up(workspace: Workspace, out: Path, context: Context) -> None:
    """Of one moment, while monitoring goes on."""
    # Within a read transaction, others' writes do not make the copy start again.
    with replacing(out) as draft, reporting(out), workspace.transaction(writes=False):
        workspace.setting("zone")
        with closing(sqlite3.connect(draft)) as copy:
            _copy(workspace.connection, copy, context, tr("Backing up"))
            # Whoever restores it chooses what to start, so that no copy connects unasked.
            copy.executescript("PRAGMA journal_mode = DELETE; UPDATE assets SET is_wanted = 0")


def _set_aside(folder: Path, context: Context) -> Path | None:
    if not (folder / FILE).exists():
        return None
    kept = unused_path(folder, f"before-restore-{datetime.now():%Y%m%d-%H%M%S}", SUFFIX)
    try:
        with Workspace(folder) as workspace:
            back_up(workspace, kept, context)
    except InputError as error:
        if type(error) is not InputError:  # a full disk is no reason to move it
            raise
        with naming(folder):
            for tail in ("", "-wal", "-shm"):
                if (part := folder / f"{FILE}{tail}").exists():
                    part.rename(f"{kept}{tail}")
    return kept


def _shape(connection: sqlite3.Connection) -> set[tuple[str, ...]]:
    """Each table's columns, and each trigger."""
    return set(
        connection.execute(
            "SELECT own.type, own.name, part.name FROM sqlite_master AS own "
            "LEFT JOIN pragma_table_info(own.name) AS part WHERE own.type IN ('table', 'trigger')"
        )
    )


def _is_sound(source: sqlite3.Connection, backup: Path) -> bool:
    """It must be found wanting now, and not once it has taken the workspace's place."""
    try:
        version, shape = version_of(source, backup), _shape(source)
        if version < 1 or source.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            return False
    except UnicodeDecodeError:
        return False
    except sqlite3.OperationalError as error:
        if getattr(error, "sqlite_errorname", "SQLITE_ERROR") != "SQLITE_ERROR":
            raise
        return False
    with closing(sqlite3.connect(":memory:")) as fresh:
        fresh.executescript(";".join(MIGRATIONS[:version]))
        wanted = _shape(fresh)
        fresh.executescript(";".join(MIGRATIONS[version:]))
        names = {name for _, name, _ in _shape(fresh) | wanted}
    # A table that the user has added for queries of their own does no harm.
    return wanted == {part for part in shape if part[0] == "trigger" or part[1] in names}


def restore(backup: Path, folder: Path, context: Context) -> Path | None:
    """Returns where the workspace that it replaces is kept."""
    with naming(backup):
        if backup.resolve(strict=True) == (folder / FILE).resolve():
            raise InputError(tr("is the workspace itself."))
    address = f"{backup.resolve().as_uri()}?mode=ro"
    with reporting(backup), closing(sqlite3.connect(address, uri=True)) as source:
        context.progress(0, tr("Checking the backup"))
        if not _is_sound(source, backup):
            raise InputError(tr("{file}: is damaged, or is not a FaultLens backup.", file=backup))
        kept = _set_aside(folder, context.part(0, 0.5))
        with Workspace(folder, create=True) as workspace, reporting(workspace.file):
            _copy(source, workspace.connection, context.part(0.5, 1), tr("Restoring"))
    return kept
