"""The figures of a report card, from scores on labelled windows."""

import numpy as np

from faultlens.core.arrays import Flags, Floats, evenly_picked
from faultlens.core.card import ConfusionRow, Disagreement, Outcome, Roc, Spread
from faultlens.core.rejection import Trial, rejected_share

_MOST_POINTS = 400
_CONFIDENCE_BINS = 10


def _thinned(ascending: Floats) -> Floats:
    return evenly_picked(ascending, _MOST_POINTS)


def roc(name: str, known: Floats, unknown: Floats) -> Roc:
    """From sorted novelties. The area counts a tie as half."""
    below = sum(np.searchsorted(known, unknown, side).mean() for side in ("left", "right")) / 2
    cuts = np.append(np.union1d(_thinned(known), _thinned(unknown))[::-1], -np.inf)
    x, y = (tuple(rejected_share(own, cuts).round(4).tolist()) for own in (known, unknown))
    return Roc(name=name, false_unknown=x, caught=y, area=float(below) / len(known))


def rocs(trial: Trial) -> tuple[Roc, ...]:
    """One for each unknown class, if there are known windows to set it against."""
    known, *others = trial.groups
    if known.unknown_class is not None:
        return ()
    return tuple(roc(g.unknown_class or "", known.sorted_novelty, g.sorted_novelty) for g in others)


def spreads(trial: Trial) -> tuple[Spread, ...]:
    return tuple(
        Spread(unknown_class=g.unknown_class, novelty=tuple(_thinned(g.sorted_novelty).tolist()))
        for g in trial.groups
    )


def confusion(trial: Trial) -> tuple[ConfusionRow, ...]:
    """The known classes in the model's order, and then the unknown ones."""
    classes = len(trial.known_classes)
    answers = np.where(trial.novelty > trial.threshold, classes, trial.predicted)
    rows = []
    for label in np.unique(trial.labels):
        members = trial.labels == label
        expected = int(trial.expected[members][0])
        counts = tuple(np.bincount(answers[members], minlength=classes + 1).tolist())
        row = ConfusionRow(name=trial.class_names[label], known=expected >= 0, counts=counts)
        rows.append((expected % (classes + 1), row))
    return tuple(row for _, row in sorted(rows, key=lambda pair: pair[0]))


def confidence_gap(confidence: Floats, is_right: Flags) -> float:
    """The expected calibration error."""
    bins = (confidence * _CONFIDENCE_BINS).astype(int).clip(0, _CONFIDENCE_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - is_right)).sum() / len(bins))


def calibration_error(trial: Trial) -> float | None:
    """The gap between confidence and the share named rightly, on accepted known windows."""
    counted = (trial.expected >= 0) & (trial.novelty <= trial.threshold)
    if len(trial.known_classes) < 2 or not counted.any():
        return None
    return confidence_gap(trial.confidence[counted], (trial.predicted == trial.expected)[counted])


def disagreement(trial: Trial) -> Disagreement | None:
    if (votes := trial.votes) is None:
        return None
    first, second = np.triu_indices(votes.shape[1], 1)

    def among(rows: Flags) -> float | None:
        return float(np.mean((votes[:, first] != votes[:, second])[rows])) if rows.any() else None

    return Disagreement(known=among(trial.expected >= 0), unknown=among(trial.expected < 0))


def outcome(left_out: str, trial: Trial) -> Outcome | None:
    """None if no window of a known class was tested."""
    if (known := trial.known_result(trial.threshold)) is None:
        return None
    unknown = np.sort(trial.novelty[trial.expected < 0])
    return Outcome(
        left_out=left_out,
        known_windows=known.windows,
        named_rightly=known.named_rightly or 0,
        false_unknown=known.rejected,
        unknown_windows=len(unknown),
        caught=float(rejected_share(unknown, trial.threshold)) if len(unknown) else None,
        roc=roc(left_out, trial.groups[0].sorted_novelty, unknown) if len(unknown) else None,
        disagreement=disagreement(trial),
    )
