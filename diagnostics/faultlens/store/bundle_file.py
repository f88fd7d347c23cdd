"""An evidence bundle: a zip of JSON, raw samples and model files. Nothing in it can run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from faultlens.core.change import Change
from faultlens.core.events import Capture, Character
from faultlens.core.limits import MAX_BUNDLE_BYTES, MAX_LIVE_CHANNELS, MAX_MODEL_BYTES, MAX_RATE_HZ
from faultlens.core.manifest import Frozen
from faultlens.core.stream import Position
from faultlens.core.text import tr
from faultlens.store.versioned_zip import VersionedZip, ZipKind, opened

SUFFIX = ".flbundle"
CONTENTS = "contents.json"
Time = Annotated[float, Field(gt=0, lt=7e9)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Span = tuple[float, float]
_KIND = ZipKind(CONTENTS, 1, MAX_BUNDLE_BYTES, MAX_MODEL_BYTES)


class PackedWaveform(Frozen):
    """Its samples are little-endian float32, in waveforms/<event's number>."""

    shape: tuple[Count, Count, Count]
    sample_rate_hz: float = Field(gt=0, le=MAX_RATE_HZ)
    first_channel: Count
    names: tuple[str, ...] = Field(max_length=MAX_LIVE_CHANNELS)
    positions_m: tuple[Position | None, ...]
    lead: Count
    offsets: tuple[Annotated[int, Field(ge=0, lt=2**62)], ...]


class PackedEvent(Frozen):
    number: int
    kind: Literal["burst", "steady"]
    start_s: float
    duration_s: float
    time: Time
    file: str
    file_start_s: float
    channel: Count
    sensor: str
    peak: float
    unit: str | None
    above_db: float | None
    character: Character
    arrivals: tuple[tuple[Count, float], ...]
    region_m: tuple[()] | tuple[Span, Span, Span]
    status: Literal["", "known", "unknown", "invalid"]
    label: str
    confidence: float | None
    novelty: float | None
    rpm: float | None
    simulated: bool
    inhibited: bool
    likeness: tuple[float, ...] = Field(max_length=256)
    model_version: int | None
    waveform: PackedWaveform | None

    @model_validator(mode="after")
    def _fits_its_waveform(self) -> Self:
        if own := self.waveform:
            channels = range(own.first_channel, own.first_channel + own.shape[1])
            is_heard = {self.channel, *(channel for channel, _ in self.arrivals)} <= set(
                channels[:MAX_LIVE_CHANNELS]
            )
            is_whole = len(own.names) == len(channels) and len(own.offsets) in (0, own.shape[0])
            if not (
                is_heard and is_whole and all(own.shape) and len(own.positions_m) <= len(channels)
            ):
                raise ValueError("the waveform does not fit its event")
        return self


class PackedDecision(Frozen):
    time: Time
    who: str
    kind: Literal["class", "condition", "sensor", "note"]
    text: str
    events: tuple[int, ...]


class PackedModel(Frozen):
    """Its file is models/<version>."""

    version: Count
    name: str
    in_use: bool
    root: Count | None  # the version that it was taught from
    against: Count | None
    change: Change | None


class Contents(Frozen):
    format_version: Literal[1] = 1
    identity: str
    asset: str
    events: tuple[PackedEvent, ...]
    decisions: tuple[PackedDecision, ...]
    models: tuple[PackedModel, ...]
    checksums: dict[str, str]


class Bundle:
    def __init__(self, file: VersionedZip) -> None:
        self._file, self.contents = file, Contents.model_validate(file.fields)

    def model(self, model: PackedModel) -> bytes:
        return self._file.read(f"models/{model.version}")

    def capture(self, event: PackedEvent) -> Capture | None:
        if not event.waveform:
            return None
        about = dict(event.waveform)
        samples = np.frombuffer(self._file.read(f"waveforms/{event.number}"), "<f4")
        return Capture(samples.reshape(about.pop("shape")), **about)


@contextmanager
def opened_bundle(path: Path) -> Iterator[Bundle]:
    with opened(path, _KIND, tr("is damaged, or is not an evidence bundle.")) as file:
        yield Bundle(file)
