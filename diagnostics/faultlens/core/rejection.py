"""Scores on labelled test data, and the rejection curves that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.labels import class_key
from faultlens.core.scales import Scale, scale_of

_CURVE_POINTS, _HISTOGRAM_BARS = 300, 40
_COLUMNS = "labels", "predicted", "novelty", "confidence", "votes"


def rejected_share(sorted_novelty: Floats, thresholds: Floats | float) -> Floats:
    """The share that is called unknown at each threshold."""
    accepted = np.searchsorted(sorted_novelty, np.float32(thresholds), side="right")
    return np.asarray(1 - accepted / len(sorted_novelty))


@dataclass(frozen=True)
class Group:
    """All the known classes together, or one class that the model was never taught."""

    unknown_class: str | None
    sorted_novelty: Floats


def axis_end(groups: Sequence[Group], threshold: float, scale: Scale) -> float:
    """A novelty by which nearly all known windows are accepted, or all, if it is bounded."""
    shown = [g for g in groups if g.unknown_class is None or scale.knee]
    highest = [float(np.quantile(group.sorted_novelty, 0.98)) for group in shown]
    return max(scale.least_axis_end, 1.25 * max([threshold, *highest]))


def rejection_curve(group: Group, end: float, scale: Scale) -> tuple[Floats, Floats]:
    """Places along the axis, and the percentage called unknown at each."""
    places = np.linspace(0, float(scale.place(end)), _CURVE_POINTS)
    return places, 100 * rejected_share(group.sorted_novelty, scale.at_place(places))


def histogram(group: Group, end: float, scale: Scale) -> tuple[Floats, Floats]:
    """Edges along the axis, and the percentage between each two. The last bar holds all beyond."""
    edges = np.linspace(0, float(scale.place(end)), _HISTOGRAM_BARS + 1)
    counts = np.histogram(scale.place(group.sorted_novelty).clip(0, edges[-1]), edges)[0]
    return edges, 100 * counts / len(group.sorted_novelty)


@dataclass(frozen=True)
class ClassResult:
    name: str
    known: bool
    windows: int
    rejected: float
    named_rightly: float | None  # accepted, and given its own name


@dataclass(frozen=True)
class Trial:
    """One model's scores on labelled windows."""

    known_classes: tuple[str, ...]
    class_names: tuple[str, ...]
    threshold: float
    simulated: bool
    labels: Integers  # into `class_names`
    predicted: Integers  # into `known_classes`
    novelty: Floats
    method: str
    confidence: Floats
    votes: Integers | None = None  # windows x members, for an ensemble

    def __getitem__(self, rows: Flags) -> "Trial":
        columns = {k: v[rows] for k in _COLUMNS if (v := getattr(self, k)) is not None}
        return replace(self, **columns)

    @classmethod
    def joined(cls, parts: Sequence["Trial"]) -> "Trial":
        """The names are those of the last part. A column that any part lacks is dropped."""
        columns = {name: [getattr(part, name) for part in parts] for name in _COLUMNS}
        joined: dict[str, Any] = {
            name: None if any(each is None for each in own) else np.concatenate(own)
            for name, own in columns.items()
        }
        return replace(parts[-1], **joined)

    @property
    def scale(self) -> Scale:
        return scale_of(self.method)

    @cached_property
    def expected(self) -> Integers:
        """For each window, the prediction that would be right, or -1 if none would."""
        known = {class_key(name): index for index, name in enumerate(self.known_classes)}
        return np.array([known.get(class_key(name), -1) for name in self.class_names])[self.labels]

    @cached_property
    def groups(self) -> list[Group]:
        known = self.expected >= 0
        groups = [Group(None, np.sort(self.novelty[known]))] if known.any() else []
        return groups + [
            Group(self.class_names[label], np.sort(self.novelty[self.labels == label]))
            for label in np.unique(self.labels[~known])
        ]

    def _result(self, name: str, members: Flags, threshold: float) -> ClassResult:
        expected, rejected = self.expected[members], self.novelty[members] > threshold
        known = bool(expected[0] >= 0)
        right = float(np.mean(~rejected & (self.predicted[members] == expected))) if known else None
        return ClassResult(name, known, len(rejected), float(rejected.mean()), right)

    def known_result(self, threshold: float) -> ClassResult | None:
        known = self.expected >= 0
        return self._result("", known, threshold) if known.any() else None

    def class_results(self, threshold: float) -> list[ClassResult]:
        return [
            self._result(self.class_names[label], self.labels == label, threshold)
            for label in np.unique(self.labels)
        ]
