"""A machine under watch: its source, its sensors and its alarm limits."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError

from faultlens.core.errors import InputError
from faultlens.core.labels import class_key, means_normal
from faultlens.core.limits import MAX_LIVE_CHANNELS, MAX_RATE_HZ, MAX_RPM
from faultlens.core.machinery import Bearing, Zones
from faultlens.core.manifest import Frozen
from faultlens.core.recording import Layout, Source
from faultlens.core.text import tr

FeedKind = Literal["folder", "growing", "replay", "demo", "mqtt"]
Positive = Annotated[float, Field(gt=0)]
Metres = Annotated[float, Field(ge=-1e7, le=1e7)]


class _Settings(Frozen):
    model_config = ConfigDict(extra="forbid")

    def changed(self, **values: Any) -> Self:
        try:
            return self.model_validate(dict(self) | values)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                tr(
                    "{name} cannot be {value}. {rule}",
                    name=".".join(map(str, first["loc"])),
                    value=str(first["input"])[:80],
                    rule=first["msg"],
                )
            ) from error


class FeedSettings(_Settings):
    kind: FeedKind = "folder"
    address: str = ""  # a path, a broker and topic, or what the demo plant does
    speed: float = Field(default=1, ge=0, le=1e6)  # of a replay; 0 is as fast as can be
    seconds: Positive | None = None  # after which the demo plant ends
    seed: int = Field(default=0, ge=0)
    signal: str | None = None
    channel: int | None = Field(default=None, ge=0)
    sample_rate_hz: float | None = Field(default=None, gt=0, le=MAX_RATE_HZ)
    unit: str | None = None
    layout: Layout | None = None
    sensitivity_mv: Positive | None = None

    @property
    def is_replay(self) -> bool:
        return self.kind == "replay" or (self.kind == "demo" and self.speed != 1)

    @property
    def identity(self) -> str:
        """A change in any of these makes it another source, which is read from its start."""
        return json.dumps(
            [self.kind == "folder", self.address, self.signal, self.channel, self.seed]
        )

    def path_of(self, piece: str) -> str:
        """Where a piece of it is to be found."""
        if self.kind == "folder":
            return str(Path(self.address, piece))
        return self.address if self.kind in ("growing", "replay") else ""

    def source(self, file: Path | None = None) -> Source:
        told = self.signal, self.channel, self.sample_rate_hz, self.unit, self.layout
        return Source(file or Path(self.address), *told, sensitivity_mv=self.sensitivity_mv)


class Sensor(_Settings):
    name: str = ""
    position_m: tuple[Metres, Metres, Metres] | None = None


class Limits(_Settings):
    """Levels are in the signal's unit. None leaves the matter to FaultLens, or sets no limit."""

    bursts: bool = True
    steady: bool = True
    trigger_db: float = Field(
        default=4.5, ge=1, le=80
    )  # the least rise over the background's usual peaks
    floor: float | None = Field(default=None, ge=0)
    impact_db: float = Field(default=20, ge=0, le=200)
    impact_peak: Positive | None = None
    rate_events: int = Field(default=4, ge=2, le=100_000)
    rate_s: float = Field(default=5, gt=0, le=86_400)
    persistence_s: float = Field(default=3, gt=0, le=600)
    level_rms: Positive | None = None
    zone: Literal["B", "C", "D"] = "C"
    stopped_rms: float | None = Field(default=None, ge=0)
    stale_s: float | None = Field(default=None, ge=0.5)
    harmless: tuple[str, ...] = ()  # classes that raise no alarm, besides the normal ones

    def is_fault(self, name: str) -> bool:
        return not means_normal(name) and class_key(name) not in map(class_key, self.harmless)


class Machine(_Settings):
    feed: FeedSettings = FeedSettings()
    sensors: tuple[Sensor, ...] = Field(default=(), max_length=MAX_LIVE_CHANNELS)  # by channel
    rpm: float | None = Field(default=None, gt=0, le=MAX_RPM)  # where the source states none
    bearings: tuple[Bearing, ...] = ()
    zones: Zones | None = None
    limits: Limits = Limits()


@dataclass(frozen=True)
class Asset:
    id: int
    name: str
    machine: Machine
    is_wanted: bool  # it is to be monitored
    model_id: int | None
    revision: int  # rises with each change that a running monitor must take up
    kind: str  # a machine, the scans made with one model, or an evidence bundle
