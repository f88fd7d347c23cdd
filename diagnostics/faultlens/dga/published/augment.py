"""Grow each class of a training set to the size of its largest, in µL/L."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.gas_study import TrainingSet
from faultlens.core.gases import Cases
from faultlens.dga.published.gan import generate
from faultlens.dga.published.presets import Preset

_NEIGHBOURS = 5
_FLOOR = 0.5


@dataclass(frozen=True)
class MinMax:
    """Puts each column of `learnt_from` between 0 and 1."""

    learnt_from: Floats
    in_logs: bool

    def _warped(self, gases: Floats) -> Floats:
        return np.log1p(gases / _FLOOR) if self.in_logs else gases

    def scaled(self, gases: Floats) -> Floats:
        own = self._warped(self.learnt_from)
        spans = np.ptp(own, axis=0)
        return np.asarray((self._warped(gases) - own.min(0)) / np.where(spans > 0, spans, 1))

    def restored(self, scaled: Floats) -> Floats:
        own = self._warped(self.learnt_from)
        warped = own.min(0) + scaled * np.ptp(own, axis=0)
        return np.asarray(_FLOOR * np.expm1(warped) if self.in_logs else warped)


@dataclass(frozen=True)
class _Shortfall:
    label: int
    rows: Floats  # scaled
    count: int


def _shortfalls(cases: Cases, preset: Preset) -> list[_Shortfall]:
    scaled = MinMax(cases.gases, preset.in_logs).scaled(cases.gases)
    counts = np.bincount(cases.labels).tolist()
    return [
        _Shortfall(label, scaled[cases.labels == label], max(counts) - count)
        for label, count in enumerate(counts)
        if 0 < count < max(counts)
    ]


def _grown(cases: Cases, made: dict[int, Floats], preset: Preset) -> TrainingSet:
    scale = MinMax(cases.gases, preset.in_logs)
    gases = np.concatenate([cases.gases, *map(scale.restored, made.values())])
    labels = np.concatenate([cases.labels, *(np.full(len(made[label]), label) for label in made)])
    return TrainingSet(gases, labels, np.arange(len(labels)) >= len(cases))


def by_wgan_gp(
    splits: Sequence[Cases], preset: Preset, seed: int, context: Context
) -> list[TrainingSet]:
    """Every scarce class of every split has a generator of its own. They train side by side."""
    wanted = [_shortfalls(cases, preset) for cases in splits]
    every = [each for own in wanted for each in own]
    most = max((each.count for each in every), default=0)
    made = iter(
        generate([each.rows for each in every], most, preset, seed, context) if most else ()
    )
    return [
        _grown(cases, {each.label: next(made)[: each.count] for each in own}, preset)
        for cases, own in zip(splits, wanted, strict=True)
    ]


def by_smote(cases: Cases, preset: Preset, seed: int) -> TrainingSet:
    """Each new row lies between a case and one of its nearest in the same class."""
    chance, made = np.random.default_rng(seed), {}
    for each in _shortfalls(cases, preset):
        starts = each.rows[chance.integers(len(each.rows), size=each.count)]
        ranks = range(2, 1 + min(1 + _NEIGHBOURS, len(each.rows)))  # the first is itself
        nearest = np.asarray(KDTree(each.rows).query(starts, list(ranks))[1])
        ends = each.rows[chance.permuted(nearest, axis=1)[:, 0]]
        made[each.label] = starts + chance.random((each.count, 1)) * (ends - starts)
    return _grown(cases, made, preset)
