"""A signal that a program already holds in memory."""

from dataclasses import dataclass, field

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.errors import InputError, naming
from faultlens.core.recording import CHANNELS, RECORDS, SAMPLES, Recording, SignalInfo, Source
from faultlens.core.text import tr
from faultlens.io.hdf5.layout import guess_layout


@dataclass(frozen=True, eq=False, repr=False)
class Held:
    """Compared by identity, so that a source with one can still be a key."""

    values: np.ndarray
    channel_names: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    rpm: float | None = None


@dataclass(frozen=True)
class HeldSource(Source):
    """Its `file` only names it. No other process can open it."""

    held: Held = field(kw_only=True)

    def described(self) -> SignalInfo:
        values = self.held.values
        with naming(self.file):
            if values.dtype.kind not in "iuf" or not (values.size and 1 <= values.ndim <= 3):
                raise InputError(
                    tr("holds no signal: no numeric dataset of one to three dimensions.")
                )
            layout = guess_layout(
                "", values.shape, native=False, record_counts=(), time_counts=(), channel_counts=()
            )
            names, rpm = self.held.channel_names, self.held.rpm
            info = SignalInfo("data", values.shape, layout, channel_names=names, rpm=rpm)
            return info.with_units(self.held.units).overruled_by(self)


class HeldRecording(Recording):
    def __init__(self, source: HeldSource, info: SignalInfo) -> None:
        super().__init__(source, info)
        axes = CHANNELS, RECORDS, SAMPLES
        order = [info.layout.index(axis) for axis in axes if axis in info.layout]
        lacking = [place for place, axis in enumerate(axes) if axis not in info.layout]
        self._values = np.expand_dims(source.held.values.transpose(order), lacking)

    def read_stored(self, channels: range, start: int, stop: int) -> Floats:
        """Always a copy, since readers scale what they are given in place."""
        size, own = self.info.record_samples, self._values[channels.start : channels.stop]
        first, within = divmod(start, size)
        records = own[:, first : -(-stop // size)]
        if records.shape[1] == 1:
            wanted = records[:, 0, within : within + stop - start]
        else:
            wanted = records.reshape(len(channels), -1)[:, within : within + stop - start]
        with np.errstate(over="ignore"):  # infinity is judged as missing
            return np.asarray(np.ma.filled(wanted.astype(np.float32, order="C"), np.nan))

    def record_starts_s(self) -> None:
        return None

    def close(self) -> None:
        """The array is its owner's."""

    def record_labels(self) -> tuple[list[str], Integers]:
        with naming(self.source.file):
            raise InputError(tr("an array names no class. Give it with its label."))
