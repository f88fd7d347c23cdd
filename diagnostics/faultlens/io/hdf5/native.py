"""Writing new archives in the native layout."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import h5py
import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.output import replacing
from faultlens.io.hdf5.walk import RECORD_STARTS


def write_continuous(
    path: Path, shape: tuple[int, int], blocks: Iterable[Floats], attributes: Mapping[str, object]
) -> None:
    """Channels x samples, from blocks that follow one another in time."""
    with replacing(path) as draft, h5py.File(draft, "w") as file:
        dataset = file.create_dataset("signal", shape, np.float32, chunks=(1, min(shape[1], 2**15)))
        dataset.attrs.update({**attributes, "layout": "channels,samples"})
        start = 0
        for block in blocks:
            dataset[:, start : start + block.shape[1]] = block
            start += block.shape[1]


def write_stack(
    path: Path,
    shape: tuple[int, int, int],
    blocks: Iterable[Floats],
    attributes: Mapping[str, object],
    labels: Sequence[str] | None,
    starts_s: Floats | None = None,
) -> None:
    """Records x channels x samples, from blocks of whole records. One channel gets no axis."""
    layout = "records,channels,samples" if shape[1] > 1 else "records,samples"
    with replacing(path) as draft, h5py.File(draft, "w") as file:
        if labels:
            file.create_dataset("labels", data=labels, dtype=h5py.string_dtype())
        if starts_s is not None:
            file[RECORD_STARTS] = starts_s
        dataset = file.create_dataset("records", shape if shape[1] > 1 else shape[::2], np.float32)
        dataset.attrs.update({**attributes, "layout": layout})
        start = 0
        for block in blocks:
            dataset[start : start + len(block)] = block.reshape(-1, *dataset.shape[1:])
            start += len(block)
