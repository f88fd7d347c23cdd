"""Rejection curves as a picture, a panel for each round."""

from collections.abc import Sequence
from pathlib import Path

from faultlens.core.rejection import Trial
from faultlens.core.text import tr
from faultlens.reports.drawing import write_picture
from faultlens.reports.figures import rejection_chart


def write_figure(trials: Sequence[Trial], path: Path) -> None:
    charts = []
    for number, trial in enumerate(trials, 1):
        parts = [
            tr("Round {number}", number=number) if len(trials) > 1 else tr("Test scan"),
            trial.scale.stated(trial.threshold),
            *([tr("simulated data")] if trial.simulated else []),
        ]
        charts.append(
            rejection_chart(" · ".join(parts), trial.groups, trial.threshold, trial.scale)
        )
    write_picture(charts, path)
