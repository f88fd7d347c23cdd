"""Labels as users give them: the names of classes, and the spans that are marked with them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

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
