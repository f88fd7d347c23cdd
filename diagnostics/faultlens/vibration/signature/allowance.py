"""Whether a window that matches no cell closely is a known class at a new operating point."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.speeds import SAME_SPEED
from faultlens.vibration.signature.covariance import least_by_class

_SPEED_SCATTER = 0.002
_LONE_SPEED_SPACING = 0.02
_FURTHEST_IN_DRIFTS, _FURTHEST_AT_A_NEW_SPEED = 3.0, 3.0
_CAP_SLOPE = 10.0


class Case(IntEnum):
    """What training showed, which decides the evidence that there is to weigh."""

    SPEEDS = 0  # the classes at several speeds, and this window's speed
    SILENT = 1  # several operating points, but no speed that tells them apart
    ONE_CLASS = 2
    ONE_POINT = 3  # no drift at all
    ONE_OF_EACH = 4


# A row for each case, and a column for each term of `Allowance.terms`. They maximise a smoothed H
# on the public rigs. Each model keeps its own copy, so they can change without a new format.
WEIGHTS = np.array(
    [
        [10.3, 2.7, 4.4, 4.2, 3.7, -6.8, 2.9],
        [11.7, 2.8, -0.9, 2.9, 1.5, 0.0, 0.0],
        [0.0, 2.4, 4.0, 2.4, 0.0, -4.4, -2.5],
        [6.9, 4.4, 0.0, 0.0, 0.7, -4.5, 1.9],
        [0.0, 3.6, 0.0, 0.0, 0.0, -3.9, -1.1],
    ]
)


@dataclass(frozen=True)
class Allowance:
    """Log distances in the wide view, for each class, and each cell's speeds."""

    usual: Floats  # of its held-out windows
    usual_off_path: Floats
    drifts: Floats  # how much further its windows lie once their operating point is left out
    labels: Integers  # of the cells
    speeds: Floats  # cells x (slowest, fastest); 0 where none is stated
    weights: Floats

    def _speed_gap(self, rpm: Floats, label: Integers) -> tuple[Floats, bool]:
        """From 0 at one of the class's own speeds, to 1 at a whole step away. NaN if not known."""
        logs = np.log(np.where(self.speeds > 0, self.speeds, np.nan))
        away = np.maximum(logs[:, 0] - np.log(rpm)[:, None], np.log(rpm)[:, None] - logs[:, 1])
        nearest = least_by_class(np.nan_to_num(away, nan=np.inf), self.labels)
        own = np.maximum(nearest[np.arange(len(rpm)), label] - _SPEED_SCATTER, 0)
        middles = logs.mean(1)
        steps = np.diff(middles[np.lexsort((middles, self.labels))])[np.diff(self.labels) == 0]
        steps = steps[steps > SAME_SPEED]
        spacing = float(np.median(steps)) if len(steps) else _LONE_SPEED_SPACING
        return np.where(np.isinf(own), np.nan, np.minimum(own / spacing, 1)), len(steps) > 0

    def terms(
        self, nearest: Floats, off_path: Floats, tight_label: Integers, rpm: Floats
    ) -> tuple[Integers, Floats, Floats]:
        """Each window's case, the evidence on it, and how far it is past the furthest allowed."""
        rows, label = np.arange(len(nearest)), nearest.argmin(1)
        has_rivals, has_drift = nearest.shape[1] > 1, bool(self.drifts.any())
        gap, has_speeds = self._speed_gap(rpm, label)
        speed_tells = ~np.isnan(gap) if has_speeds else gap > 0
        gap = np.nan_to_num(gap)
        beyond_usual = nearest[rows, label] - self.usual[label]
        runner_up = np.partition(nearest, int(has_rivals))[:, int(has_rivals)]
        terms = (
            nearest[rows, label] - runner_up,
            beyond_usual,
            beyond_usual - self.drifts[label],
            off_path[rows, label] - self.usual_off_path[label],
            label != tight_label,
            np.sqrt(gap) if has_rivals else np.sqrt(np.where(speed_tells, gap, 0.25)),
            np.ones(len(rows)),
        )
        case = np.where(speed_tells, Case.SPEEDS, Case.SILENT)
        if not (has_rivals and has_drift):
            alone = Case.ONE_CLASS if has_drift else Case.ONE_OF_EACH
            case[:] = Case.ONE_POINT if has_rivals else alone
        furthest = _FURTHEST_IN_DRIFTS * self.drifts[label] + _FURTHEST_AT_A_NEW_SPEED * gap
        is_open = has_drift | (gap > 0)
        return case, np.stack(terms, 1), np.where(is_open, beyond_usual - furthest, np.inf)

    def excess(
        self, nearest: Floats, off_path: Floats, tight_label: Integers, rpm: Floats
    ) -> Floats:
        """Below 0 for a window that is allowed, and infinite where nothing could allow it."""
        case, terms, past_the_furthest = self.terms(nearest, off_path, tight_label, rpm)
        weighed = np.einsum("nt,nt->n", self.weights[case], terms)
        return np.asarray(np.maximum(weighed, _CAP_SLOPE * past_the_furthest))
