"""Labelled data: as users give it, and as windows in memory."""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.file_names import short_names
from faultlens.core.recording import Source
from faultlens.core.text import tr

_NORMAL_WORDS = "normal", "healthy", "good", "ok", "baseline", "nominal"


@dataclass(frozen=True)
class Labelled:
    """A signal, or a span of it, and its class."""

    source: Source
    label: str | None  # None for a stack that labels its own records
    condition: str = ""
    start_s: float | None = None
    stop_s: float | None = None

    @property
    def place(self) -> tuple[object, ...]:
        return self.source.address, self.source.channel, self.start_s, self.stop_s


def class_key(name: str) -> str:
    """Names that differ only in letter case, width or spacing are one: of a class, or anything."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def means_normal(name: str) -> bool:
    """By its first word. Such a class is drawn quietly, and raises no alarm."""
    first_word = re.split(r"[\W\d_]", class_key(name))[0]
    return first_word.startswith("正常") or first_word in {*_NORMAL_WORDS, class_key(tr("Normal"))}


def marks_of(source: Source, marks: Iterable[Labelled]) -> list[Labelled]:
    """The marks on any channel of this signal."""
    return [mark for mark in marks if mark.source.address == source.address]


def marks_on(source: Source, marks: Iterable[Labelled]) -> list[Labelled]:
    """The marks on the channels that `source` chooses."""
    return [
        mark
        for mark in marks_of(source, marks)
        if source.channel is None or mark.source.channel in (None, source.channel)
    ]


def restated(mark: Labelled, sample_rate_hz: float, told: Source) -> Labelled:
    """The same samples, once the signal's rate, unit or speed has been corrected."""
    stretch = (mark.source.sample_rate_hz or sample_rate_hz) / sample_rate_hz
    start, stop = (seconds and seconds * stretch for seconds in (mark.start_s, mark.stop_s))
    source = replace(
        mark.source,
        sample_rate_hz=sample_rate_hz,
        unit=told.unit,
        rpm=told.rpm,
        sensitivity_mv=told.sensitivity_mv,
    )
    return replace(mark, source=source, start_s=start, stop_s=stop)


def around_other_marks(
    chosen: Labelled, length_s: float, marks: Iterable[Labelled]
) -> tuple[Labelled, ...]:
    """What is left of `chosen` once the spans marked as faults are taken out."""
    taken = sorted(
        (mark.start_s or 0.0, mark.stop_s or length_s)
        for mark in marks_on(chosen.source, marks)
        if not means_normal(mark.label or "")
    )
    at, end, pieces = chosen.start_s or 0.0, chosen.stop_s or length_s, []
    for start, stop in [*taken, (end, end)]:
        if at < min(start, end):
            pieces.append(replace(chosen, start_s=at, stop_s=min(start, end)))
        at = max(at, stop)
    return tuple(pieces)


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
