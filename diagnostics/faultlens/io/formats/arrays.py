"""MATLAB's files before version 7.3, and NumPy's."""

from pathlib import Path

import numpy as np

from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_ARCHIVE_OBJECTS, MAX_NESTING
from faultlens.core.text import tr
from faultlens.io.formats.mirror import Mirror
from faultlens.io.hdf5.access import too_deep, too_many_objects


def copy_mat(path: Path, mirror: Mirror) -> None:
    from scipy.io import loadmat

    objects = 0

    def copy(name: str, value: object, into: Mirror, depth: int) -> None:
        nonlocal objects
        objects += 1
        if depth > MAX_NESTING or objects > MAX_ARCHIVE_OBJECTS:
            raise too_deep() if depth > MAX_NESTING else too_many_objects()
        if isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype.kind == "O"):
            cells = value if isinstance(value, list) else value.ravel().tolist()
            are_texts = all(isinstance(cell, str) for cell in cells)
            value = np.array(cells) if are_texts else {str(n): c for n, c in enumerate(cells, 1)}
        if isinstance(value, dict):
            inner = into.within(name)
            for key, each in value.items():
                copy(key, each, inner, depth + 1)
        elif isinstance(value, np.ndarray | np.generic | int | float | str):
            values = np.asarray(value)
            if not values.dtype.hasobject:  # such as a table, which only MATLAB can read
                into.copy(name, values)

    variables = loadmat(path, appendmat=False, simplify_cells=True)
    for name, value in variables.items():
        if not name.startswith("__"):
            copy(name, value, mirror, 1)


def copy_numpy(path: Path, mirror: Mirror) -> None:
    try:
        loaded = np.load(path, mmap_mode="r", allow_pickle=False)
        for name, values in (
            [("data", loaded)] if isinstance(loaded, np.ndarray) else loaded.items()
        ):
            mirror.copy(name, values)
    except ValueError as error:
        if "object" not in str(error).casefold():
            raise
        raise InputError(tr("holds Python objects, which are unsafe to load.")) from error
