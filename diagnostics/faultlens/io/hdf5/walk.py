"""An archive's groups, with their members sorted by what they can be. Runs in the probe."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import h5py
import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.limits import MAX_ARCHIVE_OBJECTS, MAX_NESTING, MIN_WINDOW_SAMPLES
from faultlens.io.hdf5.access import LIBRARY_ERRORS, too_deep, too_many_objects
from faultlens.io.hdf5.attributes import (
    Attribute,
    Attributes,
    attributes_of,
    own_attribute,
    text_of,
)
from faultlens.io.hdf5.contents import is_small
from faultlens.io.hdf5.tables import (
    PANDAS_PARTS,
    holds_pandas_times,
    number_fields,
)
from faultlens.io.pauses import Times, stored_timing
from faultlens.io.tables.names import plain
from faultlens.io.times import names_time, unit_in

RECORD_STARTS = "record_start_s"
_LABEL_NAME = re.compile(r"(?:class|record|event)?labels?|class(?:es)?|targets?|标签")
_INDEX_GROUP = re.compile(r"(^|/)_i_\w+/")  # PyTables' indexes look like signals


@dataclass
class Group:
    attributes: Attributes
    arrays: list[str] = field(default_factory=list)
    labels: dict[int, str] = field(default_factory=dict)  # by length
    times: dict[int, Times] = field(default_factory=dict)  # by length
    record_counts: list[int] = field(default_factory=list)


@dataclass
class Tree:
    groups: dict[PurePosixPath, Group] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # soft links, and where they lead
    objects: int = 0
    entered: set[h5py.h5g.GroupID] = field(default_factory=set)


def _times_of(path: str, times: h5py.Dataset) -> Times:
    if times.size < 2 or times.dtype.kind not in "iuf":
        return Times()

    def read(first: int, last: int) -> Floats:
        box = tuple(slice(first, last) if length > 1 else 0 for length in times.shape)
        return np.asarray(times[box], np.float64)

    timing = stored_timing(read, times.size)
    stated = own_attribute(times, "unit", "units")
    unit = unit_in(stated.text or "" if stated else PurePosixPath(path).name)
    if timing.ticks is None or (stated and unit is None):
        return Times()
    return Times(timing.ticks.rates(path, unit, usually_seconds=True), timing.pauses)


def _names_channels(name: str, texts: h5py.Dataset) -> bool:
    """Labels that never repeat name channels, not classes."""
    if name in ("channelnames", "channels"):
        return True
    return name == "labels" and len(set(np.ravel(texts[()]))) == texts.size


def _sort_into(group: Group, path: str, dataset: h5py.Dataset) -> None:
    last = PurePosixPath(path).name
    name = plain(last)
    is_an_index = "pandastype" in group.attributes and PANDAS_PARTS.fullmatch(last)
    if not dataset.size or is_an_index or holds_pandas_times(dataset):
        return
    is_text = h5py.check_string_dtype(dataset.dtype) is not None
    is_number = dataset.dtype.kind in "iuf"
    is_list = dataset.size == max(dataset.shape, default=1)
    is_long = max(dataset.shape, default=1) >= MIN_WINDOW_SAMPLES // 2
    if is_number and "layout" in dataset.attrs and 0 < dataset.ndim <= 3:
        group.arrays.append(path)
    elif text_of(dataset.attrs.get("MATLAB_class")) == "char":
        if dataset.size < 1000 and is_number:
            text = "".join(map(chr, np.ravel(dataset[()])))
            group.attributes.setdefault(name, Attribute(path, np.array([text])))
    elif last == RECORD_STARTS:
        group.record_counts.append(dataset.size)
    elif dataset.size == 1 and is_small(dataset) and (is_text or is_number):
        group.attributes.setdefault(name, Attribute(path, np.ravel(dataset[()])))
    elif is_list and is_text and is_small(dataset) and _names_channels(name, dataset):
        group.attributes.setdefault("channelnames", Attribute(path, np.ravel(dataset[()])))
    elif is_list and _LABEL_NAME.fullmatch(name):
        group.labels[dataset.size] = path
    elif is_list and names_time(last):
        own, other = _times_of(path, dataset), group.times.get(dataset.size, Times())
        pauses = other.pauses if other.rates else own.pauses
        group.times[dataset.size] = Times(other.rates + own.rates, pauses)
    elif is_long and (dataset.ndim <= 3 if is_number else _is_table(dataset)):
        group.arrays.append(path)


def _is_table(dataset: h5py.Dataset) -> bool:
    fields = number_fields(dataset.dtype)
    return dataset.ndim == 1 and bool(fields) and set(fields) not in ({"real", "imag"}, {"r", "i"})


def _links_in(top: h5py.Group, tree: Tree) -> list[tuple[bytes, int]]:
    """HDF5's own visit enters each group once and by hard links alone, so no cycle can trap it."""
    links: list[tuple[bytes, int]] = []

    def note(name: bytes, link: h5py.h5l.LinkInfo) -> bool | None:
        links.append((name, link.type))
        is_too_much = tree.objects + len(links) > MAX_ARCHIVE_OBJECTS
        return True if is_too_much or name.count(b"/") >= MAX_NESTING else None

    if top.id.links.visit(note, info=True):
        raise too_deep() if links[-1][0].count(b"/") >= MAX_NESTING else too_many_objects()
    tree.objects += len(links)
    return links


def _enter(top: h5py.Group, at: PurePosixPath, tree: Tree) -> None:
    if len(at.parts) >= MAX_NESTING:
        raise too_deep()
    tree.entered.add(top.id)
    tree.groups[at] = Group(attributes_of(top))
    seen = set()
    for name, kind in _links_in(top, tree):
        with suppress(*LIBRARY_ERRORS):  # the rest of the tree still opens
            node, path = top[name], at / name.decode()
            if kind == h5py.h5l.TYPE_SOFT:
                target = top.get(name, getlink=True).path
                tree.aliases[str(path)] = str(path.parent / target).lstrip("/")
            elif isinstance(node, h5py.Group) and kind == h5py.h5l.TYPE_HARD:
                tree.groups[path] = Group(attributes_of(node))
            elif isinstance(node, h5py.Group) and node.id not in tree.entered:
                _enter(node, path, tree)
            elif isinstance(node, h5py.Dataset) and not _INDEX_GROUP.search(str(path)):
                address = node.id.fileno, h5py.h5o.get_info(node.id).addr
                if address not in seen:
                    seen.add(address)
                    _sort_into(tree.groups[path.parent], str(path), node)


def walk(file: h5py.File) -> Tree:
    _enter(file["/"], PurePosixPath(), tree := Tree())
    return tree
