"""Room for a class that was taught from a few examples, which is given to that class alone.

One threshold for all would let a large class decide for a small one. Raising it for all would
let faults pass for normal.
"""

from dataclasses import dataclass, replace

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.vibration.calibration import ROUNDING_MARGIN
from faultlens.vibration.scores import Detector, Fitted, Scores
from faultlens.vibration.split import groups_of

ARRAY = "class_leeway"
_MOST_LEFT_OUT = 0.05  # of a class's held-out windows
_ODD_ONES = 3  # that may not set its limit


@dataclass(frozen=True)
class WithLeeway:
    detector: Detector
    leeway: Floats  # by class: what its windows' novelty is divided by

    def eased(self, scores: Scores) -> Scores:
        return replace(scores, novelty=scores.novelty / self.leeway[scores.label])

    def score(self, windows: Floats, rpm: Floats, context: Context) -> Scores:
        return self.eased(self.detector.score(windows, rpm, context))

    def embed(self, windows: Floats, rpm: Floats, context: Context) -> Floats:
        return self.detector.embed(windows, rpm, context)

    def arrays(self) -> dict[str, np.ndarray]:
        return self.detector.arrays() | {ARRAY: self.leeway}


def with_leeway(fitted: Fitted, labels: Integers, rate: float) -> Fitted:
    """`labels` are those of all the examples. A third of the rate keeps versions from differing."""
    novelty, limits = fitted.scores.novelty, []
    for rows in groups_of(labels[fitted.held_out]):
        left_out = min(_MOST_LEFT_OUT, max(rate / 3, _ODD_ONES / len(rows)))
        limits.append(np.quantile(novelty[rows], 1 - left_out) + ROUNDING_MARGIN)
    eased = WithLeeway(
        fitted.detector, np.maximum(np.array(limits, np.float32) / np.float32(fitted.threshold), 1)
    )
    return replace(fitted, detector=eased, scores=eased.eased(fitted.scores))
