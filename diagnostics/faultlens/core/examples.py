"""Labelled windows in memory, with where each came from."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.file_names import short_names
from faultlens.core.labels import class_key
from faultlens.core.recording import Source


def fingerprints(windows: Floats) -> Integers:
    """Enough to notice a window that a model has seen before, and nothing of what it held."""
    halves = (np.array_split(window.ravel(), 2) for window in windows)
    return np.array([zlib.crc32(a.data) << 32 | zlib.crc32(b.data) for a, b in halves], np.uint64)


@dataclass(frozen=True)
class Origins:
    """Where each window came from. All but `starts` index lists that are kept elsewhere."""

    sources: Integers
    files: Integers
    channels: Integers
    starts: Integers
    records: Integers  # a continuous signal has none: -1
    labels: Integers
    conditions: Integers

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Integers | Flags) -> "Origins":
        return Origins(*(column[rows] for column in vars(self).values()))


def _merged_names(
    first: tuple[str, ...], second: tuple[str, ...]
) -> tuple[tuple[str, ...], Integers]:
    """All of them, and the place there of each of the second."""
    known = set(map(class_key, first))
    names = (*first, *(name for name in second if class_key(name) not in known))
    places = {class_key(name): place for place, name in enumerate(names)}
    return names, np.array([places[class_key(name)] for name in second])


@dataclass(frozen=True)
class Examples:
    windows: Floats  # windows x channels x samples
    origins: Origins
    class_names: tuple[str, ...]
    condition_names: tuple[str, ...]
    simulated: bool
    sources: tuple[Source, ...]
    source_rpm: Floats  # NaN where none is stated
    source_names: tuple[str, ...] = ()  # where they are not to be made from the sources' paths
    first_marks: Integers | None = None  # fingerprints from before the windows were rounded

    @property
    def marks(self) -> Integers:
        return fingerprints(self.windows) if self.first_marks is None else self.first_marks

    def file_names(self) -> tuple[str, ...]:
        return self.source_names or tuple(
            short_names(source.file.resolve() for source in self.sources)
        )

    def joined(self, more: "Examples") -> "Examples":
        """Classes and conditions of the same name become one."""
        own, theirs = self.origins, more.origins
        class_names, labels = _merged_names(self.class_names, more.class_names)
        condition_names, conditions = _merged_names(self.condition_names, more.condition_names)
        theirs = replace(
            theirs,
            sources=theirs.sources + len(self.sources),
            files=theirs.files + own.files.max(initial=0) + 1,
            labels=labels[theirs.labels],
            conditions=conditions[theirs.conditions],
        )
        columns = zip(vars(own).values(), vars(theirs).values(), strict=True)
        return Examples(
            np.concatenate([self.windows, more.windows]),
            Origins(*map(np.concatenate, columns)),
            class_names,
            condition_names,
            self.simulated or more.simulated,
            self.sources + more.sources,
            np.concatenate([self.source_rpm, more.source_rpm]),
            self.file_names() + more.file_names(),
            np.concatenate([self.marks, more.marks]),
        )

    @property
    def rpm(self) -> Floats:
        return self.source_rpm[self.origins.sources]

    def __getitem__(self, rows: Integers | Flags) -> "Examples":
        marks = None if self.first_marks is None else self.first_marks[rows]
        return replace(
            self, windows=self.windows[rows], origins=self.origins[rows], first_marks=marks
        )

    def counts(self) -> Integers:
        return np.bincount(self.origins.labels, minlength=len(self.class_names))

    def without_empty_classes(self) -> "Examples":
        present = np.flatnonzero(self.counts())
        if len(present) == len(self.class_names):
            return self
        return self.of_classes(tuple(self.class_names[label] for label in present))

    def of_classes(self, names: tuple[str, ...]) -> "Examples":
        """These classes alone, numbered afresh in this order."""
        numbers = np.array([names.index(n) if n in names else -1 for n in self.class_names])
        kept = self[numbers[self.origins.labels] >= 0]
        origins = replace(kept.origins, labels=numbers[kept.origins.labels])
        return replace(kept, origins=origins, class_names=names)
