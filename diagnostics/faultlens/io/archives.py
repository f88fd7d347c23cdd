"""From a file and what the user says of it to an open recording."""

import stat
from functools import lru_cache
from pathlib import Path

from faultlens.core.errors import InputError, naming
from faultlens.core.limits import MAX_CHANNELS
from faultlens.core.output import is_hdf5
from faultlens.core.recording import Recording, SignalInfo, Source, Survey
from faultlens.core.text import tr
from faultlens.io.hdf5.probe import PROBE

SUFFIXES = (".h5", ".hdf5", ".hdf", ".he5")


@lru_cache(maxsize=4096)
def _survey_of_version(path: Path, _version: tuple[int, ...]) -> Survey:
    if not is_hdf5(path):
        raise InputError(tr("is not an HDF5 file."))
    found = PROBE.survey(path)
    if not found.signals:
        raise InputError(tr("holds no signal: no numeric dataset of one to three dimensions."))
    return found


def survey(path: Path) -> Survey:
    with naming(path):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(tr("is a folder or a device, not a file."))
        version = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
        return _survey_of_version(path.absolute(), version)


def _choose(found: Survey, wanted: str | None) -> SignalInfo:
    if wanted is None and found.first_is_obvious:
        return found.signals[0]
    if wanted is not None and (info := found.by_path.get(wanted.strip("/"))):
        return info
    choices = ", ".join(info.path for info in found.signals[:10])
    if wanted is None:
        raise InputError(
            tr("holds several signals. Choose one with --signal: {choices}", choices=choices)
        )
    raise InputError(tr("has no signal “{name}”. It has: {choices}", name=wanted, choices=choices))


def describe(source: Source) -> SignalInfo:
    """What the file says of a signal, overruled by whatever the user says."""
    found = survey(source.file)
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
        stated = ", ".join(f"{rate.hz:g} Hz ({rate.origin})" for rate in info.stated_rates)
        cause = (
            tr("its sample rates disagree: {rates}.", rates=stated)
            if stated
            else tr("the file does not state its sample rate.")
        )
        mend = tr("Give the rate in Hz: in the Rate box, with --rate, or as sample_rate_hz.")
        raise InputError(f"{cause} {mend}")


def open_recording(source: Source) -> Recording:
    info = describe(source)
    with naming(source.file):
        _check_readable(info)
    from faultlens.io.hdf5.recording import Hdf5Recording  # `info` and start-up do without h5py

    return Hdf5Recording(source, info)
