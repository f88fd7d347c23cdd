"""An asset's trend against the site's clock."""

from datetime import datetime, tzinfo

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.text import tr
from faultlens.reports.analysis.common import axis_around, unit_words
from faultlens.reports.figures import PERCENT_TICKS, Axis, Chart, Series

_STEPS_S = (1, 2, 5, 10, 30, 60, 120, 300, 900, 1800, 3600, 10_800, 21_600, 43_200, 86_400)
_MARGIN, _LEAST_SPAN_S = 0.03, 2.0


def _tick_form(step_s: float, span_s: float) -> str:
    if step_s < 60:
        return "%H:%M:%S"
    if step_s >= 86_400:
        return "%Y-%m-%d"
    return "%m-%d %H:%M" if span_s > 43_200 else "%H:%M"


def clock_axis(first: float, last: float, zone: tzinfo, most_ticks: int = 7) -> Axis:
    """In seconds since `first`, since a plot's own numbers are too coarse for those of UTC."""
    margin = _MARGIN * (last - first) or _LEAST_SPAN_S / 2
    low, high, start = -margin, last - first + margin, datetime.fromtimestamp(first, zone)
    days = np.ceil((high - low) / 86_400 / most_ticks)
    step = next((s for s in _STEPS_S if (high - low) / s <= most_ticks), 86_400 * days)
    offset = shift.total_seconds() if (shift := start.utcoffset()) else 0
    places = np.arange(low + -(first + low + offset) % min(step, 86_400), high, step)
    form = _tick_form(step, high - low)
    ticks = [
        (float(at), datetime.fromtimestamp(round(first + at), zone).strftime(form)) for at in places
    ]
    name = tr("From {date} ({zone})", date=f"{start:%Y-%m-%d}", zone=zone)
    return Axis(name, low, high, ticks or [(0.0, start.strftime(form))])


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
