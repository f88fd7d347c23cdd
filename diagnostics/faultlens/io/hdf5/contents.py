"""Reading all of a dataset. A vast one need take no room in its file, so its size comes first."""

import h5py
import numpy as np

from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_CHANNELS, MAX_TABLE_BYTES, MAX_TABLE_CELLS
from faultlens.core.text import tr
from faultlens.io.hdf5.access import require_filters

_SMALL_BYTES = 2**24


def whole(dataset: h5py.Dataset) -> np.ndarray:
    if dataset.size * len(dataset.dtype.names or " ") > MAX_TABLE_CELLS:
        raise InputError(tr("holds more than {limit:,} values.", limit=MAX_TABLE_CELLS))
    if dataset.nbytes > MAX_TABLE_BYTES:
        raise InputError(tr("unpacks to more than {limit} MiB.", limit=MAX_TABLE_BYTES // 2**20))
    require_filters(dataset)
    return np.asarray(dataset[()])


def is_small(dataset: h5py.Dataset) -> bool:
    """Enough to be a list of names."""
    return bool(0 < (dataset.size or 0) <= 2 * MAX_CHANNELS and dataset.nbytes <= _SMALL_BYTES)


def was_written(dataset: h5py.Dataset) -> bool:
    return bool(dataset.size and (dataset.is_virtual or dataset.id.get_storage_size()))
