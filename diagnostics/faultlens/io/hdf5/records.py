"""Tables of records in HDF5: compound types, named columns and pandas stores. Runs in the probe."""

import io
import pickle
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from faultlens.core.limits import MAX_TABLE_COLUMNS
from faultlens.io.hdf5.access import open_file
from faultlens.io.hdf5.attributes import attributes_of, first_of, own_attribute, text_of
from faultlens.io.hdf5.contents import check_size, is_small, was_written, whole
from faultlens.io.hdf5.tables import texts_in_a_pickle
from faultlens.io.hdf5.walk import walk

_Columns = list[tuple[str, np.ndarray]]
_NAMES = "columns", "columnnames", "colnames", "names", "header", "fields", "channelnames"


def _timed(values: np.ndarray, *kinds: object) -> np.ndarray:
    """pandas stores times as whole numbers, and names their unit beside them."""
    found = re.search(r"datetime64(?:\[(\w+))?", " ".join(map(text_of, kinds)))
    return values.view(f"datetime64[{found[1] or 'ns'}]") if found else values


def _of_compound(dataset: h5py.Dataset) -> _Columns:
    rows, columns = whole(dataset), _Columns()
    for field in dataset.dtype.names:
        kinds = dataset.attrs.get(f"{field}_dtype"), dataset.attrs.get(f"{field}_kind")
        block = _timed(np.ascontiguousarray(rows[field]), *kinds).reshape(len(rows), -1).T
        names = texts_in_a_pickle(kinds[1]) if field.startswith("values_block") else [field]
        columns += zip(names, block, strict=False)
    return columns


def _of_matrix(dataset: h5py.Dataset) -> _Columns:
    stated = first_of([attributes_of(dataset), attributes_of(dataset.parent)], *_NAMES)
    names = list(map(text_of, stated.values)) if stated else []
    names = re.split(r"\s*[,;]\s*", names[0]) if len(names) == 1 else names
    if len(names) not in dataset.shape:
        if min(dataset.shape) > MAX_TABLE_COLUMNS:
            return []
        names = [""] * min(dataset.shape)
    values = whole(dataset)
    return list(zip(names, values.T if values.shape[1] == len(names) else values, strict=True))


class _Inert:
    """Stands for whatever a pickle names, so that none of it runs."""

    def __init__(self, *_: object) -> None:
        self.state: Any = ([],)

    def __setstate__(self, state: object) -> None:
        self.state = state


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type[_Inert]:
        return type("Inert", (_Inert,), {})


def _unpickled(block: h5py.Dataset) -> np.ndarray:
    """pandas pickles a block of texts, as an array whose state ends with the list of them."""
    cells = _InertUnpickler(io.BytesIO(block[0].tobytes())).load().state[-1]
    return np.array(
        [c if isinstance(c, str | int | float) and c == c else "" for c in cells], object
    )


def _of_frame(group: h5py.Group) -> _Columns:
    """In pandas' fixed format."""
    index = group.get("axis1")
    columns = [] if index is None else [("index", _timed(whole(index), index.attrs.get("kind")))]
    for number in range(int(group.attrs["nblocks"])):
        items, block = group[f"block{number}_items"], group[f"block{number}_values"]
        if not (is_small(items) and was_written(block)):
            raise ValueError("a part of the frame is not as pandas writes it")
        names = list(map(text_of, whole(items)))
        is_pickled = "PSEUDOATOM" in block.attrs
        values = _unpickled(block) if is_pickled else whole(block)
        values = _timed(values, block.attrs.get("value_type")).reshape(-1, len(names))
        columns += zip(names, values.T, strict=True)
    return columns


def _cells(values: np.ndarray) -> Iterable[object]:
    if values.dtype.kind == "M":
        return map(str, np.where(np.isnat(values), "", values.astype("datetime64[s]").astype(str)))
    if values.dtype.kind == "f":  # by way of text, so that a float32's 0.1 stays 0.1
        plain = values if values.itemsize == 8 else values.astype(str).astype(np.float64)
        return ("" if value != value else value for value in plain.tolist())
    return map(text_of, values.tolist())


def _tables_of(group: h5py.Group) -> Iterator[tuple[str, _Columns]]:
    datasets = {
        name: node
        for name, node in group.items()
        if isinstance(node, h5py.Dataset) and was_written(node) and node.ndim in (1, 2)
    }
    # A matrix that is too wide to be a table is passed over.
    check_size(*(n for n in datasets.values() if n.ndim == 1 or min(n.shape) <= MAX_TABLE_COLUMNS))
    if "nblocks" in group.attrs:
        yield group.name, _of_frame(group)
        return
    by_length: dict[int, _Columns] = defaultdict(list)
    for name, node in datasets.items():
        if node.ndim == 1 and node.dtype.names:
            yield group.name if "pandas_type" in group.attrs else node.name, _of_compound(node)
        elif node.ndim == 1:
            unit = own_attribute(node, "unit", "units")
            title = f"{name} ({unit.text})" if unit and unit.text else name
            by_length[len(node)].append((title, whole(node)))
        elif columns := _of_matrix(node):
            by_length[len(columns[0][1])] += columns
    yield from ((group.name, columns) for columns in by_length.values())


def record_tables(path: Path) -> Iterator[tuple[str, Iterable[Iterable[Any]]]]:
    with open_file(path) as file:
        for place in walk(file).groups:
            if any(part.startswith("_i_") for part in place.parts):  # PyTables' indexes
                continue
            for name, columns in _tables_of(file[f"/{place}"]):
                header = [
                    "date" if title == "index" and own.dtype.kind == "M" else title
                    for title, own in columns
                ]
                rows = zip(*(_cells(own) for _, own in columns), strict=True)
                yield name.strip("/") or "/", chain([header], rows)
