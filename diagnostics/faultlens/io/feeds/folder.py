"""A watched folder: each file once, when it is whole."""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path

from faultlens.core.errors import InputError, os_cause
from faultlens.core.recording import Source
from faultlens.core.stream import Block, Feed, Past, Trouble
from faultlens.core.text import tr
from faultlens.io.archives import ALL_SUFFIXES, open_recording
from faultlens.io.feeds.files import Reader, piece_of, stated_start
from faultlens.io.folders import is_snapshot, natural_order

SETTLE_S = 2.0  # a file that has not changed for this long counts as whole
_RETRY_S = 60.0
_PATIENCE_S = 10.0  # with one that then will not open, since its writer may only have paused
_LOOK_S, _REST_PER_LOOK = 0.25, 30  # a folder of many files is listed less often
Version = tuple[int, int]


class _Shelf:
    """Which of a folder's files are due."""

    def __init__(self, folder: Path, past: Past) -> None:
        self._folder, self._past = folder, past
        self._handled: dict[str, Version] = {}
        self.waiting: dict[str, tuple[Version, float]] = {}  # and since when it has been so
        self._failed: dict[str, tuple[Version, float]] = {}  # and when to try it again
        self._look_at = 0.0
        self._doubtful: set[str] | None = None  # those that failed, or may have in an earlier run

    def _list(self) -> dict[str, os.stat_result]:
        found = {}
        with os.scandir(self._folder) as entries:
            for entry in entries:
                with suppress(OSError):  # it may be gone already
                    if is_snapshot(entry.name, ALL_SUFFIXES) and entry.is_file():
                        found[entry.name] = entry.stat()
        return found

    def due(self, trusts_age: bool) -> list[str]:
        if (began := time.monotonic()) < self._look_at:
            return []
        found = self._list()
        now = time.monotonic()
        self._look_at = now + max(_LOOK_S, _REST_PER_LOOK * (now - began))
        self._handled = {name: own for name, own in self._handled.items() if name in found}
        self._failed = {name: own for name, own in self._failed.items() if name in found}
        before, self.waiting = self.waiting, {}
        for name, status in found.items():
            version = status.st_size, status.st_mtime_ns
            is_new = name not in self._handled and name not in before
            if is_new and (piece := self._past.find(name)) and piece.is_whole:
                self._handled[name] = piece.size, piece.modified_ns
            failed_as, retry_at = self._failed.get(name, (None, 0.0))
            if self._handled.get(name) != version and (failed_as != version or now > retry_at):
                age_s = max(0, time.time() - status.st_ctime) if trusts_age else 0
                is_same = name in before and before[name][0] == version
                self.waiting[name] = before[name] if is_same else (version, now - age_s)
        self._doubtful = set(self.waiting if self._doubtful is None else self._doubtful & {*found})
        # Files that come together are taken in order. One that is still growing holds none up.
        names = sorted(self.waiting, key=lambda name: natural_order(Path(name)))
        ages = {name: now - self.waiting[name][1] for name in names}
        if trusts_age and min(ages.values(), default=SETTLE_S) < SETTLE_S:
            return []
        return [name for name in names if ages[name] >= SETTLE_S]

    def close(self, name: str) -> None:
        self._handled[name] = self.waiting.pop(name)[0]
        if self._doubtful:
            self._doubtful.discard(name)

    @property
    def is_sound(self) -> bool:
        return self._doubtful == set()

    def is_news_that_it_fails(self, name: str, at_once: bool) -> bool:
        """It is tried again now and then, since the fault may be the disk's or the network's."""
        version, since = self.waiting[name]
        was_told = self._failed.get(name, (None,))[0] == version
        if not (self._folder / name).exists() or not (
            at_once or was_told or time.monotonic() - since > _PATIENCE_S
        ):
            return False
        self._failed[name] = (
            self.waiting.pop(name)[0],
            math.inf if at_once else time.monotonic() + _RETRY_S,
        )
        assert self._doubtful is not None
        self._doubtful.add(name)
        return not was_told


class _Timeline:
    """Lays files end to end, and notices when a logger that wrote without a break misses some."""

    def __init__(self, end_s: float) -> None:
        self.end_s = end_s
        self._due_at: float | None = None
        self._was_unbroken = False

    def opened(self, block: Block, is_dated: bool) -> Block:
        late_s = block.time - self._due_at if is_dated and self._due_at else None
        length_s = (block.stream.record_samples or 0) / block.stream.sample_rate_hz
        joins = late_s is not None and abs(late_s) <= max(1e-3, min(1.0, length_s / 10))
        lost_s = late_s if late_s and late_s > 0 and self._was_unbroken and not joins else 0.0
        self._was_unbroken = joins
        return replace(block, joins=joins, lost_s=lost_s)

    def passed(self, block: Block) -> None:
        self.end_s, self._due_at = block.start_s_of(block.stop), block.time_of(block.stop)


def _read(source: Source, past: Past, timeline: _Timeline, zone: tzinfo, is_behind: bool) -> Feed:
    name = source.file.name
    with open_recording(source) as recording:
        piece = piece_of(recording, name, past.find(name), timeline.end_s)
        for other in past.marked(piece.mark) if not piece.done else ():
            is_the_same = other.modified_ns == piece.modified_ns or other.written < piece.written
            is_renamed = (
                is_the_same
                and other.name != name
                and not source.file.with_name(other.name).exists()
            )
            piece = piece_of(recording, name, other, timeline.end_s) if is_renamed else piece
        began = stated_start(recording, zone)
        for number, block in enumerate(Reader(recording, piece, began).blocks()):
            assert isinstance(block, Block)
            opened = block if number else timeline.opened(block, began is not None)
            timeline.passed(block)
            yield replace(opened, is_backlog=is_behind)


def watched(
    folder: Path, source_of: Callable[[Path], Source], past: Past, zone: tzinfo, until_idle: bool
) -> Feed:
    shelf, timeline = _Shelf(folder, past), _Timeline(past.end_s)
    was_sound = False
    while True:
        try:
            due = shelf.due(trusts_age=until_idle)
        except OSError as error:
            cause = os_cause(error)
            detail = tr("{folder} cannot be read: {cause}.", folder=folder, cause=cause)
            if until_idle:
                raise InputError(detail) from error
            yield Trouble("down", detail)
            continue
        for name in due:
            try:
                yield from _read(source_of(folder / name), past, timeline, zone, name != due[-1])
                shelf.close(name)
            except InputError as error:
                if shelf.is_news_that_it_fails(name, at_once=until_idle):
                    was_sound = False
                    yield Trouble("unreadable", str(error))
        if shelf.is_sound and not was_sound:
            was_sound = True
            yield Trouble("mended")
        if until_idle and not shelf.waiting:
            return
        yield None
