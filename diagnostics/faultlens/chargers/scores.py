"""How good some risks turned out to be, with intervals from resampling whole chargers."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.fleet import Method
from faultlens.core.forecasts import MOST_VISITS, Curve, Interval, Score

_DRAWS, _MOST_LEVELS, _MOST_POINTS = 500, 2000, 200
_CALIBRATION_EDGES = 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8
_FEWEST_IN_A_BIN = 10


@dataclass(frozen=True)
class Truth:
    """What happened after each row."""

    charger: Integers
    failed: Flags
    is_quiet: Flags
    day: Integers
    fault_days: Floats  # in the week after the row's day, or 0 if that week is not over


def _levels(risks: Floats, failed: Flags, most: int | None = None) -> tuple[Integers, int]:
    """Ranks from the top. Sound rows between two failing ones share a rank, which loses nothing."""
    cuts = np.unique(risks[failed])
    if most and len(cuts) > most:
        cuts = cuts[np.linspace(0, len(cuts) - 1, most).astype(int)]
    below = np.searchsorted(cuts, risks, "left") + np.searchsorted(cuts, risks, "right")
    return 2 * len(cuts) - below, 2 * len(cuts) + 1


def _areas(failing: Floats, sound: Floats) -> Floats:
    """Average precision and AUC, from counts by rank on the last axis. A tie counts as half."""
    caught, false = failing.cumsum(-1), sound.cumsum(-1)
    positives, negatives = caught[..., -1], false[..., -1]
    positives = np.where((positives > 0) & (negatives > 0), positives, np.nan)
    precision = (failing * caught / np.maximum(caught + false, 1)).sum(-1) / positives
    beaten = (sound * (caught - failing / 2)).sum(-1)
    return np.array([precision, beaten / (positives * negatives)])


def _counts(risks: Floats, failed: Flags) -> tuple[Floats, Floats]:
    levels, count = _levels(risks, failed)
    return np.bincount(levels, failed, count) * 1.0, np.bincount(levels, ~failed, count) * 1.0


def _measured(risks: Floats, failed: Flags, charger: Integers, draws: Floats) -> Floats:
    """The two areas by draws, the first of which is the fleet as it is."""
    levels, count = _levels(risks, failed, _MOST_LEVELS)
    failing, sound = (
        draws
        @ csr_array((np.ones(own.sum()), (charger[own], levels[own])), (draws.shape[1], count))
        for own in (failed, ~failed)
    )
    return np.column_stack([_areas(*_counts(risks, failed)), _areas(failing, sound)])


def _interval(values: Floats) -> Interval | None:
    if np.isnan(values[0]):
        return None
    return Interval(float(values[0]), *np.nanquantile(values, (0.025, 0.975)).tolist())


def _curve(x: Floats, y: Floats) -> Curve:
    kept = np.unique(np.linspace(0, len(x) - 1, min(len(x), _MOST_POINTS)).astype(int))
    return tuple(x[kept].round(4).tolist()), tuple(y[kept].round(4).tolist())


def caught_by_visits(risks: Floats, truth: Truth) -> tuple[float, ...]:
    """Had the riskiest been visited, the share of the next week's fault days that were theirs.

    Each day in turn starts the week, so that no weekday's luck decides.
    """
    if not (total := truth.fault_days.sum()):
        return ()
    order = np.lexsort((-risks, truth.day))
    ranks = np.arange(len(order)) - np.searchsorted(truth.day[order], truth.day[order])
    shares = np.bincount(ranks, truth.fault_days[order]).cumsum()[:MOST_VISITS] / total
    return (0.0, *shares.round(4).tolist())


def caught_by_chance(truth: Truth) -> tuple[float, ...]:
    """The same, for visits drawn by lot among the chargers in service on each day."""
    if not (total := truth.fault_days.sum()):
        return ()
    day = truth.day - truth.day.min()
    in_service, faults = np.bincount(day), np.bincount(day, truth.fault_days)
    visits = np.arange(min(in_service.max(), MOST_VISITS) + 1)
    shares = np.minimum(visits[:, None] / np.maximum(in_service, 1), 1) @ faults / total
    return tuple(shares.round(4).tolist())


def scores(risks_by_method: Mapping[Method, Floats], truth: Truth) -> tuple[Score, ...]:
    names, charger = np.unique(truth.charger, return_inverse=True)
    count, failed, quiet = len(names), truth.failed, truth.is_quiet
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _DRAWS) * 1.0
    areas = {
        method: _measured(risks, failed, charger, draws)
        for method, risks in risks_by_method.items()
    }
    found = []
    for method, risks in risks_by_method.items():
        failing, sound = _counts(risks, failed)
        caught, false = failing.cumsum(), sound.cumsum()
        recall, steps = caught / max(caught[-1], 1), failing > 0
        bins = np.searchsorted(_CALIBRATION_EDGES, risks)
        rows, said, seen = (np.bincount(bins, weights) for weights in (None, risks, failed))
        shown = rows >= _FEWEST_IN_A_BIN
        has_gain = method != "recent" and "recent" in areas
        found.append(
            Score(
                method,
                _interval(areas[method][0]),
                _interval(areas[method][1]),
                _interval(_measured(risks[quiet], failed[quiet], charger[quiet], draws)[1]),
                _interval(areas[method][0] - areas["recent"][0]) if has_gain else None,
                float(np.mean((risks >= 0.5) == failed)),
                float(np.abs(said - seen).sum() / len(risks)),
                _curve(np.append(0, false / max(false[-1], 1)), np.append(0, recall)),
                _curve(recall[steps], caught[steps] / (caught + false)[steps]),
                _curve(said[shown] / rows[shown], seen[shown] / rows[shown]),
                caught_by_visits(risks, truth),
            )
        )
    return tuple(found)
