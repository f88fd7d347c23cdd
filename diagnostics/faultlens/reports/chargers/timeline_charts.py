"""One charger's risk, events and weather, as strips that share their dates."""

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.fleet import WEATHER_KINDS
from faultlens.core.forecasts import Timeline
from faultlens.core.text import tr
from faultlens.reports.axes import date_axis, round_axis
from faultlens.reports.chargers.wording import factor_name
from faultlens.reports.figures import Axis, Chart, Series


def _known(line: Timeline, name: str, values: Floats) -> Series:
    known = np.isfinite(values)
    return Series(
        name, "line" if known.sum() > 1 else "dots", line.days[known] * 1.0, values[known], True
    )


def timeline_charts(line: Timeline, weather_kinds: tuple[str, ...]) -> list[Chart]:
    """The risk, the events, and each kind of weather that is known."""
    across = date_axis(line.days.astype("datetime64[D]"), most_ticks=5)
    top = next(t for t in (10, 20, 50, 100) if not (100 * line.risk > t).any())
    upright = Axis(tr("Risk"), 0, top, [(at, f"{at:g}%") for at in (0, top / 2, top)])
    charts = [Chart(tr("Risk"), across, upright, [_known(line, tr("Risk"), 100 * line.risk)])]
    titles = {
        "faults": tr("Fault"),
        "other_events": tr("Other event"),
        "reported": tr("Work order"),
        "repaired": tr("Repair"),
    }
    lanes = [
        Series(
            titles[key],
            "dots",
            line.days[own > 0] * 1.0,
            np.full((own > 0).sum(), -float(level)),
            plain=key != "faults",
        )
        for level, (key, own) in enumerate(line.counts.items())
    ]
    ticks = [(-float(level), lane.name) for level, lane in enumerate(lanes)]
    charts.append(Chart(tr("Events"), across, Axis("", 0.5 - len(lanes), 0.5, ticks), lanes))
    for kind in weather_kinds:
        series = _known(line, factor_name(kind), line.weather[:, WEATHER_KINDS.index(kind)])
        if len(series.y):
            low, high = float(series.y.min()), max(float(series.y.max()), float(series.y.min()) + 1)
            upright = round_axis(factor_name(kind), low, high, most_steps=4)
            charts.append(Chart(factor_name(kind), across, upright, [series]))
    return charts
