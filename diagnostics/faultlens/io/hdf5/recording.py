"""Reading a signal from an archive, a stretch at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

import h5py
import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.errors import InputError, naming
from faultlens.core.limits import MAX_LABELLED_RECORDS
from faultlens.core.recording import CHANNELS, RECORDS, SAMPLES, Recording, SignalInfo, Source
from faultlens.core.text import tr
from faultlens.io.hdf5.access import open_file, reporting_damage, require_filters
from faultlens.io.hdf5.attributes import own_attribute, text_of
from faultlens.io.hdf5.contents import whole
from faultlens.io.hdf5.gaps import Box, Gaps, relative_to
from faultlens.io.hdf5.tables import as_matrix
from faultlens.io.hdf5.walk import RECORD_STARTS


class Hdf5Recording(Recording):
    def __init__(self, source: Source, info: SignalInfo, as_it_is_now: bool = False) -> None:
        """The file may have grown since `info` was found."""
        super().__init__(source, info)
        with self._reporting(), ExitStack() as on_failure:
            self._file = on_failure.enter_context(open_file(info.mirror or source.file))
            self._dataset = self._file[info.path]
            if as_it_is_now:
                self.info = _grown(info, self._dataset.shape)
            self._bytes_at_opening = None if info.mirror else source.file.stat().st_size
            require_filters(self._dataset)
            self._gaps = Gaps(self._dataset)
            self._gap_values = _gap_values(self._dataset)
            self._scale, self._offset = (_per_channel(v, info) for v in (info.scale, info.offset))
            on_failure.pop_all()

    def close(self) -> None:
        self._file.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        with naming(self.source.file), reporting_damage():
            yield

    def read_stored(self, channels: range, start: int, stop: int) -> Floats:
        return self.info.pauses.read(partial(self._read_rows, channels), len(channels), start, stop)

    def _read_rows(self, channels: range, start: int, stop: int) -> Floats:
        size = self.info.record_samples
        # At most three boxes: the end of one record, whole records, and the start of another.
        head_stop = min(stop, -(-start // size) * size)
        tail_start = max(head_stop, stop // size * size)
        spans = (start, head_stop), (head_stop, tail_start), (tail_start, stop)
        with self._reporting():
            parts = [self._read_box(channels, *span) for span in spans if span[0] < span[1]]
            # The library would return zeros for what is gone.
            if self._bytes_at_opening and self.source.file.stat().st_size < self._bytes_at_opening:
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
        picked = self.info.columns[channels.start : channels.stop]
        if picked:
            wanted[CHANNELS] = slice(picked[0], picked[-1] + 1)
        is_compound = bool(self._dataset.dtype.names)
        box = tuple(wanted[axis] for axis in layout)[: self._dataset.ndim]
        raw, unreadable = self._read_raw(box)
        holes = [*self._gaps.within(box, raw), *unreadable]
        raw = as_matrix(raw)[:, wanted[CHANNELS]] if is_compound else raw
        gaps = [*(raw == value for value in self._gap_values), *holes]
        with np.errstate(over="ignore", invalid="ignore"):  # infinity is judged as missing
            values = raw.astype(np.float32, copy=False)
        for gap in gaps:
            values[gap] = np.nan
        if picked:
            values = values.take(np.subtract(picked, picked[0]), layout.index(CHANNELS))
        order = [layout.index(axis) for axis in wanted if axis in layout]
        return np.asarray(values.transpose(order).reshape(len(channels), stop - start))

    def _read_raw(self, box: Box) -> tuple[np.ndarray, list[Box]]:
        """A chunk that will not decompress costs only itself."""
        try:
            return self._dataset[box], []
        except OSError:
            if self._dataset.chunks is None:
                raise
        raw, unreadable = (
            np.zeros([axis.stop - axis.start for axis in box], self._dataset.dtype),
            [],
        )
        for chunk in self._dataset.iter_chunks(box):
            try:
                raw[relative_to(chunk, box)] = self._dataset[chunk]
            except OSError:
                unreadable.append(relative_to(chunk, box))
                self.met_damage = True
        return raw, unreadable

    def record_starts_s(self) -> Floats | None:
        with self._reporting():
            starts = self._dataset.parent.get(RECORD_STARTS)
            fits = isinstance(starts, h5py.Dataset) and starts.shape == (self.info.records,)
            is_numbers = fits and starts.dtype.kind in "iuf"
            return np.asarray(whole(starts), np.float64) if is_numbers else None

    def record_labels(self) -> tuple[list[str], Integers]:
        with self._reporting():
            if self.info.labels_path is None:
                raise InputError(
                    tr(
                        "has no “labels” dataset that names the class of each record. "
                        "Give a labels table, a folder of classes, or one class with --label."
                    )
                )
            if self.info.records > MAX_LABELLED_RECORDS:
                raise InputError(
                    tr("has more than {limit:,} labelled records.", limit=MAX_LABELLED_RECORDS)
                )
            dataset = self._file[self.info.labels_path]
            values, codes = np.unique(np.ravel(whole(dataset)), return_inverse=True)
            names = {v: k for k, v in (h5py.check_enum_dtype(dataset.dtype) or {}).items()}
            if listed := own_attribute(dataset, "classnames", "labelnames"):
                names = dict(enumerate(listed.values))
        return [_class_name(names.get(value, value)) for value in values.tolist()], codes


def _grown(info: SignalInfo, shape: tuple[int, ...]) -> SignalInfo:
    axis = info.layout.index(RECORDS if info.is_stack else SAMPLES)
    return replace(info, shape=(*info.shape[:axis], shape[axis], *info.shape[axis + 1 :]))


def _class_name(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:g}"
    return text_of(value)


def _gap_values(dataset: h5py.Dataset) -> list[object]:
    """Values that mark a sample as missing. A fill value that a count could equal is not one."""
    stated = own_attribute(dataset, "fillvalue", "missingvalue")
    values = list(stated.values) if stated and stated.values.dtype.kind in "iuf" else []
    fill = dataset.fillvalue
    if (
        not dataset.dtype.names
        and fill != 0
        and (dataset.dtype.kind == "f" or abs(int(fill)) >= np.iinfo(dataset.dtype).max)
    ):
        values.append(fill)
    return values


def _per_channel(values: tuple[float, ...], info: SignalInfo) -> Floats | None:
    if len(values) not in (0, 1, info.channels):
        raise InputError(
            tr(
                "states {count} scales or offsets for {channels} channels. Check the layout.",
                count=len(values),
                channels=info.channels,
            )
        )
    return np.broadcast_to(np.array(values, np.float32), info.channels) if values else None
