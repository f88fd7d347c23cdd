"""Arrays and tables whose columns are not all channels: compound types, pandas stores, matrices."""

import pickletools
import re
from contextlib import suppress
from dataclasses import dataclass

import h5py
import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.limits import MAX_CHANNELS
from faultlens.core.pauses import Pauses
from faultlens.io.columns import find_roles, name_and_unit
from faultlens.io.hdf5.access import LIBRARY_ERRORS
from faultlens.io.hdf5.attributes import text_of
from faultlens.io.hdf5.contents import is_small
from faultlens.io.pauses import HEAD_ROWS, Times, Timing, stored_timing
from faultlens.io.times import SECONDS

_BLOCK_VALUES = 2**21
PANDAS_PARTS = re.compile(r"axis\d|block\d+_items|index")


@dataclass(frozen=True)
class Columns:
    channels: tuple[int, ...]
    names: tuple[str, ...]
    units: tuple[str, ...]
    times: Times
    rpm: float | None


def number_fields(kind: np.dtype) -> list[str]:
    return [name for name in kind.names or () if kind[name].base.kind in "iuf"]


def as_matrix(rows: np.ndarray) -> np.ndarray:
    """Rows x columns of a compound table's numbers."""
    return np.column_stack(
        [rows[name].reshape(len(rows), -1) for name in number_fields(rows.dtype)]
    )


def texts_in_a_pickle(data: object) -> list[str]:
    """Its instructions are listed and never run."""
    with suppress(ValueError, TypeError):
        return [text for op, text, _ in pickletools.genops(bytes(data)) if "UNICODE" in op.name]  # type: ignore[call-overload, misc]
    return []


def _pandas_time_name(kind: object) -> str:
    found = re.match(r"(?:datetime|timedelta)64(?:\[(\w+)\])?", text_of(kind))
    return (
        f"time ({found[1] or 'ns'})" if found else "time" if text_of(kind) == "float" else "index"
    )


def _field_names(table: h5py.Dataset) -> list[str]:
    names = []
    for part in number_fields(table.dtype):
        width = int(np.prod(table.dtype[part].shape))
        own = texts_in_a_pickle(table.attrs.get(f"{part}_kind"))
        if part == "index" and "index_kind" in table.attrs:
            own = [_pandas_time_name(table.attrs["index_kind"])]
        elif "time" in text_of(table.attrs.get(f"{part}_dtype")):
            own = [_pandas_time_name(table.attrs[f"{part}_dtype"])] * width
        numbered = [part] if width == 1 else [f"{part} {number}" for number in range(width)]
        names += own if len(own) == width else numbered
    return names


def columns_of(dataset: h5py.Dataset, samples_axis: int, names: tuple[str, ...]) -> Columns | None:
    """None if the dataset cannot be read here, or every column of a plain array is a channel."""
    count, kind = dataset.shape[samples_axis], dataset.dtype
    width = max(1, dataset.size * kind.itemsize // count // 8)  # in values of 8 bytes

    def read(first: int, last: int) -> np.ndarray:
        if kind.names:
            return as_matrix(dataset[first:last]).T
        return np.asarray(dataset[:, first:last] if samples_axis else dataset[first:last].T)

    def times(first: int, last: int) -> Floats:
        starts = range(first, last, step)
        return np.concatenate([roles.times_in(read(n, min(last, n + step))) for n in starts])

    if width > 2 * MAX_CHANNELS:
        return None
    step = max(1, _BLOCK_VALUES // width)
    try:
        head = read(0, min(step, HEAD_ROWS))
        names = tuple(_field_names(dataset)) if kind.names else names
        names = names if len(names) == len(head) else ("",) * len(head)
        roles = find_roles(names, list(head.astype(np.float64)))
        if not kind.names and len(roles.channels) in (0, len(head)):
            return None
        timing = stored_timing(times, count, width) if roles.clock else Timing()
    except LIBRARY_ERRORS:
        return None
    titles = [name_and_unit(names[n]) for n in roles.channels]
    return Columns(
        tuple(roles.channels),
        tuple(title for title, _ in titles),
        tuple(unit for _, unit in titles),
        Times(roles.rates(timing.ticks), Pauses() if roles.clocks_differ else timing.pauses),
        None if roles.speed is None else float(np.median(head[roles.speed])),
    )


def holds_pandas_times(block: h5py.Dataset) -> bool:
    return "time" in text_of(block.attrs.get("value_type"))


def pandas_names_and_times(values: h5py.Dataset) -> tuple[tuple[str, ...], Times]:
    """Of a block of a frame, or of a series, in pandas' fixed format."""
    group = values.parent
    items = group.get(values.name.replace("_values", "_items"))
    has_names = isinstance(items, h5py.Dataset) and items != values and is_small(items)
    names = tuple(map(text_of, np.ravel(items[()]))) if has_names else ()
    members = (own for own in group.values() if isinstance(own, h5py.Dataset))
    index = next(filter(holds_pandas_times, members), group.get("axis1", group.get("index")))
    is_numbers = isinstance(index, h5py.Dataset) and index.size and index.dtype.kind in "iuf"
    if not is_numbers or index.shape[:1] != values.shape[:1]:
        return names, Times()
    name = _pandas_time_name(index.attrs.get("kind", index.attrs.get("value_type")))
    rest = (0,) * (index.ndim - 1)

    def since(first: int, last: int) -> Floats:
        return np.asarray(index[first:last, *rest] - index[0, *rest], np.float64)

    timing, unit = stored_timing(since, len(index)), SECONDS.get(name.partition("(")[2].rstrip(")"))
    ticks = timing.ticks
    rates = ticks.rates(index.name.lstrip("/"), unit, name == "time") if ticks else []
    return names, Times(rates, Pauses() if name == "index" else timing.pauses)
