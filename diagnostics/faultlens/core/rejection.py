"""Scores on labelled test data, and the rejection curves that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.examples import class_key
from faultlens.core.omega import novelty_of


def rejected_share(sorted_novelty: Floats, thresholds: Floats | float) -> Floats:
    """The share that is called unknown at each threshold."""
    accepted = np.searchsorted(sorted_novelty, np.float32(thresholds), side="right")
    return np.asarray(1 - accepted / len(sorted_novelty))


@dataclass(frozen=True)
class Group:
    """All the known classes together, or one class that the model was never taught."""

    unknown_class: str | None
    sorted_novelty: Floats


def axis_end(groups: Sequence[Group], threshold: float) -> float:
    """Curves are drawn against novelty, which stretches the crowded end of Ω.

    The axis runs on until nearly all known windows are accepted.
    """
    known = [float(np.quantile(g.sorted_novelty, 0.98)) for g in groups if g.unknown_class is None]
    return max(novelty_of(1 - 1e-9), 1.25 * max([threshold, *known]))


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

    @cached_property
    def _expected(self) -> Integers:
        """For each window, the prediction that would be right, or -1 if none would."""
        known = {class_key(name): index for index, name in enumerate(self.known_classes)}
        return np.array([known.get(class_key(name), -1) for name in self.class_names])[self.labels]

    @cached_property
    def groups(self) -> list[Group]:
        known = self._expected >= 0
        groups = [Group(None, np.sort(self.novelty[known]))] if known.any() else []
        return groups + [
            Group(self.class_names[label], np.sort(self.novelty[self.labels == label]))
            for label in np.unique(self.labels[~known])
        ]

    def _result(self, name: str, members: Flags, threshold: float) -> ClassResult:
        expected, rejected = self._expected[members], self.novelty[members] > threshold
        known = bool(expected[0] >= 0)
        right = float(np.mean(~rejected & (self.predicted[members] == expected))) if known else None
        return ClassResult(name, known, len(rejected), float(rejected.mean()), right)

    def known_result(self, threshold: float) -> ClassResult | None:
        known = self._expected >= 0
        return self._result("", known, threshold) if known.any() else None

    def class_results(self, threshold: float) -> list[ClassResult]:
        return [
            self._result(self.class_names[label], self.labels == label, threshold)
            for label in np.unique(self.labels)
        ]
