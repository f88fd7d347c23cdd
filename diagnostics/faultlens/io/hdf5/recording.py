"""Reading a signal from an archive, a stretch at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import h5py
import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.errors import InputError, naming
from faultlens.core.limits import MAX_LABELLED_RECORDS
from faultlens.core.recording import CHANNELS, RECORDS, SAMPLES, Recording, SignalInfo, Source
from faultlens.core.text import tr
from faultlens.io.hdf5.access import open_file, reporting_damage, require_filters
from faultlens.io.hdf5.attributes import Attributes, attributes_of, first_of, text_of


class Hdf5Recording(Recording):
    def __init__(self, source: Source, info: SignalInfo) -> None:
        super().__init__(source, info)
        with self._reporting(), ExitStack() as on_failure:
            self._bytes_at_opening = source.file.stat().st_size
            self._file = on_failure.enter_context(open_file(source.file))
            self._dataset = self._file[info.path]
            require_filters(self._dataset)
            self._fill = self._dataset.fillvalue
            own = [attributes_of(self._dataset)]
            on_failure.pop_all()
        self._scale = _per_channel(own, info, "scalefactor", "scale")
        self._offset = _per_channel(own, info, "addoffset")
        stated_gap = first_of(own, "fillvalue", "missingvalue")
        self._gap_values = [self._fill] if self._fill != 0 else []
        if stated_gap and stated_gap.values.dtype.kind in "iuf":
            self._gap_values += list(stated_gap.values)

    def close(self) -> None:
        self._file.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        with naming(self.source.file), reporting_damage():
            yield

    def read(self, channels: range, start: int, stop: int) -> Floats:
        size = self.info.record_samples
        # At most three boxes: the end of one record, whole records, and the start of another.
        head_stop = min(stop, -(-start // size) * size)
        tail_start = max(head_stop, stop // size * size)
        spans = (start, head_stop), (head_stop, tail_start), (tail_start, stop)
        with self._reporting():
            parts = [self._read_box(channels, *span) for span in spans if span[0] < span[1]]
            # The library would return zeros for what is gone.
            if self.source.file.stat().st_size < self._bytes_at_opening:
                raise InputError(tr("the file was cut short while it was being read."))
        block = parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1)
        if self._scale is not None:
            block *= self._scale[channels, None]
        if self._offset is not None:
            block += self._offset[channels, None]
        return block

    def _read_box(self, channels: range, start: int, stop: int) -> Floats:
        size, layout = self.info.record_samples, self.info.layout
        wanted = {
            CHANNELS: slice(channels.start, channels.stop),
            RECORDS: slice(start // size, (stop - 1) // size + 1),
            SAMPLES: slice(start % size, (stop - 1) % size + 1),
        }
        box = tuple(wanted[axis] for axis in layout)
        raw = self._dataset[box]
        gaps = [raw == value for value in self._gap_values] + list(self._unwritten(box, raw))
        with np.errstate(over="ignore", invalid="ignore"):  # infinity is judged as missing
            values = raw.astype(np.float32, copy=False)
        for gap in gaps:
            values[gap] = np.nan
        order = [layout.index(axis) for axis in wanted if axis in layout]
        return np.asarray(values.transpose(order).reshape(len(channels), stop - start))

    def _unwritten(self, box: tuple[slice, ...], raw: np.ndarray) -> Iterator[tuple[slice, ...]]:
        """Chunks that nobody wrote read as zeros, which must not pass for a quiet machine."""
        if self._dataset.chunks is None or self._fill != 0:
            return
        sizes = np.array(self._dataset.chunks)
        corner = np.array([axis.start for axis in box])
        edges = [
            np.arange(-(c % s), n, s) for c, s, n in zip(corner, sizes, raw.shape, strict=True)
        ]
        for index in np.argwhere(raw[np.ix_(*(edge.clip(0) for edge in edges))] == 0):
            offset = np.array([edge[i] for edge, i in zip(edges, index, strict=True)])
            part = tuple(map(slice, offset.clip(0), offset + sizes))
            if not raw[part].any():
                chunk = self._dataset.id.get_chunk_info_by_coord(tuple((corner + offset).tolist()))
                if chunk.byte_offset is None:
                    yield part

    def record_labels(self) -> tuple[list[str], Integers]:
        with self._reporting():
            if self.info.labels_path is None:
                raise InputError(
                    tr(
                        "has no “labels” dataset that names the class of each record. "
                        "Give a labels table, or a folder with a subfolder for each class."
                    )
                )
            if self.info.records > MAX_LABELLED_RECORDS:
                raise InputError(
                    tr("has more than {limit:,} labelled records.", limit=MAX_LABELLED_RECORDS)
                )
            dataset = self._file[self.info.labels_path]
            require_filters(dataset)
            values, codes = np.unique(np.ravel(dataset[()]), return_inverse=True)
            names = {v: k for k, v in (h5py.check_enum_dtype(dataset.dtype) or {}).items()}
            if listed := first_of([attributes_of(dataset)], "classnames", "labelnames"):
                names = dict(enumerate(listed.values))
        return [_class_name(names.get(value, value)) for value in values.tolist()], codes


def _class_name(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:g}"
    return text_of(value)


def _per_channel(levels: list[Attributes], info: SignalInfo, *names: str) -> Floats | None:
    found = first_of(levels, *names)
    if found and found.number is not None:
        return np.full(info.channels, found.number, np.float32)
    if found and found.values.dtype.kind in "iuf" and len(found.values) == info.channels:
        return found.values.astype(np.float32)
    return None
