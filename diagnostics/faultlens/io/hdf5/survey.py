"""Finding the signals in an archive, and what the archive says of each. Runs in the probe."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import h5py
import numpy as np

from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_ARCHIVE_OBJECTS, MAX_CHANNELS, MIN_WINDOW_SAMPLES
from faultlens.core.recording import SAMPLES, SignalInfo, StatedRate, Survey, rates_agree
from faultlens.core.text import tr
from faultlens.io.hdf5.access import LIBRARY_ERRORS, open_file, reporting_damage
from faultlens.io.hdf5.attributes import (
    SECONDS,
    Attribute,
    Attributes,
    attributes_of,
    first_of,
    is_rate,
    plain_name,
    stated_rates,
    stated_scaling,
    text_of,
)
from faultlens.io.hdf5.layout import guess_layout

_LABEL_NAME = re.compile(r"(?:class|record|event)?labels?|class(?:es)?|targets?|标签")
_TIME_NAME = re.compile(
    rf"(?:t|(?:gps|posix|utc|unix)?_?time(?:_?stamp)?s?)(?:_({'|'.join(SECONDS)}))?"
)
_POSIX_SECONDS = (1e8, 1e10)
_OUTWEIGHS = 10  # so many times larger, and a dataset is plainly the signal


@dataclass
class _Group:
    """A group's members, sorted by what they can be."""

    attributes: Attributes
    arrays: list[str] = field(default_factory=list)
    labels: dict[int, str] = field(default_factory=dict)  # by length
    times: dict[int, list[StatedRate]] = field(default_factory=lambda: defaultdict(list))


def _rate_of_times(times: h5py.Dataset, unit_in_name: str | None) -> list[StatedRate]:
    """Only where the unit is certain and the steps are even, since a rate is never guessed."""
    if times.ndim != 1 or len(times) < 2 or times.dtype.kind not in "iuf":
        return []
    head = np.asarray(times[:10_000], np.float64)
    stated = first_of([attributes_of(times)], "unit", "units")
    unit = plain_name(stated.text or "") if stated else unit_in_name
    if unit is None and _POSIX_SECONDS[0] < head[0] < _POSIX_SECONDS[1]:
        unit = "s"
    step = (float(times[-1]) - head[0]) / (len(times) - 1)
    if unit not in SECONDS or not np.all(np.abs(np.diff(head) - step) < step / 2):
        return []
    if not rates_agree(step, (head[-1] - head[0]) / (len(head) - 1)):  # a pause, further on
        return []
    hz = float(f"{1 / (step * SECONDS[unit]):.6g}")
    return [StatedRate(hz, text_of(times.name).lstrip("/"))] if is_rate(hz) else []


def _sort_into(group: _Group, path: str, dataset: h5py.Dataset) -> None:
    name = plain_name(PurePosixPath(path).name)
    words = "_".join(re.findall(r"[^\W_]+", PurePosixPath(path).name.casefold()))
    if not dataset.size:
        return
    is_text = h5py.check_string_dtype(dataset.dtype) is not None
    is_number = dataset.dtype.kind in "iuf"
    is_list = dataset.size == max(dataset.shape, default=1)
    if dataset.size == 1 and (is_text or is_number):
        group.attributes.setdefault(name, Attribute(path, np.ravel(dataset[()])))
    elif is_list and is_text and dataset.size <= MAX_CHANNELS and _names_channels(name, dataset):
        group.attributes.setdefault("channelnames", Attribute(path, np.ravel(dataset[()])))
    elif is_list and _LABEL_NAME.fullmatch(name):
        group.labels[dataset.size] = path
    elif is_list and (timed := _TIME_NAME.fullmatch(words)):
        group.times[dataset.size] += _rate_of_times(dataset, timed[1])
    elif is_number and dataset.ndim <= 3 and max(dataset.shape) >= MIN_WINDOW_SAMPLES // 2:
        group.arrays.append(path)


def _names_channels(name: str, texts: h5py.Dataset) -> bool:
    """Labels that never repeat name channels, not classes."""
    if name in ("channelnames", "channels"):
        return True
    return name == "labels" and len(set(np.ravel(texts[()]))) == texts.size


def _walk(file: h5py.File) -> dict[PurePosixPath, _Group]:
    """HDF5's own visit follows hard links alone, each once, so stray links cannot trap it."""
    names: list[bytes] = []

    def note(name: bytes) -> bool | None:
        names.append(name)
        return True if len(names) > MAX_ARCHIVE_OBJECTS else None

    if h5py.h5o.visit(file.id, note):
        raise InputError(
            tr(
                "the file holds more than {limit:,} groups and datasets, which is FaultLens's "
                "limit. Save short records as one stack.",
                limit=MAX_ARCHIVE_OBJECTS,
            )
        )
    groups = {PurePosixPath(): _Group(attributes_of(file))}
    for name in names:
        with suppress(*LIBRARY_ERRORS):  # the rest of the tree still opens
            node, path = file[name], PurePosixPath(name.decode())
            if isinstance(node, h5py.Group):
                groups[path] = _Group(attributes_of(node))
            elif isinstance(node, h5py.Dataset):
                _sort_into(groups[path.parent], str(path), node)
    return groups


def _describe(path: str, dataset: h5py.Dataset, parents: list[_Group]) -> tuple[int, SignalInfo]:
    """The signal, and how strongly the file points to it."""
    own, siblings = attributes_of(dataset), parents[0]
    levels = [own, *(group.attributes for group in parents)]
    name = plain_name(PurePosixPath(path).name)
    names = first_of(levels, "channelnames")
    # The native attribute is the last word; among any others, the user settles a disagreement.
    rates = stated_rates({key: own[key] for key in own.keys() & {"sampleratehz"}})
    rates = rates or [rate for level in levels for rate in stated_rates(level)]
    far_slower = (
        length
        for length, ticks in siblings.times.items()
        if rates and ticks and ticks[0].hz * MIN_WINDOW_SAMPLES <= rates[0].hz
    )
    layout = guess_layout(
        name,
        dataset.shape,
        native=name == "signal" and "sampleratehz" in own,
        record_counts=[*siblings.labels, *far_slower],
        time_counts=siblings.times,
        channel_counts=[len(names.values)] if names else [],
    )
    strength = 2 * (name == "signal") + bool(rates)
    rates = rates or siblings.times.get(dataset.shape[layout.index(SAMPLES)], [])
    # Floats beside a group's scale have most likely been scaled already.
    scale, offset = stated_scaling(levels if dataset.dtype.kind in "iu" else [own])
    agreed = bool(rates) and all(rates_agree(rate.hz, rates[0].hz) for rate in rates)
    unit, rpm = first_of(levels, "unit", "units", "单位"), first_of(levels, "rpm")
    units = tuple(map(text_of, unit.values)) if unit and not unit.text else ()
    start, simulated = first_of(levels, "starttime"), first_of(levels, "simulated")
    info = SignalInfo(
        path,
        dataset.shape,
        layout,
        sample_rate_hz=rates[0].hz if agreed else None,
        stated_rates=tuple(rates),
        unit=(unit and unit.text) or ", ".join(filter(None, units)) or None,
        channel_units=units,
        scale=scale,
        offset=offset,
        rpm=rpm.number if rpm else None,
        start_time=start.text if start else None,
        channel_names=tuple(map(text_of, names.values)) if names else (),
        label_lists=dict(siblings.labels),
        simulated=bool(simulated and simulated.text in ("True", "true", "1")),
    )
    return strength, info


def _touch(dataset: h5py.Dataset) -> None:
    """Walk the chunk index and read both ends, so that if they crash the library, it is here."""
    with suppress(*LIBRARY_ERRORS):
        dataset.id.get_storage_size()
        dataset[(0,) * dataset.ndim]
        dataset[(-1,) * dataset.ndim]


def survey(path: Path) -> Survey:
    found = []
    with reporting_damage(), open_file(path) as file:
        groups = _walk(file)
        for folder, group in groups.items():
            parents = [groups[name] for name in (folder, *folder.parents) if name in groups]
            for name in group.arrays:
                dataset = file[name]
                strength, info = _describe(name, dataset, parents)
                found.append((strength, dataset.size, info))
                _touch(dataset)
    found.sort(key=lambda entry: entry[:2], reverse=True)
    return Survey(tuple(info for _, _, info in found), _first_is_obvious(found))


def _first_is_obvious(ranked: list[tuple[int, int, SignalInfo]]) -> bool:
    """It is called "signal", or the file points to it and nothing dwarfs it, or it dwarfs all."""
    if len(ranked) < 2:
        return True
    (strength, size, _), (next_strength, _, _) = ranked[:2]
    largest_other = max(other for _, other, _ in ranked[1:])
    if strength > next_strength:
        return strength >= 2 or size * _OUTWEIGHS > largest_other
    return size >= _OUTWEIGHS * largest_other
