"""Parts of a dataset that hold no data, but that the library reads as its fill value."""

import math
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import h5py
import numpy as np

Box = tuple[slice, ...]


def relative_to(part: Box, box: Box) -> Box:
    return tuple(
        slice(max(0, inner.start - outer.start), max(0, inner.stop - outer.start))
        for inner, outer in zip(part, box, strict=True)
    )


class Gaps:
    def __init__(self, dataset: h5py.Dataset) -> None:
        self._dataset, self._fill, self._chunk = dataset, dataset.fillvalue, dataset.chunks
        self._lost_sources = list(self._find_lost_sources()) if dataset.is_virtual else []

    def within(self, box: Box, raw: np.ndarray) -> Iterator[Box]:
        """Where in `raw`, which was read from `box`, the values are not data."""
        yield from (relative_to(part, box) for part in self._lost_sources)
        if self._chunk is None:
            return
        origins = [
            np.arange(axis.start // size * size, axis.stop, size)
            for axis, size in zip(box, self._chunk, strict=True)
        ]
        corners = np.ix_(*((o - axis.start).clip(0) for o, axis in zip(origins, box, strict=True)))
        for index in np.argwhere(raw[corners] == self._fill):
            origin = tuple(int(o[i]) for o, i in zip(origins, index, strict=True))
            chunk = tuple(slice(o, o + size) for o, size in zip(origin, self._chunk, strict=True))
            part = relative_to(chunk, box)
            if (raw[part] == self._fill).all():
                if self._written is None:
                    return
                if origin not in self._written:
                    yield part

    @cached_property
    def _written(self) -> set[tuple[int, ...]] | None:
        """None if every chunk is. Asking for one chunk costs the library as much as listing all."""
        grid = (-(-n // size) for n, size in zip(self._dataset.shape, self._chunk, strict=True))
        if self._dataset.id.get_num_chunks() == math.prod(grid):
            return None
        written: set[tuple[int, ...]] = set()
        self._dataset.id.chunk_iter(lambda chunk: written.add(chunk.chunk_offset))
        return written

    def _find_lost_sources(self) -> Iterator[Box]:
        """The library seeks a source as it is named, and then beside the file that maps it."""
        folder = Path(self._dataset.file.filename).parent
        for source in self._dataset.virtual_sources():
            name = Path(source.file_name)
            if "%" in source.file_name:  # a pattern, whose files set the dataset's own extent
                continue
            if not any(path.exists() for path in (name, folder / name, folder / name.name)):
                low, high = source.vspace.get_select_bounds()
                yield tuple(slice(a, b + 1) for a, b in zip(low, high, strict=True))
