"""Forecasts from a rolling origin. A day's risk comes from a model of the days up to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from faultlens.chargers.dbm import DbmWithTrees
from faultlens.chargers.features import HISTORY_DAYS, Features
from faultlens.chargers.hazard import Hazard
from faultlens.chargers.indices import Indices
from faultlens.chargers.inputs import Inputs, Learnt, Outcomes
from faultlens.chargers.logistic import probability
from faultlens.chargers.panel import Panel, Rows
from faultlens.chargers.trees import CalibratedTrees
from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.fleet import Method
from faultlens.core.text import tr

# The gap between refits grows with the log: by this share of its length, up to these days.
_REFITS = {"hazard": (1 / 8, 28), "recent": (1, 365), "xgboost": (1 / 2, 182), "dbm": (1 / 2, 182)}
_SHORTEST_GAP_DAYS = 3
_MEMORY_DAYS = 5 * 365
_MOST_LOOKED_AT, _MOST_FAILING, _MOST_SOUND = 1_000_000, 20_000, 40_000
_HELD_OUT = 0.25  # the latest share of rows, for calibration
_FIRST_SAY, _SPELLS_TO_HALVE_IT = 0.5, 50  # the baseline's, in the default
_BLOCK_ROWS = 50_000


def periods(panel: Panel, method: Method) -> Iterator[tuple[int, int]]:
    """Each model's first and last day. They depend on neither end of the days asked for."""
    share, longest = _REFITS[method]
    origin = panel.first_day
    while origin <= panel.last_day:
        gap = int(np.clip((origin - panel.first_day) * share, _SHORTEST_GAP_DAYS, longest))
        yield origin, min(origin + gap - 1, panel.last_day)
        origin += gap


def _sample(panel: Panel, origin: int, horizon_days: int) -> tuple[Rows, Floats]:
    """Rows before the origin, with weights. A large fleet gives mostly those before a fault."""
    random, span = np.random.default_rng(origin), (origin - _MEMORY_DAYS, origin - 1)
    count = panel.count(*span)
    picks = None
    if count > _MOST_LOOKED_AT:
        picks = np.sort(random.integers(count, size=_MOST_LOOKED_AT))
    rows = panel.rows(*span, picks)
    ahead = np.minimum(horizon_days, origin - rows.day)
    failing = panel.faults.days_since(rows.charger, rows.day + ahead) < ahead
    chances = np.where(
        failing, _MOST_FAILING / max(failing.sum(), 1), _MOST_SOUND / max((~failing).sum(), 1)
    ).clip(max=1)
    kept = random.random(len(rows)) < chances
    return rows[kept], count / max(len(rows), 1) / chances[kept]


@dataclass(frozen=True)
class Forecaster:
    """One method, as it would have been fitted on the evening of `origin`."""

    features: Features
    method: Method
    origin: int
    horizon_days: int

    @cached_property
    def _examples(self) -> tuple[Rows, Floats]:
        return _sample(self.features.panel, self.origin, self.horizon_days)

    @cached_property
    def _settled(self) -> tuple[Rows, Outcomes]:
        """The examples whose whole horizon had passed."""
        rows, weights = self._examples
        kept = rows.day + self.horizon_days <= self.origin
        failed = self.features.panel.fails(rows[kept], self.horizon_days)
        return rows[kept], Outcomes(failed, weights[kept], self.horizon_days)

    def _parts(self, rows: Rows) -> tuple[Inputs, Inputs, Inputs]:
        features, kinds = self.features, self.features.panel.kinds_by(self.origin)
        factors = features.factors.inputs(rows)
        if self.method == "hazard":
            return features.rates(rows, kinds), features.state(rows), factors
        history = (
            features.history(rows, kinds) if self.method == "dbm" else Inputs.of([], len(rows))
        )
        return history, features.counts(rows, kinds), factors

    def inputs(self, rows: Rows) -> Inputs:
        first, second, factors = self._parts(rows)
        return first.beside(second).beside(factors)

    @cached_property
    def learnt(self) -> Learnt:
        settled, outcomes = self._settled
        rows, weights = self._examples
        first, second, factors = self._parts(rows if self.method == "hazard" else settled)
        inputs = first.beside(second).beside(factors)
        if self.method == "hazard":
            next_day = Outcomes(self.features.panel.fails(rows, 1), weights)
            widths = len(first.columns), len(second.columns)
            is_settled = rows.day + self.horizon_days <= self.origin
            return Hazard(inputs, widths, next_day, is_settled, outcomes)
        held_out = settled.day > (np.quantile(settled.day, 1 - _HELD_OUT) if len(settled) else 0)
        if self.method == "dbm":
            channels = len(first.columns) // HISTORY_DAYS
            return DbmWithTrees(inputs, outcomes, held_out, channels, HISTORY_DAYS)
        return CalibratedTrees(inputs, outcomes, held_out)

    @cached_property
    def indices(self) -> Indices:
        rows, outcomes = self._settled
        return Indices(self.features.factors.inputs(rows), outcomes)

    def _recent_risks(self, rows: Rows) -> Floats:
        share = np.minimum(self.features.recent_share(rows), 1 - 1e-12)
        return np.asarray(-np.expm1(self.horizon_days * np.log1p(-share)))

    @cached_property
    def _baselines_say(self) -> float:
        """Weights that were learnt from few faults can do worse than none."""
        outcomes = self._settled[1]
        spells = float(outcomes.weights @ outcomes.failed) / outcomes.overlap
        return _FIRST_SAY / (1 + spells / _SPELLS_TO_HALVE_IT)

    def risks(self, rows: Rows) -> Floats:
        if self.method == "recent":
            return self._recent_risks(rows)
        risks = probability(self.learnt.margins(self.inputs(rows)))
        if self.method == "hazard":
            risks += self._baselines_say * (self._recent_risks(rows) - risks)
        # Rounding drops the last bits, in which a matrix product depends on its number of rows.
        return risks.astype(np.float32).astype(float)


def rolling_risks(
    features: Features,
    method: Method,
    horizon_days: int,
    first_day: int,
    last_day: int,
    context: Context,
) -> tuple[Floats, Forecaster]:
    """For `panel.rows(first_day, last_day)`, in that order; and the last day's model."""
    panel = features.panel
    rows = panel.rows(first_day, last_day)
    risks = np.empty(len(rows))
    needed = [(a, b) for a, b in periods(panel, method) if b >= first_day and a <= last_day]
    for step, (origin, end) in enumerate(needed):
        forecaster = Forecaster(features, method, origin, horizon_days)
        own = np.flatnonzero((rows.day >= origin) & (rows.day <= end))
        for start in range(0, len(own), _BLOCK_ROWS):
            share = (step + start / len(own)) / len(needed)
            context.progress(share, tr("Forecasting from each day's past"))
            block = own[start : start + _BLOCK_ROWS]
            risks[block] = forecaster.risks(rows[block])
    return risks, forecaster
