"""The parts that an unfinished scan has judged, so that running it again carries on from there.

It lives in the cache, where only the version of FaultLens that wrote it finds it.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import safetensors.numpy

from faultlens.core.cache import cache_path, trim_cache
from faultlens.core.context import Context, Notice
from faultlens.core.errors import InputError
from faultlens.core.events import Event
from faultlens.core.output import draft_for
from faultlens.core.pace import Pace
from faultlens.core.text import tr
from faultlens.core.verdicts import Scanned, Verdicts
from faultlens.jobs.batch.judging import Failure, News, compacted
from faultlens.jobs.batch.parts import Part

_COMMIT_S = 0.5
_DAMAGE = sqlite3.Error, UnicodeDecodeError  # SQLite's message may quote the damaged bytes


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def _checksum(key: bytes, about: bytes, arrays: bytes) -> int:
    """SQLite keeps none, and a damaged row would read as other verdicts."""
    return zlib.crc32(arrays, zlib.crc32(key + about))


def _packed(key: bytes, news: Sequence[News]) -> tuple[bytes, bytes, bytes, int]:
    scanned, *rest = compacted(news)
    assert isinstance(scanned, Scanned)
    about = json.dumps([vars(scanned) | {"verdicts": None}, *map(vars, rest)]).encode()
    row = key, about, safetensors.numpy.save(vars(scanned.verdicts))
    return *row, _checksum(*row)


def _unpacked(key: bytes, about: bytes, arrays: bytes, checksum: int) -> list[News] | None:
    if checksum != _checksum(key, about, arrays):
        return None
    scanned, *rest = ({k: _as_tuples(v) for k, v in own.items()} for own in json.loads(about))
    verdicts = Verdicts(**safetensors.numpy.load(arrays))
    return [
        replace(Scanned(**scanned), verdicts=verdicts),
        *(Notice(**own) if "message" in own else Event(**own) for own in rest),
    ]


class _Taken(Exception):
    """Another scan holds the journal."""


def _opened(path: Path) -> tuple[sqlite3.Connection, set[bytes]]:
    """Locked until it is closed, and with the keys that it holds."""
    database = sqlite3.connect(path, timeout=0)
    try:
        database.executescript(
            """PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;
            CREATE TABLE IF NOT EXISTS parts (key BLOB PRIMARY KEY, about, arrays, checksum);
            COMMIT"""
        )
        return database, {key for (key,) in database.execute("SELECT key FROM parts")}
    except _DAMAGE as error:
        database.close()
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise _Taken from error
        raise


class Journal:
    """Outside `kept_for`, it remembers nothing."""

    def __init__(self, needs_waveforms: bool, context: Context) -> None:
        self._needs_waveforms, self._context = needs_waveforms, context
        self._database: sqlite3.Connection | None = None
        self._path: Path | None = None
        self._terms: object = None
        self._done: set[bytes] = set()
        self._is_writable, self._has_grown = False, False
        self._commits = Pace(_COMMIT_S, at_once=True)

    @contextmanager
    def kept_for(self, out: Path, terms: object) -> Iterator[None]:
        """Until `out` is written. `terms` is all that decides a part's news, beside the part."""
        try:
            with self._doing_without():
                self._open(cache_path(("scan", out.resolve()), ".db"))
        except _Taken:
            raise InputError(tr("{file}: another scan is writing it.", file=out)) from None
        self._terms = terms
        try:
            yield
        except BaseException:
            self._close(keep=bool(self._done) or self._has_grown)
            raise
        self._close(keep=False)

    def _open(self, path: Path) -> None:
        try:
            self._database, self._done = _opened(path)
        except _DAMAGE:
            path.unlink(missing_ok=True)
            self._database, self._done = _opened(path)
        self._path, self._is_writable = path, True

    def _close(self, keep: bool) -> None:
        if self._database and self._path:
            with suppress(sqlite3.Error, OSError):
                with closing(self._database):
                    self._database.commit()
                if keep:
                    self._context.notice(tr("Run the same scan again to carry on from here."))
                    trim_cache(keep=self._path)
                else:
                    self._path.unlink()

    @contextmanager
    def _doing_without(self) -> Iterator[None]:
        """A full or read-only disk costs the scan only its memory."""
        try:
            yield
        except (*_DAMAGE, OSError, InputError) as error:
            self._is_writable = False
            self._context.notice(
                tr("If this scan is stopped, it cannot be resumed: {cause}", cause=error)
            )

    def stop_recording(self) -> None:
        """What is judged from now on will be judged again by a scan that carries on."""
        self._is_writable = False

    def draft_of(self, out: Path) -> Path:
        """The same each time, so that a scan takes over the draft of one that was killed."""
        token = self._path and hashlib.sha256(ascii((self._path, out.resolve())).encode())
        return draft_for(out, token.hexdigest()[:12] if token else None)

    def _key(self, part: Part) -> bytes:
        same = self._terms, part.source, part.source.file.absolute(), part.version, part.windows
        return hashlib.sha256(ascii(same).encode()).digest()[:16]

    def has(self, part: Part) -> bool:
        return bool(self._done) and self._key(part) in self._done

    def recall(self, part: Part) -> list[News] | None:
        if self._database and self.has(part):
            with suppress(*_DAMAGE, TypeError):
                query, key = (
                    "SELECT about, arrays, checksum FROM parts WHERE key = ?",
                    self._key(part),
                )
                return _unpacked(key, *self._database.execute(query, [key]).fetchone())
        return None

    def recording(self, part: Part, news: Iterable[News]) -> Iterator[News]:
        """Passes the news on, and then keeps it. A part that failed is tried again."""
        kept: list[News] = []
        is_wanted = bool(part.version) and self._is_writable
        for item in news:
            yield item
            has_waveform = isinstance(item, Event) and item.capture is not None
            is_wanted &= not (isinstance(item, Failure) or (has_waveform and self._needs_waveforms))
            if is_wanted:
                kept.append(replace(item, capture=None) if isinstance(item, Event) else item)
        if is_wanted and self._is_writable and self._database:
            with self._doing_without():
                row = _packed(self._key(part), kept)
                self._database.execute("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", row)
                self._has_grown = True
                if self._commits.is_due():
                    self._database.commit()
