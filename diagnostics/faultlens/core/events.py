"""Something that happened to a machine: a burst, or a lasting change."""

from dataclasses import dataclass, field
from typing import Literal

from faultlens.core.arrays import Floats
from faultlens.core.stream import Position, Stream

Character = Literal["", "mechanical", "pickup", "one_sensor", "sustained"]
Region = tuple[tuple[float, float], ...]  # from and to, in metres along x, y and z


@dataclass(frozen=True)
class Capture:
    samples: Floats  # records x channels x samples: one for a burst, or some windows
    sample_rate_hz: float
    first_channel: int
    names: tuple[str, ...]
    positions_m: tuple[Position | None, ...] = ()
    lead: int = 0  # samples before the onset
    offsets: tuple[int, ...] = ()  # of windows, in samples from the first

    @classmethod
    def of(cls, samples: Floats, stream: Stream, lead: int = 0) -> "Capture":
        return cls(
            samples,
            stream.sample_rate_hz,
            stream.channels.start,
            stream.names,
            stream.positions_m,
            lead,
        )


@dataclass(frozen=True)
class Event:
    kind: Literal["burst", "steady"]
    start_s: float  # on its source's timeline
    duration_s: float
    time: float  # seconds of UTC
    file: str
    file_start_s: float
    channel: int  # where it was strongest
    sensor: str
    peak: float
    unit: str | None
    above_db: float | None = None  # a burst's peak, over the background's RMS
    character: Character = ""
    arrivals: tuple[tuple[int, float], ...] = ()  # channels in order, with delays in seconds
    region_m: Region = ()
    status: str = ""  # known, unknown or invalid; empty without a model
    label: str = ""
    confidence: float | None = None
    novelty: float | None = None
    rpm: float | None = None
    simulated: bool = False
    replayed: bool = False
    inhibited: bool = False
    model_id: int | None = None
    likeness: tuple[float, ...] = field(default=(), repr=False, compare=False)  # for grouping
    capture: Capture | None = field(default=None, repr=False, compare=False)
    # The time of the event that told of this burst while its end was still to come.
    completes: float | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class StoredEvent:
    id: int
    asset_id: int
    asset: str
    alarm_id: int | None
    model_version: int | None
    has_waveform: bool
    decision: str  # a reviewer's: class, condition or sensor
    decided: str  # the class
    notes: str
    event: Event


@dataclass(frozen=True)
class TrendPoint:
    start_s: float
    time: float
    rms: Floats  # for each channel
    peak: Floats
    velocity_mm_s: Floats
    unknown_share: float | None
    stopped: bool
