"""Cutting a recording into windows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.recording import Recording

# Big enough to spread the cost of a call, small enough to hand h5py's lock back soon.
BLOCK_SAMPLES = 2**20
_MOST_WINDOWS_IN_A_BLOCK = 512
_USUAL_WINDOW_S = 0.1
USUAL_WINDOW_SAMPLES = (128, 2**16)


def usual_window_samples(rate_hz: float) -> int:
    return sorted([round(_USUAL_WINDOW_S * rate_hz), *USUAL_WINDOW_SAMPLES])[1]


@dataclass(frozen=True)
class Windows:
    samples: Floats  # windows x channels x samples
    starts: Integers  # on the recording's timeline

    def scaled(self, factor: float) -> "Windows":
        return self if factor == 1 else Windows(self.samples * np.float32(factor), self.starts)


@dataclass(frozen=True)
class Grid:
    """Where windows start: a `hop` apart within a record, and never across two."""

    first: int
    per_record: int
    record_samples: int
    hop: int
    indices: range

    @classmethod
    def over(cls, recording: Recording, span: range, size: int, hop: int | None = None) -> "Grid":
        """The windows that lie wholly inside `span`."""
        hop = hop or size
        record = recording.info.record_samples
        if span.start // record == (span.stop - 1) // record:
            count = max(0, (len(span) - size) // hop + 1)
            return cls(span.start, max(1, count), record, hop, range(count))
        per_record = max(0, (record - size) // hop + 1)

        def starting_before(sample: int) -> int:
            whole, rest = divmod(max(0, sample), record)
            return whole * per_record + min(per_record, -(-rest // hop))

        indices = range(starting_before(span.start), starting_before(span.stop - size + 1))
        return cls(0, max(1, per_record), record, hop, indices)

    def __len__(self) -> int:
        return len(self.indices)

    def starts(self, positions: Integers) -> Integers:
        record, within = np.divmod(self.indices.start + positions, self.per_record)
        return np.asarray(self.first + record * self.record_samples + within * self.hop, np.int64)


def windows_per_block(channels: int, size: int) -> int:
    return min(_MOST_WINDOWS_IN_A_BLOCK, max(1, BLOCK_SAMPLES // (channels * size)))


def read_windows(
    recording: Recording, channels: range, starts: Integers, size: int, as_views: bool = False
) -> Windows:
    """Neighbouring windows are read together. `starts` must ascend.

    Windows that will not be changed can be views, which share the samples that they overlap in.
    """
    parts = []
    for run in np.split(starts, np.flatnonzero(np.diff(starts) > 2 * size) + 1):
        block = recording.read(channels, int(run[0]), int(run[-1]) + size)
        every_start = np.lib.stride_tricks.sliding_window_view(block, size, axis=1)
        hops = np.unique(np.diff(run))
        is_even = len(hops) == 1 and hops[0] > 0
        parts.append(
            every_start.swapaxes(0, 1)[slice(None, None, hops[0]) if is_even else run - run[0]]
        )
    samples = parts[0] if len(parts) == 1 else np.concatenate(parts)
    return Windows(samples if as_views else np.require(samples, requirements=("C", "W")), starts)


def read_grid(
    recording: Recording,
    channels: range,
    grid: Grid,
    size: int,
    every: int = 1,
    as_views: bool = False,
) -> Iterator[tuple[float, Windows]]:
    """Each block of windows in turn, with the share of the grid that is then done."""
    step = windows_per_block(len(channels), size) * every
    for first in range(0, len(grid), step):
        last = min(first + step, len(grid))
        starts = grid.starts(np.arange(first, last, every))
        yield last / len(grid), read_windows(recording, channels, starts, size, as_views)
