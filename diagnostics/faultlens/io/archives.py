"""From a file and what the user says of it to an open recording."""

import stat
from collections import OrderedDict
from dataclasses import replace
from pathlib import Path
from threading import Lock

from faultlens.core.cache import cache_path, still_cached, trim_cache, version_of
from faultlens.core.context import Context
from faultlens.core.errors import InputError, NoSignal, naming
from faultlens.core.limits import MAX_CHANNELS
from faultlens.core.output import is_hdf5
from faultlens.core.recording import Recording, SignalInfo, Source, Survey
from faultlens.core.text import listed, tr
from faultlens.io.folders import FolderRecording, snapshot_files, survey_folder
from faultlens.io.held import HeldRecording, HeldSource
from faultlens.io.probe import PROBE

HDF5_SUFFIXES = (".h5", ".hdf5", ".hdf", ".he5")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".asc", ".gz", ".xlsx", ".xls", ".ods")
SUFFIXES = (*HDF5_SUFFIXES, ".mat", ".tdms", ".uff", ".unv", ".wav", ".flac", ".npy", ".npz")
ALL_SUFFIXES = SUFFIXES + TEXT_SUFFIXES

_UNHEARD = Context()
_MOST_REMEMBERED = 8192
_WORTH_A_TRIM_BYTES = 2**26
_surveys: OrderedDict[tuple[object, ...], Survey] = OrderedDict()
_remembering = Lock()
_copied_bytes = _WORTH_A_TRIM_BYTES  # since the last trim; the first copy always trims


def _survey_of_a_copy(path: Path, context: Context) -> Survey:
    global _copied_bytes
    mirror = cache_path((path.resolve(), version_of(path)), ".h5")
    is_new = not still_cached(mirror)
    found = PROBE.survey(path, mirror, context)
    _copied_bytes += mirror.stat().st_size if is_new else 0
    if is_new and _copied_bytes >= _WORTH_A_TRIM_BYTES:
        _copied_bytes = 0
        trim_cache(keep=mirror)
    return replace(found, signals=tuple(replace(info, mirror=mirror) for info in found.signals))


def _survey_afresh(path: Path, context: Context) -> Survey:
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        return survey_folder(snapshot_files(path, ALL_SUFFIXES), survey, context)
    if not stat.S_ISREG(status.st_mode):
        raise InputError(tr("is a device, not a file."))
    if not status.st_size:
        raise InputError(tr("is empty."))
    if is_hdf5(path):
        found = PROBE.survey(path, None, context)
    elif path.suffix.casefold() in HDF5_SUFFIXES:
        raise InputError(tr("is not an HDF5 file."))
    else:
        found = _survey_of_a_copy(path, context)
    if not found.signals:
        raise NoSignal(tr("holds no signal: no numeric dataset of one to three dimensions."))
    return found


def survey(path: Path, context: Context = _UNHEARD) -> Survey:
    with naming(path):
        key = path.absolute(), version_of(path)
        found = _surveys.get(key)
        if not found or ((mirror := found.signals[0].mirror) and not still_cached(mirror)):
            found = _survey_afresh(path.absolute(), context)
    with _remembering:
        _surveys[key] = found
        _surveys.move_to_end(key)
        if len(_surveys) > _MOST_REMEMBERED:
            _surveys.popitem(last=False)
    return found


def _choose(found: Survey, wanted: str | None) -> SignalInfo:
    if wanted is None and found.first_is_obvious:
        return found.signals[0]
    if wanted is not None and (info := found.by_path.get(wanted.strip("/"))):
        return info
    choices = listed(info.path for info in found.signals[:10])
    if wanted is None:
        raise InputError(
            tr("holds several signals. Choose one with --signal: {choices}", choices=choices)
        )
    raise InputError(tr("has no signal “{name}”. It has: {choices}", name=wanted, choices=choices))


def describe(source: Source, context: Context = _UNHEARD) -> SignalInfo:
    """What the file says of a signal, overruled by whatever the user says."""
    if isinstance(source, HeldSource):
        return source.described()
    found = survey(source.file, context)
    with naming(source.file):
        return _choose(found, source.signal).overruled_by(source)


def _check_readable(info: SignalInfo) -> None:
    if info.channels > MAX_CHANNELS:
        raise InputError(
            tr(
                "would have {count:,} channels, and the limit is {limit:,}. Check the layout.",
                count=info.channels,
                limit=MAX_CHANNELS,
            )
        )
    if info.sample_rate_hz is None:
        stated = listed(f"{rate.hz:g} Hz ({rate.origin})" for rate in info.stated_rates)
        cause = (
            tr("its sample rates disagree: {rates}.", rates=stated)
            if stated
            else tr("the file does not state its sample rate.")
        )
        mend = tr("Give the rate in Hz: in the Rate box, with --rate, or as sample_rate_hz.")
        raise InputError(f"{cause} {mend}")


def open_recording(source: Source, context: Context = _UNHEARD) -> Recording:
    info = describe(source, context)
    with naming(source.file):
        _check_readable(info)
    if isinstance(source, HeldSource):
        return HeldRecording(source, info)
    if info.snapshots:
        return FolderRecording(source, info, open_recording)
    from faultlens.io.hdf5.recording import Hdf5Recording  # `info` and start-up do without h5py

    return Hdf5Recording(source, info)
