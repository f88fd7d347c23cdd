"""What every live source gives: blocks of samples, and word of its troubles."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from typing import Literal

from faultlens.core.arrays import Floats
from faultlens.core.recording import Recording, SignalInfo, rates_agree

Position = tuple[float, float, float]  # in metres
LEAD_IN_S = 1.5  # read again after a restart, so that the trigger knows its background


@dataclass(frozen=True)
class Stream:
    sample_rate_hz: float
    unit: str | None
    channels: range
    names: tuple[str, ...]  # of those channels
    units: tuple[str | None, ...]
    simulated: bool = False
    positions_m: tuple[Position | None, ...] = ()
    record_samples: int | None = field(default=None, compare=False)  # the longest unbroken run
    total_samples: int = field(default=0, compare=False)  # of the file that it is from

    @classmethod
    def of(cls, recording: Recording) -> "Stream":
        return cls.described(recording.info, recording.source.channel)

    @classmethod
    def described(cls, info: SignalInfo, channel: int | None) -> "Stream":
        assert info.sample_rate_hz
        channels = info.chosen_channels(channel)
        is_placed = len(info.positions_m) == info.channels
        return cls(
            info.sample_rate_hz,
            info.unit,
            channels,
            tuple(map(info.channel_name, channels)),
            tuple(map(info.unit_of, channels)),
            info.simulated,
            info.positions_m[channels.start : channels.stop] if is_placed else (),
            info.record_samples,
            info.total_samples,
        )

    def is_like(self, other: "Stream") -> bool:
        same_rate = rates_agree(self.sample_rate_hz, other.sample_rate_hz)
        return same_rate and replace(other, sample_rate_hz=self.sample_rate_hz) == self


@dataclass(frozen=True)
class Piece:
    """A file or a run of messages, and how far it has been dealt with."""

    name: str
    mark: int = 0  # a checksum of a file's first samples, or a message's sequence number
    size: int = 0
    modified_ns: int = 0
    origin_s: float = 0.0  # of its first sample, on the source's timeline
    done: int = 0  # samples whose events are all stored
    end_s: float = 0.0
    is_whole: bool = False
    written: int = 0  # a whole file's samples, less a blank end
    digest: int = 0  # a checksum of all of it, unless it is large


@dataclass(frozen=True)
class Past:
    """What earlier runs dealt with."""

    find: Callable[[str], Piece | None] = lambda name: None
    end_s: float = 0.0
    marked: Callable[[int], list[Piece]] = lambda mark: []


@dataclass(frozen=True)
class Block:
    stream: Stream
    piece: Piece
    start: int  # within the piece
    samples: Floats  # channels x samples
    time: float  # of its first sample, in seconds of UTC
    rpm: float  # NaN if none is stated
    ends_run: bool = False  # nothing follows on from its last sample, or not yet
    ends_piece: bool = False
    joins: bool = False  # it opens a piece that carries straight on from the last
    lost_s: float = 0.0  # before it; NaN for a loss of unknown length
    is_backlog: bool = False

    @property
    def stop(self) -> int:
        return self.start + int(self.samples.shape[1])

    def start_s_of(self, sample: int) -> float:
        return self.piece.origin_s + sample / self.stream.sample_rate_hz

    def time_of(self, sample: int) -> float:
        return self.time + (sample - self.start) / self.stream.sample_rate_hz


@dataclass(frozen=True)
class Trouble:
    """`down` is said for as long as it lasts, and `unreadable` once for each file or message.

    A feed that may say `unreadable` says `mended` once nothing is, also of an earlier run's.
    """

    kind: Literal["down", "unreadable", "mended"]
    detail: str = ""


# None says that the source is in reach, and has nothing yet. A feed never waits long to speak.
Feed = Generator[Block | Trouble | None]
