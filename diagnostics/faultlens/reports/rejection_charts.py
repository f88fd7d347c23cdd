"""Rejection curves and histograms of novelty."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from faultlens.core.rejection import Group, Trial, axis_end, histogram, rejection_curve
from faultlens.core.scales import Scale
from faultlens.core.text import tr
from faultlens.reports.drawing import write_picture
from faultlens.reports.figures import PERCENT_TICKS, Axis, Chart, Series


def novelty_axis(scale: Scale, end: float, every: int = 1) -> Axis:
    ticks = [(float(scale.place(novelty)), label) for novelty, label in scale.ticks(end)]
    return Axis(scale.axis_name, 0, float(scale.place(end)), ticks[::every])


def rejection_chart(
    title: str, groups: Sequence[Group], threshold: float, scale: Scale, known_name: str = ""
) -> Chart:
    end = axis_end(groups, threshold, scale)
    series = [
        Series(group.unknown_class, "dashed", *rejection_curve(group, end, scale))
        if group.unknown_class
        else Series(
            known_name or tr("Known classes"), "line", *rejection_curve(group, end, scale), True
        )
        for group in groups
    ]
    upright = Axis(tr("Called unknown"), 0, 100, PERCENT_TICKS)
    return Chart(title, novelty_axis(scale, end), upright, series, float(scale.place(threshold)))


def histogram_chart(groups: Sequence[Group], threshold: float, scale: Scale) -> Chart:
    """The known classes beside the unknown ones, each of which has an equal say."""
    end, series = axis_end(groups, threshold, scale), []
    for is_known, name in ((True, tr("Known classes")), (False, tr("Unknown classes"))):
        own = [histogram(g, end, scale) for g in groups if (g.unknown_class is None) == is_known]
        if own:
            series.append(
                Series(name, "bars", own[0][0], np.mean([y for _, y in own], 0), is_known)
            )
    top = next(t for t in (10, 20, 50, 100) if all(s.y.max() <= t + 1e-6 for s in series))
    upright = Axis(tr("Windows"), 0, top, [(at, f"{at:g}%") for at in (0, top / 2, top)])
    across = novelty_axis(scale, end, every=2)  # it is drawn small
    return Chart(tr("Histogram"), across, upright, series, float(scale.place(threshold)))


def write_figure(trials: Sequence[Trial], path: Path) -> None:
    """A panel for each round."""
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
