"""The HDF5 copy of a file in another format, as it is written."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import h5py
import numpy as np

from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_CHANNELS
from faultlens.core.output import numbered
from faultlens.core.pauses import Pauses
from faultlens.core.recording import StatedRate
from faultlens.core.text import tr
from faultlens.io.tables.names import plain

BLOCK_VALUES = 2**20
_NO_PAUSES = Pauses()


def _text(value: str) -> str:
    return value.replace("\0", "").encode(errors="replace").decode()  # HDF5 holds neither


@dataclass(frozen=True)
class Mirror:
    group: h5py.Group
    progress: Callable[[float], None]

    def _free_name(self, name: str) -> str:
        name = _text(name).replace("/", "_").strip().lstrip(".") or "data"
        return next(free for free in numbered(name) if free not in self.group)

    def within(self, name: str) -> "Mirror":
        return Mirror(self.group.create_group(self._free_name(name)), self.progress)

    def scratch_file(self) -> IO[bytes]:
        """Beside the copy, since the system's folder for such files may lie in memory."""
        return TemporaryFile(dir=Path(self.group.file.filename).parent)

    def _dataset(self, name: str, shape: tuple[int, ...], kind: np.dtype) -> h5py.Dataset:
        dataset = self.group.create_dataset(self._free_name(name), shape, kind)
        dataset.attrs["faultlens_order"] = len(self.group)  # HDF5 lists by the alphabet
        return dataset

    def copy(self, name: str, values: np.ndarray) -> None:
        """An array as it is, of which the survey then makes what it can."""
        if values.dtype.kind == "U":
            self.group[self._free_name(name)] = list(map(_text, values.ravel().tolist())) or [""]
        elif values.size and (values.dtype.kind in "iufS" or values.dtype.names):
            values = np.atleast_1d(values)
            dataset = self._dataset(name, values.shape, values.dtype)
            axis = int(np.argmax(values.shape))
            length = values.shape[axis]
            step = max(1, BLOCK_VALUES * length // values.size)
            for first in range(0, length, step):
                block = (*[slice(None)] * axis, slice(first, first + step))
                dataset[block] = values[block]
                self.progress(first / length)

    def signal(
        self,
        name: str,
        shape: tuple[int, int],
        read: Callable[[int, int], np.ndarray],
        rates: Sequence[StatedRate],
        facts: Mapping[str, str | float | Sequence[str] | None],
        pauses: Pauses = _NO_PAUSES,
    ) -> None:
        """Channels x samples whose meaning is certain. `facts` are native attributes."""
        channels, samples = shape[0], shape[1] + pauses.samples
        if channels > MAX_CHANNELS:
            raise InputError(
                tr(
                    "has {count:,} channels, and the limit is {limit:,}.",
                    count=channels,
                    limit=MAX_CHANNELS,
                )
            )
        if not math.prod(shape):
            return
        dataset = self._dataset(name, (channels, samples), np.dtype(np.float32))
        dataset.attrs["layout"] = "channels,samples"
        if rates:
            dataset.attrs["faultlens_rates"] = [rate.hz for rate in rates]
            dataset.attrs["faultlens_origins"] = [_text(rate.origin) for rate in rates]
        for key, value in facts.items():
            if plain(key) in ("", "layout", "scale", "scalefactor", "offset", "addoffset"):
                continue  # the values are final, whatever a remark says
            if isinstance(value, str | float):
                dataset.attrs[_text(key)[:200]] = _text(value) if isinstance(value, str) else value
            elif value and any(value) and channels <= 1000:  # an attribute holds 64 KiB
                dataset.attrs[key] = list(map(_text, value))
        step = max(1, BLOCK_VALUES // channels)
        for first in range(0, samples, step):
            last = min(first + step, samples)
            with np.errstate(over="ignore"):  # infinity is judged as missing
                block = pauses.read(read, channels, first, last)
                dataset[:, first:last] = np.ascontiguousarray(block, np.float32)
            self.progress(last / samples)
