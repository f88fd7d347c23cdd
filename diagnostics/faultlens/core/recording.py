"""A signal in a file: how to find it, what the file says of it, and how to read it."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from faultlens.core.arrays import Floats, Integers
from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_RATE_HZ, MAX_RPM, MIN_RATE_HZ
from faultlens.core.pauses import Pauses
from faultlens.core.text import tr
from faultlens.core.units import conversion_factor

RECORDS, CHANNELS, SAMPLES = "records", "channels", "samples"
Layout = tuple[str, ...]  # what each axis of the stored array counts


def parse_layout(text: str) -> Layout:
    axes = tuple(axis.strip().casefold() for axis in text.split(","))
    if SAMPLES not in axes or len(set(axes) & {RECORDS, CHANNELS, SAMPLES}) != len(axes):
        raise InputError(
            tr(
                "the layout “{text}” must list the axes in order, such as samples,channels or "
                "records,channels,samples.",
                text=text,
            )
        )
    return axes


def rates_agree(first_hz: float, second_hz: float) -> bool:
    """Clocks and rounded sample intervals differ by a little; real rates differ by a lot."""
    return math.isclose(first_hz, second_hz, rel_tol=1e-3)


@dataclass(frozen=True)
class Source:
    """A signal's address, with what the user says of it. None leaves the matter to the file."""

    file: Path
    signal: str | None = None
    channel: int | None = None
    sample_rate_hz: float | None = None
    unit: str | None = None
    layout: Layout | None = None
    rpm: float | None = None
    sensitivity_mv: float | None = None  # millivolts for each `unit`, of a file in volts

    @property
    def address(self) -> "Source":
        return Source(self.file, self.signal)


@dataclass(frozen=True)
class StatedRate:
    hz: float
    origin: str  # the attribute or dataset that states it


@dataclass(frozen=True)
class Snapshot:
    """A file of a folder, as a record of its timeline."""

    file: str
    signal: str
    start_s: float | None  # since the first


@dataclass(frozen=True)
class SignalInfo:
    path: str
    shape: tuple[int, ...]
    layout: Layout
    sample_rate_hz: float | None = None
    stated_rates: tuple[StatedRate, ...] = ()
    unit: str | None = None
    rpm: float | None = None
    start_time: str | None = None
    channel_names: tuple[str, ...] = ()
    label_lists: dict[int, str] = field(default_factory=dict)  # datasets beside it, by length
    simulated: bool = False
    channel_units: tuple[str, ...] = ()  # where they differ
    scale: tuple[float, ...] = ()  # one for all channels, or one for each
    offset: tuple[float, ...] = ()
    columns: tuple[int, ...] = ()  # those that are channels, in a table that has others
    mirror: Path | None = None  # the HDF5 copy of a file in another format
    snapshots: tuple[Snapshot, ...] = ()
    left_out: tuple[str, ...] = ()  # a folder's files that are damaged, or unlike the rest
    positions_m: tuple[tuple[float, float, float], ...] = ()  # of the sensors
    stored_unit: str | None = None  # before the user's word
    gain: float = 1.0  # from the sensor's sensitivity
    pauses: Pauses = field(default_factory=Pauses)  # which lengthen the timeline past `shape`
    is_cut_short: bool = False  # the file ends before its header says that it does

    def _count(self, axis: str) -> int:
        return self.shape[self.layout.index(axis)] if axis in self.layout else 1

    @property
    def is_stack(self) -> bool:
        return RECORDS in self.layout

    @property
    def channels(self) -> int:
        return self._count(CHANNELS)

    @property
    def records(self) -> int:
        """A continuous signal is one long record."""
        return self._count(RECORDS)

    @property
    def record_samples(self) -> int:
        return self._count(SAMPLES) + self.pauses.samples

    @property
    def total_samples(self) -> int:
        """The length of the timeline, on which a stack's records lie end to end."""
        return self.records * self.record_samples

    @property
    def labels_path(self) -> str | None:
        """The dataset that names each record's class."""
        return self.label_lists.get(self.records) if self.is_stack else None

    @property
    def running_rpm(self) -> float:
        """In either direction. NaN if none is stated, or 0, which loggers write for the same."""
        return abs(self.rpm) if self.rpm and abs(self.rpm) <= MAX_RPM else math.nan

    def chosen_channels(self, channel: int | None) -> range:
        return range(self.channels) if channel is None else range(channel, channel + 1)

    def with_units(self, units: tuple[str, ...]) -> Self:
        """One for all channels, or one for each."""
        if not any(units):
            return self
        if len(set(units)) == 1:
            return replace(self, unit=units[0], channel_units=())
        return replace(self, unit=", ".join(filter(None, units)), channel_units=units)

    def unit_of(self, channel: int) -> str | None:
        has_own = len(self.channel_units) == self.channels and self.unit == self.stored_unit
        return self.channel_units[channel] or None if has_own else self.unit

    def channel_name(self, channel: int) -> str:
        if len(self.channel_names) == self.channels and self.channel_names[channel]:
            return self.channel_names[channel]
        return tr("Channel {number}", number=channel)

    def overruled_by(self, source: Source) -> "SignalInfo":
        """What the file says, with the user's word on top."""
        rate, channel = source.sample_rate_hz, source.channel
        if source.layout and len(source.layout) != len(self.shape):
            raise InputError(
                tr(
                    "the layout {layout} does not fit an array of shape {shape}.",
                    layout=",".join(source.layout),
                    shape=" × ".join(map(str, self.shape)),
                )
            )
        if source.layout not in (None, self.layout) and (self.columns or self.snapshots):
            raise InputError(tr("the layout of a table or a folder cannot be changed."))
        if rate is not None and not MIN_RATE_HZ <= rate <= MAX_RATE_HZ:
            raise InputError(tr("{rate:g} Hz cannot be a sample rate.", rate=rate))
        if source.rpm is not None and not abs(source.rpm) <= MAX_RPM:
            raise InputError(tr("{rpm:g} rpm cannot be a shaft speed.", rpm=source.rpm))
        info = replace(
            self,
            layout=source.layout or self.layout,
            sample_rate_hz=rate or self.sample_rate_hz,
            rpm=self.rpm if source.rpm is None else source.rpm,
            pauses=self.pauses if source.layout in (None, self.layout) else Pauses(),
        )
        if channel is not None and not 0 <= channel < info.channels:
            raise InputError(
                tr(
                    "has no channel {channel}. Its channels run from 0 to {last}.",
                    channel=channel,
                    last=info.channels - 1,
                )
            )
        has_own_unit = channel is not None and len(self.channel_units) == info.channels
        unit = self.channel_units[channel or 0] if has_own_unit else self.unit
        if source.sensitivity_mv is None:
            return replace(info, unit=source.unit or unit, stored_unit=self.unit)
        gain = _gain(unit, source.sensitivity_mv)
        return replace(info, unit=source.unit or "g", stored_unit=self.unit, gain=gain)


def _gain(stored_unit: str | None, sensitivity_mv: float) -> float:
    if not 1e-9 < sensitivity_mv < 1e9:
        raise InputError(tr("{value:g} mV cannot be a sensitivity.", value=sensitivity_mv))
    to_millivolts = conversion_factor(stored_unit or "V", "mV")
    if to_millivolts is None:
        raise InputError(
            tr("is in {unit} and not in volts, so it takes no sensitivity.", unit=stored_unit)
        )
    return to_millivolts / sensitivity_mv


@dataclass(frozen=True)
class Survey:
    signals: tuple[SignalInfo, ...]  # the likeliest first
    first_is_obvious: bool
    aliases: dict[str, str] = field(default_factory=dict)  # links, and where they lead

    @cached_property
    def by_path(self) -> dict[str, SignalInfo]:
        own = {info.path: info for info in self.signals}
        return {link: own[path] for link, path in self.aliases.items() if path in own} | own


class Recording(ABC):
    """An open signal with a known rate. Nothing is read until it is asked for."""

    def __init__(self, source: Source, info: SignalInfo) -> None:
        assert info.sample_rate_hz is not None
        self.source = source
        self.info = info
        self.met_damage = False  # some of it could not be read, and came back as missing
        self.sample_rate_hz = info.sample_rate_hz
        self.channels = info.chosen_channels(source.channel)

    @abstractmethod
    def read_stored(self, channels: range, start: int, stop: int) -> Floats:
        """Channels x samples as float32, with NaN where data is missing."""

    def read(self, channels: range, start: int, stop: int) -> Floats:
        """The same, in the signal's unit."""
        block = self.read_stored(channels, start, stop)
        if self.info.gain != 1:
            block *= self.info.gain
        return block

    @abstractmethod
    def record_starts_s(self) -> Floats | None:
        """When each record of a stack began, if that is known."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def record_labels(self) -> tuple[list[str], Integers]:
        """A stack's class names, and each record's index into them."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def span(self, start_s: float | None, stop_s: float | None) -> range:
        """The samples between two times. A stop past the end means the end."""
        total, rate = self.info.total_samples, self.sample_rate_hz
        first = 0.0 if start_s is None else start_s * rate
        last = total if stop_s is None else min(stop_s * rate, total)
        if not (0 <= first < last and round(first) < round(last)):
            raise InputError(
                tr(
                    "{file}: there is nothing from {start:g} s to {stop:g} s. "
                    "The signal runs from 0 to {length:g} s.",
                    file=self.source.file,
                    start=first / rate,
                    stop=total / rate if stop_s is None else stop_s,
                    length=total / rate,
                )
            )
        return range(round(first), round(last))
