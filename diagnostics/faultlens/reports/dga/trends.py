"""Each gas over time, against its limits."""

from collections.abc import Sequence

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.gases import FAULT_GASES
from faultlens.core.text import tr
from faultlens.dga.assessment import Assessment
from faultlens.reports.axes import date_axis, on_date_axis
from faultlens.reports.figures import Axis, Chart, Marker, Series

_MOST_POINTS, _MOST_DOTS = 600, 80


def _thinned(values: Floats) -> Integers:
    """The highest of each stretch, so that no peak is lost."""
    stretches = np.array_split(np.arange(len(values)), min(len(values), _MOST_POINTS))
    return np.array([own[values[own].argmax()] for own in stretches])


def trend_charts(found: Assessment, rows: Integers) -> Sequence[Chart]:
    """Of one transformer's rows in order, with the limits that held for the last."""
    rows = rows[~np.isnat(found.samples.times[rows])]
    if not len(rows):
        return []
    times, charts = found.samples.times[rows], []
    days, across = on_date_axis(times), date_axis(times)
    degassed = np.array(found.samples.owner(int(rows[0])).degassed_at, times.dtype)
    markers = [Marker(at, tr("degassed"), 2) for at in on_date_axis(degassed).tolist()]
    ends = np.array([across.low, across.high], np.float64)
    for number, gas in enumerate(FAULT_GASES):
        levels = found.samples.gases[rows, number]
        if not (measured := np.flatnonzero(~np.isnan(levels))).size:
            continue
        shown = measured[_thinned(levels[measured])]
        limits = {
            tr("Limit to act"): found.status.action.limits[rows[-1], number],
            tr("Limit to watch"): found.status.watch.limits[rows[-1], number],
        }
        series = [Series(name, "dashed", ends, np.full(2, own)) for name, own in limits.items()]
        series.append(Series("", "line", days[shown], levels[shown], plain=True))
        if len(shown) <= _MOST_DOTS:
            series.append(Series("", "dots", days[shown], levels[shown], plain=True))
        top = 1.05 * float(max(levels[shown].max(), *limits.values())) or 1
        charts.append(Chart(gas, across, Axis("µL/L", 0, top), series, markers=markers))
    return charts
