"""An HDF5 file that another process appends to, with SWMR or by opening it each time."""

import time
from dataclasses import replace
from datetime import tzinfo

import numpy as np

from faultlens.core.errors import FileIsHeld, InputError, NoSignal, naming
from faultlens.core.output import is_hdf5
from faultlens.core.pauses import Pauses
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.stream import Block, Feed, Past, Piece, Trouble
from faultlens.core.text import tr
from faultlens.io.archives import describe, open_recording
from faultlens.io.feeds.files import (
    MARKED_SAMPLES,
    Reader,
    is_blank,
    mark_of,
    piece_of,
    stated_start,
    written_samples,
)
from faultlens.io.hdf5.access import open_file, reporting_damage
from faultlens.io.hdf5.recording import Hdf5Recording

_SETTLED_SAMPLES = MARKED_SAMPLES  # with fewer, which axis is time may be misjudged
_RETRY_S, _GRACE_S = 0.25, 2.0  # a file is briefly unreadable while its writer changes it
_CHECK_S = 1.0
_BEHIND_S = 2.0
_BLANK_SAMPLES = 16


def is_being_written(source: Source) -> bool:
    """Or is made to be: its signal has an axis without a limit."""
    with naming(source.file):
        if not (source.file.is_file() and is_hdf5(source.file)):
            return False
    try:
        path = describe(source).path
    except (FileIsHeld, NoSignal):  # it may be too young to hold one
        return True
    with naming(source.file), reporting_damage(), open_file(source.file) as file:
        return bool(file.swmr_mode or None in file[path].maxshape)


def _written_part(block: Block, recording: Hdf5Recording) -> Block | None:
    """A writer makes room first and fills it later, so a blank end is not yet data."""
    total = recording.info.total_samples
    if not is_blank(block.samples[:, -1:])[0]:
        return block
    if not is_blank(recording.read(recording.channels, total - _BLANK_SAMPLES, total)).all():
        return block
    if not len(written := np.flatnonzero(~is_blank(block.samples))):
        return None
    return replace(block, samples=block.samples[:, : written[-1] + 1], ends_run=False)


class _Follower:
    def __init__(self, source: Source, past: Past, zone: tzinfo) -> None:
        self._source, self._zone = source, zone
        self._info: SignalInfo | None = None
        self._past = past
        self._piece: Piece | None = None
        self._end_s, self._position = past.end_s, 0
        self._inode, self._check_at = 0, 0.0
        self._began: float | None = None

    def _adopt(self) -> SignalInfo | None:
        """The probe's survey is slow, and so is made only for a file that is new."""
        with open_recording(self._source) as whole:
            if whole.info.mirror or whole.info.snapshots:
                raise InputError(tr("{file}: is not an HDF5 file.", file=self._source.file))
        # A later survey would find more pauses, and so move the place that is kept.
        with Hdf5Recording(self._source, replace(whole.info, pauses=Pauses())) as recording:
            first = min(_SETTLED_SAMPLES, recording.info.total_samples)
            is_young = is_blank(recording.read(recording.channels, first - 1, first))[0]
            if first < _SETTLED_SAMPLES or (is_young and written_samples(recording) < first):
                return None
            name = self._source.file.name
            self._piece = piece_of(
                recording, name, self._past.find(name), self._end_s, is_whole=False
            )
            self._began = stated_start(recording, self._zone)
            self._position = Reader(recording, self._piece).first
            return recording.info

    def forget(self) -> None:
        self._info = None

    def _is_another(self, recording: Hdf5Recording, piece: Piece) -> bool:
        if recording.info.total_samples < max(self._position, _SETTLED_SAMPLES):
            return True
        if time.monotonic() < self._check_at:
            return False
        self._check_at = time.monotonic() + _CHECK_S
        return mark_of(recording) != piece.mark

    def next_block(self) -> Block | None:
        with naming(self._source.file):
            status = self._source.file.stat()
        if not self._info or status.st_ino != self._inode:
            self._info, self._inode = self._adopt(), status.st_ino
        if not (self._info and self._piece):
            return None
        with Hdf5Recording(self._source, self._info, as_it_is_now=True) as recording:
            if self._is_another(recording, self._piece):
                self.forget()
                return None
            total, rate = recording.info.total_samples, recording.sample_rate_hz
            if self._position >= total:
                return None
            piece = replace(self._piece, size=status.st_size, modified_ns=status.st_mtime_ns)
            block = Reader(recording, piece, self._began).block(self._position)
            if not recording.info.is_stack:
                endless = replace(block.stream, record_samples=None)
                block = replace(block, stream=endless, ends_run=False)
            if not (written := _written_part(block, recording)):
                return None
        if written is not block and self._began is None:  # the file's end is here, in truth
            written = replace(written, time=status.st_mtime - written.samples.shape[1] / rate)
        self._position, self._end_s = written.stop, written.start_s_of(written.stop)
        is_behind = written is block and (total - block.stop) / rate > _BEHIND_S
        return replace(written, ends_piece=False, is_backlog=is_behind)


def followed(source: Source, past: Past, zone: tzinfo) -> Feed:
    follower, failing_since = _Follower(source, past, zone), None
    while True:
        try:
            block = follower.next_block()
        except InputError as error:
            failing_since = failing_since or time.monotonic()
            is_down = time.monotonic() - failing_since > _GRACE_S
            if is_down:
                follower.forget()
                time.sleep(_RETRY_S)
            yield Trouble("down", str(error)) if is_down else None
        else:
            failing_since = None
            yield block
