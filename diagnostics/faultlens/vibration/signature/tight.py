"""The tight view: a window must suit its cell as a whole, and in each aspect alone."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.signal.traits import View
from faultlens.vibration.signature.covariance import group_means
from faultlens.vibration.signature.familiar import Familiar
from faultlens.vibration.split import groups_of

# A change in a few traits would be lost among all the others.
_ASPECTS = (
    (View.BANDS, View.ORDERS),
    (View.BANDS, View.BANDS),
    (View.IMPULSES, View.TONES),
    (View.RHYTHMS, View.RHYTHMS),
)
_WINDOWS_TO_HALF_TRUST, _LEAST_VARIANCE = 20, 1e-3
_FEW_WINDOWS = 5
_EDGE_QUANTILE = 0.95
_SHORTEST_STEP = 0.01


@dataclass(frozen=True)
class BandLimits:
    """A new tone raises one band alone, which a distance over all of them would hardly feel."""

    means: Floats  # cells x bands
    spreads: Floats

    @classmethod
    def fit(cls, bands: Floats, cells: Integers, windows: Integers) -> "BandLimits":
        means = group_means(bands, cells, len(windows))
        own = group_means(np.square(bands - means[cells]), cells, len(windows))
        trust = (windows / (windows + _WINDOWS_TO_HALF_TRUST))[:, None]
        return cls(means, np.sqrt(trust * own + (1 - trust) * np.median(own, 0) + _LEAST_VARIANCE))

    def strangeness(self, rows: Floats, cells: Integers) -> Floats:
        above = (rows[:, : self.means.shape[1]] - self.means[cells]) / self.spreads[cells]
        return np.asarray(np.log(np.maximum(above.max(1), 0.5)))


@dataclass(frozen=True)
class Tight:
    aspects: tuple[Familiar, ...]  # the whole first
    columns: Integers  # aspects x (start, stop)
    limits: BandLimits

    @classmethod
    def fit(cls, rows: Floats, cells: Integers, windows: Integers, views: Integers) -> "Tight":
        columns = np.searchsorted(views, [(first, last + 1) for first, last in _ASPECTS])
        aspects = (Familiar.fit(rows[:, a:b], cells, windows, views[a:b]) for a, b in columns)
        return cls(
            tuple(aspects), columns, BandLimits.fit(rows[:, views == View.BANDS], cells, windows)
        )

    def unlikelihood(self, rows: Floats) -> Floats:
        return self.aspects[0].unlikelihood(rows)

    def strangeness(self, rows: Floats, cells: Integers) -> Floats:
        """Rows x aspects, of which the highest band is the last."""
        parts = zip(self.aspects, self.columns, strict=True)
        found = [aspect.strangeness(rows[:, a:b], cells) for aspect, (a, b) in parts]
        return np.stack([*found, self.limits.strangeness(rows, cells)], 1)


def _scale(values: Floats) -> Floats:
    typical, edge = np.quantile(values, [0.5, _EDGE_QUANTILE], axis=0)
    return np.array([typical, np.maximum(edge - typical, _SHORTEST_STEP)])


def _in_steps(values: Floats, scale: Floats) -> Floats:
    return np.asarray((values - scale[0]) / scale[1])


@dataclass(frozen=True)
class Ruler:
    """Turns strangeness into steps: 0 for a typical held-out window, and 1 at their edge."""

    usual: Floats  # cells x aspects
    leeway: Floats  # a cell of few windows has not shown all that it can do
    of_aspects: Floats
    of_the_strangest: Floats

    @classmethod
    def fit(
        cls, in_own: Floats, own: Integers, in_likeliest: Floats, likeliest: Integers
    ) -> "Ruler":
        """From the strangeness of held-out windows in their own cells, and in the likeliest."""
        usual = np.array([np.median(in_own[rows], axis=0) for rows in groups_of(own)])
        leeway = np.sqrt(1 + _FEW_WINDOWS / np.bincount(own))[:, None]
        beyond = (in_likeliest - usual[likeliest]) / leeway[likeliest]
        return cls(usual, leeway, _scale(beyond), _scale(_in_steps(beyond, _scale(beyond)).max(1)))

    def steps(self, strangeness: Floats, cells: Integers) -> Floats:
        by_aspect = _in_steps(
            (strangeness - self.usual[cells]) / self.leeway[cells], self.of_aspects
        )
        return _in_steps(by_aspect.max(1), self.of_the_strangest)
