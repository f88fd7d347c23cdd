"""Opening a workspace, and changing it all or not at all."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo

from faultlens.core.errors import InputError, StoreIsBusy, StoreIsFull, naming
from faultlens.core.home import home
from faultlens.core.output import make_folder
from faultlens.core.site_time import zone_named
from faultlens.core.text import tr
from faultlens.store.workspace.migrations import MIGRATIONS

FILE = "workspace.db"
APPLICATION_ID = int.from_bytes(b"FLws")
USUAL_CAP_BYTES = 20 * 10**9
_WAIT_S = 10.0
_FOR_WANT_OF_ROOM = (
    "SQLITE_FULL",
    "SQLITE_IOERR_WRITE",
    "SQLITE_IOERR_SHMSIZE",
    "SQLITE_IOERR_FSYNC",
)


def usual_folder() -> Path:
    return home() / "workspace"


@contextmanager
def reporting(file: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_ERROR":  # a fault in the SQL, which is not the user's to mend
            raise
        if name in _FOR_WANT_OF_ROOM:
            raise StoreIsFull(tr("{file}: the disk is full.", file=file)) from error
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise StoreIsBusy(
                tr("{file}: another program holds it. Try again.", file=file)
            ) from error
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise InputError(
                tr("{file}: is damaged, or is not a workspace. Restore a backup.", file=file)
            ) from error
        raise InputError(tr("{file}: cannot be used: {cause}.", file=file, cause=error)) from error


def version_of(connection: sqlite3.Connection, file: Path) -> int:
    """0 for an empty database."""
    owner, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and owner != APPLICATION_ID:
        raise InputError(tr("{file}: is not a FaultLens workspace.", file=file))
    if version > len(MIGRATIONS):
        raise InputError(
            tr("{file}: was saved by a later FaultLens. Upgrade to open it.", file=file)
        )
    return int(version)


def _plain(value: object) -> object:
    """A file's name need not be valid text, and SQLite takes nothing else."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


class Workspace:
    """One connection, for one thread."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, self.file = folder, folder / FILE
        with naming(folder):
            if not (create or self.file.is_file()):
                raise InputError(tr("holds no workspace. Monitoring or an import makes one."))
        make_folder(folder)
        with reporting(self.file):
            self.connection = sqlite3.connect(self.file, _WAIT_S, isolation_level=None)
        self.connection.row_factory = sqlite3.Row
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        with reporting(self.file):
            version = version_of(self.connection, self.file)
        if version < len(MIGRATIONS):
            from filelock import FileLock

            # SQLite does not wait its turn to change the journal's mode.
            with naming(self.folder), FileLock(self.folder / "upgrade.lock"):
                self._migrate()
        for setting in (
            "synchronous = FULL",
            "foreign_keys = ON",
            "journal_size_limit = 16777216",
            "wal_autocheckpoint = 500",
        ):
            self.run(f"PRAGMA {setting}")

    def _migrate(self) -> None:
        for setting in ("page_size = 8192", "auto_vacuum = INCREMENTAL", "journal_mode = WAL"):
            self.rows(f"PRAGMA {setting}")
        with self.transaction():
            for script in MIGRATIONS[version_of(self.connection, self.file) :]:
                for statement in script.split(";"):
                    self.run(statement)
            self.run(f"PRAGMA application_id = {APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self, writes: bool = True) -> Iterator[None]:
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE" if writes else "BEGIN")
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):
                self.connection.rollback()
            raise

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        with reporting(self.file):
            return self.connection.execute(statement, tuple(map(_plain, values)))

    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> int:
        """Returns how many rows it changed."""
        with reporting(self.file):
            return self.connection.executemany(statement, rows).rowcount

    def each(self, query: str, *values: object) -> Iterator[sqlite3.Row]:
        with reporting(self.file):
            yield from self.run(query, *values)

    def rows(self, query: str, *values: object) -> Sequence[sqlite3.Row]:
        return list(self.each(query, *values))

    def value(self, query: str, *values: object) -> Any:
        """Of the first row, or None."""
        return rows[0][0] if (rows := self.rows(query, *values)) else None

    def insert(self, table: str, row: Mapping[str, object], replace: bool = False) -> int:
        names, marks = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
        verb = "REPLACE" if replace else "INSERT"
        return (
            self.run(f"{verb} INTO {table} ({names}) VALUES ({marks})", *row.values()).lastrowid
            or 0
        )

    def update(self, table: str, row_id: int, **values: object) -> None:
        settings = ", ".join(f"{name} = ?" for name in values)
        self.run(f"UPDATE {table} SET {settings} WHERE id = ?", *values.values(), row_id)

    def setting(self, name: str) -> Any:
        return self.value("SELECT value FROM settings WHERE name = ?", name)

    @property
    def cap_bytes(self) -> int:
        return int(self.setting("cap_bytes") or USUAL_CAP_BYTES)

    @property
    def used_bytes(self) -> int:
        pages, free, size = (
            self.value(f"PRAGMA {n}") for n in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)

    @property
    def zone(self) -> ZoneInfo:
        """The site's, which is this computer's until the user says otherwise."""
        if name := self.setting("zone"):
            return zone_named(name)
        from tzlocal import get_localzone

        try:
            return get_localzone()
        except (LookupError, ValueError):
            return ZoneInfo("UTC")
