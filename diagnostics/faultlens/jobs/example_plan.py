"""Which windows a set of labels stands for. No samples are read here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.examples import Origins
from faultlens.core.labels import Labelled, class_key
from faultlens.core.limits import MAX_CLASSES
from faultlens.core.manifest import Expectation
from faultlens.core.recording import Recording, Source
from faultlens.core.text import tr
from faultlens.core.verdicts import ALL_CHANNELS
from faultlens.core.windows import Grid
from faultlens.io.archives import open_recording
from faultlens.jobs.example_stretches import Stretch, disentangled
from faultlens.jobs.expectations import factor_to_suit
from faultlens.jobs.notices import note_oddities


@dataclass(frozen=True)
class Plan:
    origins: Origins  # in the order in which they are quickest to read
    sources: tuple[Source, ...]
    class_names: tuple[str, ...]
    condition_names: tuple[str, ...]
    simulated: bool
    source_rpm: Floats


class _Numbering:
    """Numbers names in order of appearance, and keeps the first spelling of each."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self.names: list[str] = []

    def __call__(self, name: str) -> int:
        number = self._numbers.setdefault(class_key(name), len(self.names))
        if number == len(self.names):
            self.names.append(" ".join(name.split()))
        return number


def _widened(recording: Recording, span: range, size: int) -> range:
    """A span shorter than a window, such as one impact, stands for the window around it."""
    record = recording.info.record_samples
    if size > record or Grid.over(recording, span, size):
        return span
    middle = (span.start + span.stop) // 2
    first = middle // record * record
    start = min(max(first, middle - size // 2), first + record - size)
    return range(start, start + size)


def _classes_in(
    recording: Recording, entry: Labelled, grid: Grid
) -> Iterator[tuple[str, Integers | None]]:
    if entry.label is not None:
        yield entry.label, None
        return
    names, codes = recording.record_labels()
    codes = codes[grid.starts(np.arange(len(grid))) // recording.info.record_samples]
    for code in dict.fromkeys(codes.tolist()):
        if names[code]:  # a record with an empty label is not labelled
            yield names[code], np.flatnonzero(codes == code)


def _rows(stretch: Stretch, picks: Integers, expects: Expectation) -> Integers:
    """Columns of `Origins` for these of the stretch's windows, counted channel by channel."""
    channels, positions = np.divmod(picks, max(1, stretch.moments))
    starts = stretch.grid.starts(positions if stretch.only is None else stretch.only[positions])
    channels += stretch.channels.start if expects.per_channel else ALL_CHANNELS
    records = starts // stretch.info.record_samples if stretch.info.is_stack else -1
    columns = stretch.source, stretch.file, channels, starts, records, stretch.label
    return np.stack(np.broadcast_arrays(*columns, stretch.condition))


def _thinned(counts: list[int], most: int) -> list[Integers]:
    """At most `most` picks over stretches of these sizes, all with an equal chance."""
    bounds = np.cumsum([0, *counts])
    total = int(bounds[-1])
    picks = np.sort(np.random.default_rng(0).choice(total, min(most, total), replace=False))
    parts = np.split(picks, np.searchsorted(picks, bounds[1:-1]))
    return [part - first for part, first in zip(parts, bounds, strict=False)]


def plan_examples(
    labelled: Sequence[Labelled],
    expects: Expectation,
    context: Context,
    *,
    most_per_class: int,
    most_in_all: int,
) -> Plan:
    by_source = defaultdict(list)
    for entry in labelled:
        by_source[entry.source].append(entry)
    classes, conditions = _Numbering(), _Numbering()
    # Numbered by name, so that what is held out owes nothing to the order of the rows.
    files = {path: n for n, path in enumerate(sorted({s.file.resolve() for s in by_source}))}
    stretches, speeds, simulated, size = [], [], False, expects.window_samples
    for number, (source, entries) in enumerate(by_source.items()):
        context.progress(number / len(by_source), tr("Opening {file}", file=source.file.name))
        with open_recording(source) as recording:
            factor_to_suit(expects, recording)
            note_oddities(recording, context)
            info = recording.info
            simulated |= info.simulated
            speeds.append(info.running_rpm)
            if info.record_samples < size:
                context.notice(tr("{file}: is shorter than one window.", file=source.file))
            file = files[source.file.resolve()]
            for entry in entries:
                span = _widened(recording, recording.span(entry.start_s, entry.stop_s), size)
                grid = Grid.over(recording, span, size)
                for name, only in _classes_in(recording, entry, grid):
                    label, condition = classes(name), conditions(entry.condition)
                    place = recording.channels, span, grid, only
                    stretches.append(Stretch(number, file, info, label, condition, *place))
                    if len(classes.names) > MAX_CLASSES:
                        raise InputError(
                            tr(
                                "{file}: the labels name more than {limit} classes.",
                                file=source.file,
                                limit=MAX_CLASSES,
                            )
                        )
    if not stretches:
        raise InputError(tr("{file}: has no labelled window.", file=labelled[0].source.file))

    sources = tuple(by_source)
    stretches = list(disentangled(stretches, sources, classes.names, expects))
    most = min(most_per_class, most_in_all // len(classes.names))
    parts = []
    for label_number, name in enumerate(classes.names):
        own = [stretch for stretch in stretches if stretch.label == label_number]
        counts = [s.moments * (len(s.channels) if expects.per_channel else 1) for s in own]
        if sum(counts) > most:
            context.notice(
                tr(
                    "“{name}” has {count:,} windows, of which a random {most:,} are used.",
                    name=name,
                    count=sum(counts),
                    most=most,
                )
            )
        for stretch, picks in zip(own, _thinned(counts, most), strict=True):
            parts.append(_rows(stretch, picks, expects))
    origins = Origins(*np.unique(np.concatenate(parts, axis=1), axis=1))
    names = tuple(classes.names), tuple(conditions.names)
    return Plan(origins, sources, *names, simulated, np.array(speeds))
