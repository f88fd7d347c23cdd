"""Opening an archive read-only and unlocked, and putting the library's failures into words."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py

from faultlens.core.errors import FileIsHeld, InputError
from faultlens.core.limits import MAX_ARCHIVE_OBJECTS, MAX_NESTING
from faultlens.core.text import tr

# h5py reports damage as any of these, depending on where it meets it.
LIBRARY_ERRORS = (OSError, RuntimeError, KeyError, ValueError, TypeError, OverflowError)
_CHUNK_CACHE_BYTES = 64 * 2**20
_HELD_BY_A_WRITER = "already open for"


@contextmanager
def reporting_damage() -> Iterator[None]:
    try:
        yield
    except LIBRARY_ERRORS as error:
        if "truncated file" in str(error):
            message = tr("the file is cut short. Copy it again from where it was recorded.")
        elif _HELD_BY_A_WRITER in str(error):
            raise FileIsHeld(
                tr(
                    "another program is writing this file, or crashed while it was. "
                    "It can be opened once that program has closed it."
                )
            ) from error
        else:
            message = tr("the file is damaged ({cause}).", cause=error)
        raise InputError(message) from error


def too_many_objects() -> InputError:
    return InputError(
        tr(
            "the file holds more than {limit:,} groups and datasets, which is FaultLens's "
            "limit. Save short records as one stack.",
            limit=MAX_ARCHIVE_OBJECTS,
        )
    )


def too_deep() -> InputError:
    return InputError(tr("its groups nest more than {limit} deep.", limit=MAX_NESTING))


def open_file(path: Path) -> h5py.File:
    options = {"locking": False, "rdcc_nbytes": _CHUNK_CACHE_BYTES}
    try:
        return h5py.File(path, "r", **options)
    except OSError as error:
        if _HELD_BY_A_WRITER not in str(error):
            raise
    return h5py.File(path, "r", swmr=True, **options)


def require_filters(dataset: h5py.Dataset) -> None:
    properties = dataset.id.get_create_plist()
    for index in range(properties.get_nfilters()):
        code, _, _, name = properties.get_filter(index)
        if not h5py.h5z.filter_avail(code):
            importlib.import_module("hdf5plugin")  # registers Blosc, LZ4, Zstd and others
        if not h5py.h5z.filter_avail(code):
            raise InputError(
                tr(
                    "“{signal}” is compressed with filter {code} {name}, which FaultLens cannot "
                    "read. Save it again with gzip.",
                    signal=dataset.name,
                    code=code,
                    name=name.decode(errors="replace"),
                )
            )
