"""An asset's trend against the site's clock."""

from datetime import datetime, tzinfo

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.text import tr
from faultlens.reports.analysis.common import axis_around, unit_words
from faultlens.reports.figures import PERCENT_TICKS, Axis, Chart, Series

_STEPS_S = (10, 30, 60, 300, 900, 1800, 3600, 10_800, 21_600, 43_200, 86_400)
_TICKS = 7


def clock_axis(first: float, last: float, zone: tzinfo) -> Axis:
    """In seconds since `first`, since a plot's own numbers are too coarse for those of UTC."""
    span = max(last - first, 10)
    step = next(
        (s for s in _STEPS_S if span / s <= _TICKS), 86_400 * np.ceil(span / 86_400 / _TICKS)
    )
    start = datetime.fromtimestamp(first, zone)
    offset = shift.total_seconds() if (shift := start.utcoffset()) else 0
    places = np.arange(-(first + offset) % min(step, 86_400), span + 1e-6, step)
    form = (
        "%H:%M:%S"
        if step < 60
        else "%Y-%m-%d"
        if step >= 86_400
        else "%m-%d %H:%M"
        if span > 43_200
        else "%H:%M"
    )
    ticks = [
        (float(at), datetime.fromtimestamp(round(first + at), zone).strftime(form)) for at in places
    ]
    return Axis(tr("From {date} ({zone})", date=f"{start:%Y-%m-%d}", zone=zone), 0, span, ticks)


def trend_chart(outline: Floats, of_unknown: bool, unit: str | None, zone: tzinfo) -> Chart | None:
    """From rows of time, highest RMS and unknown share."""
    times, values = outline[:, 0], 100 * outline[:, 2] if of_unknown else outline[:, 1]
    if not np.isfinite(values).any():
        return None
    upright = (
        Axis(tr("Unknown"), 0, 100, PERCENT_TICKS[::2])
        if of_unknown
        else axis_around(tr("RMS ({unit})", unit=unit_words(unit)), values, from_zero=True)
    )
    title = tr("Windows called unknown") if of_unknown else tr("Level of the loudest sensor")
    series = Series("", "points", times - times[0], values, plain=True)
    return Chart(title, clock_axis(times[0], times[-1], zone), upright, [series])
