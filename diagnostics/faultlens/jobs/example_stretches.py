"""Labelled stretches of a signal, and which of two holds where they overlap."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from faultlens.core.arrays import Integers
from faultlens.core.errors import InputError, naming
from faultlens.core.manifest import Expectation
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.text import tr
from faultlens.core.windows import Grid


@dataclass(frozen=True)
class Stretch:
    """Windows of one class in one signal."""

    source: int
    file: int
    info: SignalInfo
    label: int
    condition: int
    channels: range
    span: range
    grid: Grid
    only: Integers | None = None  # positions on the grid, where not all belong to the class

    @property
    def moments(self) -> int:
        return len(self.grid if self.only is None else self.only)


def _overlaps(stretches: list[Stretch]) -> Iterator[tuple[int, int]]:
    """Pairs that share samples, the longer first."""
    open_ones: dict[tuple[int, str], list[int]] = defaultdict(list)
    for index in sorted(range(len(stretches)), key=lambda i: stretches[i].span.start):
        this = stretches[index]
        if this.only is not None:
            continue
        others = open_ones[this.file, this.info.path]
        others[:] = [i for i in others if stretches[i].span.stop > this.span.start]
        for other in others:
            that = stretches[other]
            if this.channels.start in that.channels or that.channels.start in this.channels:
                is_longer = (len(this.span), len(this.channels)) > (
                    len(that.span),
                    len(that.channels),
                )
                yield (index, other) if is_longer else (other, index)
        others.append(index)


def _without(stretch: Stretch, others: list[Stretch], expects: Expectation) -> Iterator[Stretch]:
    """The stretch, less every window that touches one of `others`."""
    starts = stretch.grid.starts(np.arange(len(stretch.grid)))
    apart = expects.per_channel and any(other.channels != stretch.channels for other in others)
    for channels in [range(c, c + 1) for c in stretch.channels] if apart else [stretch.channels]:
        kept = np.ones(len(starts), bool)
        for other in others:
            if not apart or channels.start in other.channels:
                reach = other.span.start - expects.window_samples + 1, other.span.stop
                kept[slice(*np.searchsorted(starts, reach))] = False
        yield replace(stretch, channels=channels, only=np.flatnonzero(kept))


def disentangled(
    stretches: list[Stretch], sources: Sequence[Source], names: Sequence[str], expects: Expectation
) -> Iterator[Stretch]:
    """Where spans overlap and differ, the shorter holds: an impact in a normal recording."""
    exceptions = defaultdict(list)
    for index, other in _overlaps(stretches):
        longer, shorter = stretches[index], stretches[other]
        same_data = (longer.span, longer.channels) == (shorter.span, shorter.channels)
        if same_data and longer.label != shorter.label:
            with naming(sources[longer.source].file):
                raise InputError(
                    tr(
                        "the same data is labelled both “{first}” and “{second}”.",
                        first=names[longer.label],
                        second=names[shorter.label],
                    )
                )
        if len({(each.label, each.condition, each.info.rpm) for each in (longer, shorter)}) > 1:
            exceptions[index].append(shorter)
    for index, stretch in enumerate(stretches):
        yield from (
            _without(stretch, exceptions[index], expects) if index in exceptions else [stretch]
        )
