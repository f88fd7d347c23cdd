"""Finding the signals in an archive, and what the archive says of each. Runs in the probe."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TypeVar

import h5py

from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_JOINT_CHANNELS, MIN_WINDOW_SAMPLES
from faultlens.core.recording import (
    CHANNELS,
    SAMPLES,
    Layout,
    SignalInfo,
    StatedRate,
    Survey,
    parse_layout,
    rates_agree,
)
from faultlens.io.hdf5.access import LIBRARY_ERRORS, open_file, reporting_damage, require_filters
from faultlens.io.hdf5.attributes import (
    CUT_SHORT,
    Attributes,
    attributes_of,
    first_of,
    stated_rates,
    stated_scaling,
    text_of,
)
from faultlens.io.hdf5.layout import guess_layout
from faultlens.io.hdf5.tables import columns_of, pandas_names_and_times
from faultlens.io.hdf5.walk import Group, walk
from faultlens.io.pauses import Times
from faultlens.io.tables.names import plain
from faultlens.io.times import is_rate

Each = TypeVar("Each")
_OUTWEIGHS = 10  # so many times larger, and a dataset is plainly the signal
_SPEED_NAME = re.compile(r"(?:x\d+|shaft|motor)?(?:speed)?rpm")
_DURATION_NAMES = "duration", "durations", "streamtimes"


def _rates(levels: list[Attributes]) -> list[StatedRate]:
    """The native attribute is the last word; among any others, the user settles a disagreement."""
    own = levels[0]
    if native := stated_rates({key: own[key] for key in own.keys() & {"sampleratehz"}}):
        return native
    rates = [rate for level in levels for rate in stated_rates(level)]
    if "faultlensrates" in own and "faultlensorigins" in own:
        pairs = zip(own["faultlensrates"].numbers, own["faultlensorigins"].values, strict=False)
        copied = [StatedRate(hz, text_of(origin)) for hz, origin in pairs if is_rate(hz)]
        return rates if rates and len(copied) > 1 else copied + rates
    return rates


def _layout(
    name: str,
    shape: tuple[int, ...],
    levels: list[Attributes],
    siblings: Group,
    rates: list[StatedRate],
) -> Layout:
    with suppress(InputError):
        stated = first_of(levels[:1], "layout")
        if stated and len(layout := parse_layout(stated.text or "")) == len(shape):
            return layout
    if "pandastype" in siblings.attributes:
        return (SAMPLES, CHANNELS)[: len(shape)]
    names, duration = first_of(levels, "channelnames"), first_of(levels, *_DURATION_NAMES)
    lasting = (
        [round(duration.number * rates[0].hz)] if duration and duration.number and rates else []
    )
    far_slower = (
        length
        for length, own in siblings.times.items()
        if rates and len(own.rates) == 1 and own.rates[0].hz * MIN_WINDOW_SAMPLES <= rates[0].hz
    )
    return guess_layout(
        name,
        shape,
        native=name == "signal" and "sampleratehz" in levels[0],
        record_counts=[*siblings.labels, *siblings.record_counts, *far_slower],
        # A record lasts too, but lies along the last axis.
        time_counts=[*siblings.times, *(count for count in lasting if count == shape[0])],
        channel_counts=[len(names.values)] if names else [],
    )


def _with_times(info: SignalInfo, times: Times) -> SignalInfo:
    """A rate that is stated outright comes first."""
    rates = info.stated_rates or tuple(times.rates)
    has_pauses = not (info.is_stack or info.pauses.rows) and times.keep_to(rates)
    return replace(info, stated_rates=rates, pauses=times.pauses if has_pauses else info.pauses)


def _as_a_table(info: SignalInfo, dataset: h5py.Dataset, siblings: Group) -> SignalInfo | None:
    """With its columns of times and counters set apart. None if no channel is left."""
    is_compound = bool(dataset.dtype.names)
    if "pandastype" in siblings.attributes and not is_compound:
        names, times = pandas_names_and_times(dataset)
        info = _with_times(replace(info, channel_names=names), times)
    is_matrix = set(info.layout) == {CHANNELS, SAMPLES} and 1 < info.channels <= MAX_JOINT_CHANNELS
    if not (is_compound or is_matrix):
        return info
    with suppress(InputError):  # opening it will say so
        require_filters(dataset)
    columns = columns_of(dataset, info.layout.index(SAMPLES), info.channel_names)
    if columns is None or not columns.channels:
        return None if is_compound else info
    layout = (SAMPLES, CHANNELS) if is_compound else info.layout
    shape = tuple(len(columns.channels) if a == CHANNELS else info.record_samples for a in layout)

    def kept(values: tuple[Each, ...]) -> tuple[Each, ...]:
        is_by_column = len(values) == info.channels > 1
        return tuple(values[n] for n in columns.channels) if is_by_column else values

    info = replace(
        info.with_units(columns.units if any(columns.units) else kept(info.channel_units)),
        shape=shape,
        layout=layout,
        columns=columns.channels,
        channel_names=columns.names if any(columns.names) else (),
        scale=kept(info.scale),
        offset=kept(info.offset),
        rpm=info.rpm or columns.rpm,
    )
    return _with_times(info, columns.times)


def _positions_m(own: Attributes) -> tuple[tuple[float, float, float], ...]:
    stated = first_of([own], "sensorpositionsm")
    if not stated or stated.values.dtype.kind not in "iuf" or stated.values.size % 3:
        return ()
    rows = stated.values.astype(float).reshape(-1, 3)
    return tuple(map(tuple, rows.tolist())) if (abs(rows) < 1e7).all() else ()


def _describe(
    path: str, dataset: h5py.Dataset, parents: list[Group]
) -> tuple[int, SignalInfo] | None:
    """The signal, and how strongly the file points to it."""
    own, siblings = attributes_of(dataset), parents[0]
    levels = [own, *(group.attributes for group in parents)]
    name, rates = plain(PurePosixPath(path).name), _rates(levels)
    layout = _layout(name, dataset.shape, levels, siblings, rates)
    strength = 2 * (name == "signal") + bool(rates)
    # Floats beside a group's scale have most likely been scaled already.
    scale, offset = stated_scaling(levels if dataset.dtype.kind in "iu" else [own])
    unit, names = first_of(levels, "unit", "units", "单位"), first_of(levels, "channelnames")
    rpm = next((v for level in levels for k, v in level.items() if _SPEED_NAME.fullmatch(k)), None)
    start, simulated = first_of(levels, "starttime"), first_of(levels, "simulated")
    info = SignalInfo(
        path,
        dataset.shape,
        layout,
        stated_rates=tuple(rates),
        scale=scale,
        offset=offset,
        rpm=rpm.number if rpm else None,
        start_time=start.text if start else None,
        channel_names=tuple(map(text_of, names.values)) if names else (),
        positions_m=_positions_m(own),
        label_lists=dict(siblings.labels),
        simulated=bool(simulated and simulated.text in ("True", "true", "1")),
        is_cut_short=CUT_SHORT in own and bool(own[CUT_SHORT].number),
    )
    info = _with_times(info, siblings.times.get(info.record_samples, Times()))
    found: SignalInfo | None = info.with_units(tuple(map(text_of, unit.values)) if unit else ())
    is_settled = "layout" in own or (name == "signal" and "sampleratehz" in own)
    if found and (dataset.dtype.names or not is_settled):
        found = _as_a_table(found, dataset, siblings)
    if not found:
        return None
    stated = found.stated_rates
    agreed = bool(stated) and all(rates_agree(rate.hz, stated[0].hz) for rate in stated)
    return strength, replace(found, sample_rate_hz=stated[0].hz if agreed else None)


def _touch(dataset: h5py.Dataset) -> None:
    """Walk the chunk index and read both ends, so that if they crash the library, it is here."""
    with suppress(*LIBRARY_ERRORS):
        dataset.id.get_storage_size()
        dataset[(0,) * dataset.ndim]
        dataset[(-1,) * dataset.ndim]


def _in_order(file: h5py.File, names: list[str]) -> list[str]:
    """A copy's signals keep the order of their own file."""
    if len(names) < 2:
        return names
    return sorted(names, key=lambda name: file[name].attrs.get("faultlens_order", 0))


def survey(path: Path) -> Survey:
    found = []
    with reporting_damage(), open_file(path) as file:
        tree = walk(file)
        groups = tree.groups
        for folder, group in groups.items():
            parents = [groups[name] for name in (folder, *folder.parents) if name in groups]
            for name in _in_order(file, group.arrays):
                if described := _describe(name, dataset := file[name], parents):
                    strength, info = described
                    found.append((strength, info.channels * info.total_samples, info))
                    _touch(dataset)
    found.sort(key=lambda entry: entry[:2], reverse=True)
    return Survey(tuple(info for _, _, info in found), _first_is_obvious(found), tree.aliases)


def _first_is_obvious(ranked: list[tuple[int, int, SignalInfo]]) -> bool:
    """It is called "signal", or the file points to it and nothing dwarfs it, or it dwarfs all."""
    if len(ranked) < 2:
        return True
    (strength, size, _), (next_strength, _, _) = ranked[:2]
    largest_other = max(other for _, other, _ in ranked[1:])
    if strength > next_strength:
        return strength >= 2 or size * _OUTWEIGHS > largest_other
    return size >= _OUTWEIGHS * largest_other
