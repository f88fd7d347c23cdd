"""Reading all of a dataset. A vast one need take no room in its file, so its size comes first."""

import h5py
import numpy as np

from faultlens.core.errors import too_many_values, unpacks_too_large
from faultlens.core.limits import MAX_CHANNELS, MAX_TABLE_BYTES, MAX_TABLE_CELLS
from faultlens.io.hdf5.access import require_filters

_SMALL_BYTES = 2**24


def check_size(*datasets: h5py.Dataset) -> None:
    """Of those that are to be held together."""
    if sum(own.size * len(own.dtype.names or " ") for own in datasets) > MAX_TABLE_CELLS:
        raise too_many_values(MAX_TABLE_CELLS)
    if sum(own.nbytes for own in datasets) > MAX_TABLE_BYTES:
        raise unpacks_too_large(MAX_TABLE_BYTES)


def whole(dataset: h5py.Dataset) -> np.ndarray:
    check_size(dataset)
    require_filters(dataset)
    return np.asarray(dataset[()])


def is_small(dataset: h5py.Dataset) -> bool:
    """Enough to be a list of names."""
    return bool(0 < (dataset.size or 0) <= 2 * MAX_CHANNELS and dataset.nbytes <= _SMALL_BYTES)


def was_written(dataset: h5py.Dataset) -> bool:
    return bool(dataset.size and (dataset.is_virtual or dataset.id.get_storage_size()))
