"""What a model made of each window."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, IntFlag

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.text import tr

ALL_CHANNELS = -1


class Status(IntEnum):
    """In order of how much it asks for attention."""

    KNOWN = 0
    INVALID = 1
    UNKNOWN = 2


class Defect(IntEnum):
    """Why a window cannot be judged."""

    NONE = 0
    MISSING = 1
    FLAT = 2
    CLIPPED = 3

    def describe(self) -> str:
        return {
            Defect.NONE: "",
            Defect.MISSING: tr("data is missing"),
            Defect.FLAT: tr("a channel is dead or flat"),
            Defect.CLIPPED: tr("the signal is clipped"),
        }[self]


class Note(IntFlag):
    """What to bear in mind about a verdict."""

    LOUDER = 1
    OUTSIDE_SPEEDS = 2
    PROVISIONAL = 4


@dataclass(frozen=True)
class Verdicts:
    """A row for each window. Status is left to a threshold, which can then move freely."""

    starts: Integers  # in samples
    channels: Integers
    defects: Integers
    labels: Integers  # the nearest known class
    confidence: Floats
    novelty: Floats
    notes: Integers

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Integers | Flags) -> "Verdicts":
        return Verdicts(*(column[rows] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence["Verdicts"]) -> "Verdicts":
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def status(self, threshold: float) -> Integers:
        status = (self.novelty > threshold) * np.uint8(Status.UNKNOWN)
        status[self.defects != Defect.NONE] = Status.INVALID
        return status

    def counts(self, threshold: float) -> Integers:
        """Indexed by `Status`."""
        return np.bincount(self.status(threshold), minlength=len(Status))


@dataclass(frozen=True)
class Scanned:
    """Verdicts, with what it takes to put them into words."""

    file: str
    sample_rate_hz: float
    window_samples: int
    record_samples: int | None  # for a stack of records
    class_names: tuple[str, ...]
    simulated: bool
    verdicts: Verdicts

    @property
    def per_channel(self) -> bool:
        return bool(self.verdicts.channels[0] != ALL_CHANNELS)

    def rows_at(self, time_s: float, channel: int | None) -> Integers:
        """The verdicts whose window holds this moment, on one channel or on any."""
        sample = int(time_s * self.sample_rate_hz)
        bounds = np.searchsorted(
            self.verdicts.starts, [sample - self.window_samples, sample], "right"
        )
        rows = np.arange(*bounds)
        if channel is None:
            return rows
        return rows[np.isin(self.verdicts.channels[rows], (channel, ALL_CHANNELS))]

    def only(self, rows: slice) -> "Scanned":
        return replace(self, verdicts=self.verdicts[rows])

    def in_blocks(self, rows: int = 5000) -> Iterator[tuple[float, "Scanned"]]:
        """Each block, with the share of all rows that lies before it."""
        for first in range(0, len(self.verdicts), rows):
            yield first / len(self.verdicts), self.only(slice(first, first + rows))
