"""The tables that an evaluation writes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.omega import novelty_of, omega_of
from faultlens.core.rejection import Trial, rejected_share
from faultlens.reports.table_file import write_table

_WHAT = "round", "class", "kind"
RESULT_COLUMNS = *_WHAT, "windows", "rejected", "named_rightly", "omega", "novelty", "simulated"
CURVE_COLUMNS = *_WHAT, "omega", "novelty", "rejected", "simulated"
_ALL_KNOWN = "(all known)"


def _kind(known: bool) -> str:
    return "known" if known else "unknown"


def _omega(trial: Trial, novelty: float) -> float | None:
    return None if trial.method == "ensemble" else omega_of(novelty)


def _thresholds(trial: Trial) -> Floats:
    highest = float(trial.novelty.max())
    if trial.method == "ensemble":
        return trial.scale.at_place(np.linspace(0, float(trial.scale.place(highest)), 200))
    even_in_omega = [novelty_of(step / 100) for step in range(100)]
    return np.concatenate([even_in_omega, np.linspace(2, max(2, highest), 100)])


def result_rows(trials: Sequence[Trial]) -> Iterator[tuple[object, ...]]:
    for number, trial in enumerate(trials, 1):
        pooled = trial.known_result(trial.threshold)
        for result in ([pooled] if pooled else []) + trial.class_results(trial.threshold):
            yield (
                number,
                result.name or _ALL_KNOWN,
                _kind(result.known),
                result.windows,
                round(result.rejected, 4),
                None if result.named_rightly is None else round(result.named_rightly, 4),
                _omega(trial, trial.threshold),
                round(trial.threshold, 6),
                int(trial.simulated),
            )


def curve_rows(trials: Sequence[Trial]) -> Iterator[tuple[object, ...]]:
    for number, trial in enumerate(trials, 1):
        thresholds = np.union1d(_thresholds(trial), [trial.threshold])
        for group in trial.groups:
            shares = rejected_share(group.sorted_novelty, thresholds)
            for threshold, share in zip(thresholds.tolist(), shares.tolist(), strict=True):
                yield (
                    number,
                    group.unknown_class or _ALL_KNOWN,
                    _kind(group.unknown_class is None),
                    (omega := _omega(trial, threshold)) and round(omega, 12),
                    round(threshold, 6),
                    round(share, 4),
                    int(trial.simulated),
                )


def write_results(trials: Sequence[Trial], path: Path) -> None:
    write_table(path, RESULT_COLUMNS, result_rows(trials))


def write_curves(trials: Sequence[Trial], path: Path) -> None:
    write_table(path, CURVE_COLUMNS, curve_rows(trials))
