"""What the model is shown of a sample, and what the rules make of it. Part of the file format."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Flags, Floats
from faultlens.core.gases import CLASSES
from faultlens.dga import duval, ratios

NORMAL = CLASSES.index("NF")
_PURE_GAS = 1e6
_FLOOR = 0.5  # laboratories write anything from 0 to this for "not detected"
_TRACE = 0.01  # so that every ratio exists
_TYPICAL = np.array([100, 120, 65, 50, 2])
# The strictest of IEEE C57.104's Table 1, and lower still for the gases of heat and arcs.
_PLAINLY_LOW = np.array([40, 20, 15, 5, 0.3])
_PLAINLY_HIGH = np.array([200, 200, 250, 175, 7])  # the most lenient of its Table 2
_MEANINGS = {
    "PD": ("PD",),
    "S": ("PD", "T12"),
    "D1": ("D1",),
    "D2": ("D2",),
    "D1/D2": ("D1", "D2"),
    "DT": ("D1", "D2", "T12", "T3"),
    "T1": ("T12",),
    "T2": ("T12",),
    "T3": ("T3",),
}
_TRIANGLE_GASES = [1, 3, 4]


def log_levels(gases: Floats) -> Floats:
    return np.log(np.minimum(gases, _PURE_GAS) + _FLOOR)


def from_log_levels(logs: Floats) -> Floats:
    return np.asarray((np.exp(logs) - _FLOOR).clip(0))


def _shares(amounts: Floats) -> Floats:
    return np.asarray(amounts / amounts.sum(1, keepdims=True))


def _vote(zones: np.ndarray) -> Floats:
    vote = np.zeros((len(zones), len(CLASSES)))
    for zone, meant in _MEANINGS.items():
        vote[zones == zone] = np.isin(CLASSES, meant) / len(meant)
    return vote


@dataclass(frozen=True)
class Evidence:
    measures: Floats  # levels, ratios and shares
    features: Floats  # those, and the rules' zones
    dlt_vote: Floats  # samples x CLASSES
    rule_scores: Floats  # samples x CLASSES, added to log-probabilities
    is_low: Flags
    is_high: Flags


def evidence_of(gases: Floats) -> Evidence:
    traces = np.minimum(gases, _PURE_GAS) + _TRACE
    triangle = _vote(duval.TRIANGLES[1].zones(traces))
    pentagon = _vote(duval.pentagon_zones(duval.pentagon_points(traces), 1))
    iec, dlt = _vote(ratios.iec_60599(traces)), _vote(ratios.dlt_722(traces))

    logs = log_levels(gases)
    amounts, (above, below) = np.exp(logs), np.triu_indices(logs.shape[1], 1)
    excess = np.log((traces / _TYPICAL).max(1) + 0.05)
    measures = np.column_stack(
        [
            logs,
            logs[:, above] - logs[:, below],
            _shares(amounts),
            _shares(amounts[:, 1:]),
            _shares(amounts[:, _TRIANGLE_GASES]),
            np.log(amounts.sum(1)),
            np.log(amounts[:, 1:].sum(1)),
            excess,
            duval.pentagon_points(amounts),
        ]
    )
    zones = (np.delete(vote, NORMAL, 1) for vote in (triangle, pentagon, iec, dlt))
    features = np.hstack([measures, *zones], dtype=np.float32)

    # The triangle is a poor guide near background levels, and a good one far above, where cases
    # are scarce. Its say grows from nothing at 30 µL/L of its gases to 2 at 30,000.
    say = np.interp(np.log10(traces[:, _TRIANGLE_GASES].sum(1)), (1.5, 4.5), (0, 2))
    scores = say[:, None] * triangle + 0.2 * pentagon + 0.1 * iec + 0.3 * dlt
    scores[:, NORMAL] = 0.5 - 0.3 * excess
    is_low, is_high = np.all(gases <= _PLAINLY_LOW, 1), np.any(gases > _PLAINLY_HIGH, 1)
    return Evidence(measures, features, dlt, scores, is_low, is_high)
