"""Arrays and tables whose columns are not all channels: compound types, pandas stores, matrices."""

import pickletools
import re
from contextlib import suppress
from dataclasses import dataclass

import h5py
import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.recording import StatedRate
from faultlens.io.formats.columns import find_roles, name_and_unit
from faultlens.io.hdf5.access import LIBRARY_ERRORS
from faultlens.io.hdf5.attributes import text_of
from faultlens.io.times import SECONDS, Ticks

HEAD_ROWS = 10_000
PANDAS_PARTS = re.compile(r"axis\d|block\d+_items|index")


@dataclass(frozen=True)
class Columns:
    channels: tuple[int, ...]
    names: tuple[str, ...]
    units: tuple[str, ...]
    rates: list[StatedRate]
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
    for field in number_fields(table.dtype):
        width = int(np.prod(table.dtype[field].shape))
        own = texts_in_a_pickle(table.attrs.get(f"{field}_kind"))
        if field == "index" and "index_kind" in table.attrs:
            own = [_pandas_time_name(table.attrs["index_kind"])]
        elif "time" in text_of(table.attrs.get(f"{field}_dtype")):
            own = [_pandas_time_name(table.attrs[f"{field}_dtype"])] * width
        numbered = [field] if width == 1 else [f"{field} {number}" for number in range(width)]
        names += own if len(own) == width else numbered
    return names


def ticks_of(head: Floats, last: float, count: int) -> Ticks | None:
    """From the first times and the last. A pause further on leaves no single rate."""
    places = np.arange(len(head))
    if count > len(head) and Ticks.of(head):
        head, places = np.append(head, last), np.append(places, count - 1)
        stretched = (last - head[0]) / (count - 1) * (len(head) - 2) / (head[-2] - head[0])
        if abs(stretched - 1) < 1e-3:  # a clock may wander by more than a sample
            return Ticks.of(head, places) or Ticks.of(head[:-1])
        return None
    return Ticks.of(head, places)


def columns_of(dataset: h5py.Dataset, samples_axis: int, names: tuple[str, ...]) -> Columns | None:
    """None if the dataset cannot be read here, or every column of a plain array is a channel."""
    count = dataset.shape[samples_axis]
    ends = [slice(HEAD_ROWS), slice(count - 1, count)]
    try:
        if dataset.dtype.names:
            head, last = (as_matrix(dataset[end]).T for end in ends)
            names = tuple(_field_names(dataset))
        else:
            head, last = (dataset[:, end] if samples_axis else dataset[end].T for end in ends)
    except LIBRARY_ERRORS:
        return None
    names = names if len(names) == len(head) else ("",) * len(head)
    roles = find_roles(names, list(head.astype(np.float64)))
    if not dataset.dtype.names and len(roles.channels) in (0, len(head)):
        return None
    times, ticks = roles.times, None
    if times is not None:
        own = next((n for n in range(len(head)) if np.array_equal(head[n], times)), None)
        ticks = Ticks.of(times) if own is None else ticks_of(times, float(last[own, 0]), count)
    titles = [name_and_unit(names[n]) for n in roles.channels]
    return Columns(
        tuple(roles.channels),
        tuple(title for title, _ in titles),
        tuple(unit for _, unit in titles),
        roles.rates(ticks),
        None if roles.speed is None else float(np.median(head[roles.speed])),
    )


def holds_pandas_times(block: h5py.Dataset) -> bool:
    return "time" in text_of(block.attrs.get("value_type"))


def pandas_names_and_rates(values: h5py.Dataset) -> tuple[tuple[str, ...], list[StatedRate]]:
    """Of a block of a frame, or of a series, in pandas' fixed format."""
    group = values.parent
    items = group.get(values.name.replace("_values", "_items"))
    index = next(filter(holds_pandas_times, group.values()), group.get("axis1", group.get("index")))
    names = tuple(map(text_of, items[()])) if items and items != values else ()
    if index is None or not index.ndim or index.dtype.kind not in "iuf":
        return names, []
    name = _pandas_time_name(index.attrs.get("kind", index.attrs.get("value_type")))
    head, last = (
        index[end].reshape(-1, index.size // len(index))[:, 0]
        for end in (slice(HEAD_ROWS), slice(-1, None))
    )
    ticks = ticks_of((head - head[0]).astype(np.float64), float(last[0] - head[0]), len(index))
    unit = SECONDS.get(name.partition("(")[2].rstrip(")"))
    return names, ticks.rates(index.name.lstrip("/"), unit, name == "time") if ticks else []
