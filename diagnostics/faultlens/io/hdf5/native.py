"""Writing new archives in the native layout."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import h5py
import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.output import replacing


def write_continuous(
    path: Path, shape: tuple[int, int], blocks: Iterable[Floats], attributes: Mapping[str, object]
) -> None:
    """Channels x samples, from blocks that follow one another in time."""
    with replacing(path) as draft, h5py.File(draft, "w") as file:
        dataset = file.create_dataset("signal", shape, np.float32, chunks=(1, min(shape[1], 2**15)))
        dataset.attrs.update(attributes)
        start = 0
        for block in blocks:
            dataset[:, start : start + block.shape[1]] = block
            start += block.shape[1]


def write_records(
    path: Path,
    labels: Sequence[str],
    samples: int,
    records: Iterable[Floats],
    attributes: Mapping[str, object],
) -> None:
    with replacing(path) as draft, h5py.File(draft, "w") as file:
        file.create_dataset("labels", data=labels, dtype=h5py.string_dtype())
        dataset = file.create_dataset("records", (len(labels), samples), np.float32)
        dataset.attrs.update(attributes)
        for index, record in enumerate(records):
            dataset[index] = record
