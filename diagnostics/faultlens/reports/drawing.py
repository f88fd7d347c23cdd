"""Charts as PNG and SVG. It needs no display."""

import io
import re
import warnings
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from faultlens.core.output import replacing
from faultlens.reports.figures import Chart, Series

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

_INCHES = 9, 4
_INK, _RULE = "#1d2430", "#d9dde3"
_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#b58900", "#56b4e9", "#7a5195")
# Colours run out before classes do.
_MARKS = {"dots": "os^vD", "crosses": "x+12"}
_DASHES = {"line": ["-", ":", "-."], "dashed": ["--", ":", "-."]}
_LEGEND_ROWS = 18


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text)  # XML has no way to hold these


def _draw_series(axes: "Axes", series: Series, number: int) -> "Artist":
    lap, place = divmod(number, len(_COLOURS))
    colour = _INK if series.plain else _COLOURS[place]
    if marks := _MARKS.get(series.style):
        return axes.scatter(series.x, series.y, 14, colour, marker=marks[lap % len(marks)])
    if series.style == "bars":
        return axes.stairs(series.y, series.x, fill=True, alpha=0.45, color=colour)
    dashes = _DASHES[series.style]
    return axes.plot(series.x, series.y, dashes[lap % len(dashes)], color=colour, lw=1.4)[0]


def _draw_chart(axes: "Axes", chart: Chart) -> None:
    axes.set_title(printable(chart.title), loc="left", weight="bold")
    numbers = count()
    drawn = [_draw_series(axes, s, 0 if s.plain else next(numbers)) for s in chart.series]
    for own, axis in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        own.set_label_text(printable(axis.name))
        own.set_ticks([at for at, _ in axis.ticks], [label for _, label in axis.ticks])
    margin = 0.02 * (chart.y.high - chart.y.low)
    axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low - margin, chart.y.high + margin))
    axes.grid(color=_RULE)
    axes.set_axisbelow(True)
    if chart.threshold is not None:
        axes.axvline(chart.threshold, color=_INK, lw=1)
    names, columns = [printable(s.name) for s in chart.series], 1 + len(drawn) // _LEGEND_ROWS
    axes.legend(drawn, names, loc="upper left", bbox_to_anchor=(1, 1), ncols=columns, frameon=False)


def picture(charts: Sequence[Chart], kind: str) -> bytes:
    """One beneath the other, as "png" or "svg"."""
    from matplotlib import rc_context  # slow to import
    from matplotlib.figure import Figure

    drawn = io.BytesIO()
    style = rc_context({"svg.fonttype": "none", "text.parse_math": False, "font.size": 9})
    with style, warnings.catch_warnings(action="ignore", category=UserWarning):
        figure = Figure((_INCHES[0], _INCHES[1] * len(charts)), dpi=130)
        figure.subplots_adjust(hspace=0.35)
        for number, chart in enumerate(charts, 1):
            _draw_chart(figure.add_subplot(len(charts), 1, number), chart)
        figure.savefig(drawn, format=kind, bbox_inches="tight")
    return drawn.getvalue()


def write_picture(charts: Sequence[Chart], path: Path) -> None:
    drawn = picture(charts, "png" if path.suffix.casefold() == ".png" else "svg")
    with replacing(path) as draft:
        draft.write_bytes(drawn)
