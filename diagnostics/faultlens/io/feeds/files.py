"""What the feeds that read files share, and replay, which is the plainest of them."""

import zlib
from dataclasses import dataclass, replace
from datetime import tzinfo
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Flags, Floats
from faultlens.core.errors import naming
from faultlens.core.recording import Recording, Source
from faultlens.core.site_time import stated_time
from faultlens.core.stream import LEAD_IN_S, Block, Feed, Past, Piece, Stream
from faultlens.core.windows import BLOCK_SAMPLES
from faultlens.io.archives import open_recording
from faultlens.io.folders import time_in_name

MARKED_SAMPLES = 1024
_MOST_DIGESTED_BYTES = 2**28
_MARKED_CHANNELS = 8


def mark_of(recording: Recording, samples: int = MARKED_SAMPLES) -> int:
    """Tells a file that has grown, or been touched, from another under the same name."""
    first = recording.read_stored(recording.channels[:_MARKED_CHANNELS], 0, samples)
    return zlib.crc32(first.tobytes())


def is_blank(samples: Floats) -> Flags:
    return np.asarray(((samples == 0) | np.isnan(samples)).all(0))


def written_samples(recording: Recording) -> int:
    """Less a blank end, since a writer may make room first and fill it later."""
    stop, step = recording.info.total_samples, 16
    while stop:
        start = max(0, stop - step)
        if len(
            filled := np.flatnonzero(~is_blank(recording.read(recording.channels, start, stop)))
        ):
            return start + int(filled[-1]) + 1
        stop, step = start, min(16 * step, BLOCK_SAMPLES // len(recording.channels))
    return 0


def piece_of(
    recording: Recording, name: str, before: Piece | None, end_s: float, is_whole: bool = True
) -> Piece:
    """Carries on from `before` if this is the same data, or more of it."""
    file, total = recording.source.file, recording.info.total_samples
    with naming(file):
        status = file.stat()
        is_digested = is_whole and file.is_file() and status.st_size <= _MOST_DIGESTED_BYTES
        digest = zlib.crc32(file.read_bytes()) if is_digested else 0
    written = written_samples(recording) if is_whole else 0
    mark = mark_of(recording, min(MARKED_SAMPLES, total))
    piece = Piece(
        name, mark, status.st_size, status.st_mtime_ns, end_s, 0, end_s, False, written, digest
    )
    if not (before and before.mark == mark and before.done <= total):
        return piece
    has_grown = 0 < before.written < written
    if not has_grown and digest and before.digest not in (0, digest):
        return piece
    # Other files may have come since, and the timeline never runs back.
    origin_s = before.origin_s + max(0, end_s - before.end_s)
    return replace(
        piece,
        origin_s=origin_s,
        done=min(before.done, before.written) if has_grown else before.done,
    )


def stated_start(recording: Recording, zone: tzinfo | None) -> float | None:
    file = recording.source.file
    with naming(file):
        written_at = file.stat().st_mtime
    named = time_in_name(file, with_clock=True)
    texts = recording.info.start_time, named.isoformat() if named else None
    return next(filter(None, (stated_time(text, zone, written_at) for text in texts)), None)


@dataclass
class Reader:
    """A recording as blocks, none of which crosses from one record to the next."""

    recording: Recording
    piece: Piece
    began: float | None = None  # by default, so that it ends when its file was last written

    def __post_init__(self) -> None:
        info, rate = self.recording.info, self.recording.sample_rate_hz
        self.stream = Stream.of(self.recording)
        self._starts_s = self.recording.record_starts_s() if info.is_stack else None
        if self._starts_s is not None:
            self._starts_s = self._starts_s - self._starts_s[0]
            if not (abs(self._starts_s) < 1e9).all():
                self._starts_s = None
        length_s = self._since_s(info.total_samples - 1) + 1 / rate
        self.began = self.began or self.piece.modified_ns / 1e9 - length_s

    def _since_s(self, sample: int) -> float:
        rate = self.recording.sample_rate_hz
        if self._starts_s is None:
            return sample / rate
        record, within = divmod(sample, self.recording.info.record_samples)
        return float(self._starts_s[record]) + within / rate

    @property
    def first(self) -> int:
        """Where to begin: a little before what is done, within its record."""
        done, record = self.piece.done, self.recording.info.record_samples
        if done >= self.recording.info.total_samples:
            return done
        return max(done // record * record, done - round(LEAD_IN_S * self.stream.sample_rate_hz))

    def block(self, start: int, most: int = BLOCK_SAMPLES) -> Block:
        info, channels = self.recording.info, self.recording.channels
        record_stop = (start // info.record_samples + 1) * info.record_samples
        stop = min(record_stop, start + max(1, min(most, BLOCK_SAMPLES // len(channels))))
        assert self.began is not None
        return Block(
            self.stream,
            self.piece,
            start,
            self.recording.read(channels, start, stop),
            self.began + self._since_s(start),
            info.running_rpm,
            ends_run=stop == record_stop,
            ends_piece=stop == info.total_samples,
        )

    def blocks(self, most: int = BLOCK_SAMPLES) -> Feed:
        start = self.first
        while start < self.recording.info.total_samples:
            yield (block := self.block(start, most))
            start = block.stop


def replayed(source: Source, past: Past, zone: tzinfo, block_s: float | None) -> Feed:
    with open_recording(source) as recording:
        name = Path(source.file).name
        piece = piece_of(recording, name, past.find(name), past.end_s)
        if not piece.done:
            piece = replace(piece, origin_s=0.0)
        most = round(block_s * recording.sample_rate_hz) if block_s else BLOCK_SAMPLES
        yield from Reader(recording, piece, stated_start(recording, zone)).blocks(most)
