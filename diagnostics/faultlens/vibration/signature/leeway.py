"""Room for a class that was taught from a few examples, given to it alone and in the tight view.

With one threshold for all, a large class would decide for a small one. Room in the wide view
would take in faults that are nothing like it.
"""

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.vibration.signature.bank import Judgement
from faultlens.vibration.split import groups_of

_ODD_ONES = 3  # of a class's held-out windows, which may not set its limit
_MOST_LEFT_OUT = 0.2
_MOST_FOR_THE_ODD = 1.5


def fit_leeway(held: Judgement, labels: Integers, limit_steps: float, rate: float) -> Floats:
    """By class. A large one leaves out a third of the rate, so that versions differ little."""
    leeway, limit = [], max(limit_steps, 0.5) / 1.001
    for rows in groups_of(labels):
        left_out = min(_MOST_LEFT_OUT, max(rate / 3, _ODD_ONES / len(rows)))
        usual, nearly_all = (
            np.quantile(held.tight_steps[rows], [1 - left_out, 1 - min(left_out, rate)]) / limit
        )
        leeway.append(max(1, usual, min(nearly_all, _MOST_FOR_THE_ODD)))
    return np.array(leeway, np.float32)


def eased(judged: Judgement, leeway: Floats | None) -> Judgement:
    if leeway is None:
        return judged
    tight = np.minimum(judged.tight_steps, judged.tight_steps / leeway[judged.tight_label])
    is_eased = tight < judged.steps
    label = np.where(is_eased, judged.tight_label, judged.label)
    return judged._replace(label=label, steps=np.minimum(tight, judged.steps))
