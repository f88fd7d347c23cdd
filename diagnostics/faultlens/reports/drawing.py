"""Charts as PNG and SVG. It needs no display."""

import io
import logging
import re
import warnings
from collections.abc import Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from faultlens.core.output import replacing
from faultlens.reports.figures import Chart, Diagram, Image, Series
from faultlens.signal.extremes import pooled
from faultlens_resources import CHINESE_FONT

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

PICTURE_SUFFIXES = (".png", ".svg")
_INCHES = 9, 4
INK, MUTED, RULE = "#1d2430", "#566273", "#d9dde3"
_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#b58900", "#56b4e9", "#7a5195")
# Colours run out before classes do.
_MARKS = {"dots": "os^vD", "crosses": "x+12"}
_DASHES = {"line": ["-", ":", "-."], "dashed": ["--", ":", "-."]}
_LEGEND_ROWS = 18
_IMAGE_CELLS = 700, 390  # fewer than the pixels that they are drawn on


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text)  # XML has no way to hold these


def _draw_series(axes: "Axes", series: Series, number: int) -> "Artist":
    lap, place = divmod(number, len(_COLOURS))
    colour = INK if series.plain else _COLOURS[place]
    if marks := _MARKS.get(series.style):
        return axes.scatter(series.x, series.y, 14, colour, marker=marks[lap % len(marks)])
    if series.style == "bars":
        return axes.stairs(series.y, series.x, fill=True, alpha=0.45, color=colour)
    if series.style in ("trace", "points"):
        mark = "." if series.style == "points" else ""
        return axes.plot(series.x, series.y, marker=mark, color=colour, lw=0.6)[0]
    dashes = _DASHES[series.style]
    return axes.plot(series.x, series.y, dashes[lap % len(dashes)], color=colour, lw=1.4)[0]


def _draw_image(axes: "Axes", chart: Chart, image: Image) -> None:
    extent, scale = (chart.x.low, chart.x.high, chart.y.low, chart.y.high), image.scale
    values = pooled(image.values, *_IMAGE_CELLS).T
    drawn = axes.imshow(
        values,
        "viridis",
        aspect="auto",
        interpolation="none",
        vmin=scale.low,
        vmax=scale.high,
        origin="lower",
        extent=extent,
    )
    assert axes.figure
    axes.figure.colorbar(drawn, ax=axes, label=printable(scale.name))


def _draw_chart(axes: "Axes", chart: Chart) -> None:
    axes.set_title(printable(chart.title), loc="left", weight="bold")
    numbers = count()
    drawn = [_draw_series(axes, s, 0 if s.plain else next(numbers)) for s in chart.series]
    for own, axis in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        own.set_label_text(printable(axis.name))
        if axis.ticks is not None:
            own.set_ticks([at for at, _ in axis.ticks], [printable(name) for _, name in axis.ticks])
    margin = 0 if chart.y.log or chart.image else 0.02 * (chart.y.high - chart.y.low)
    if chart.y.log:
        axes.set_yscale("log")
    room = 0.015 * (chart.x.high - chart.x.low) * any(s.style == "dots" for s in chart.series)
    axes.set(
        xlim=(chart.x.low - room, chart.x.high + room),
        ylim=(chart.y.low - margin, chart.y.high + margin),
    )
    if chart.image:
        _draw_image(axes, chart, chart.image)
    else:
        axes.grid(color=RULE)
        axes.set_axisbelow(True)
    for marker in (each for each in chart.markers if chart.x.low <= each.x <= chart.x.high):
        colour = _COLOURS[marker.group % len(_COLOURS)]
        axes.axvline(marker.x, color=colour, lw=0.7, ls="--", zorder=1)
        upright = axes.get_xaxis_transform()
        axes.text(
            marker.x, 0.99, marker.name, transform=upright, color=colour, va="top", rotation=90
        )
    if chart.threshold is not None:
        axes.axvline(chart.threshold, color=INK, lw=1)
    if named := [
        (art, printable(s.name)) for art, s in zip(drawn, chart.series, strict=True) if s.name
    ]:
        artists, names = zip(*named, strict=True)
        columns = 1 + len(named) // _LEGEND_ROWS
        axes.legend(
            artists, names, loc="upper left", bbox_to_anchor=(1, 1), ncols=columns, frameon=False
        )


def _draw_diagram(axes: "Axes", diagram: Diagram) -> None:
    axes.set_title(printable(diagram.title), weight="bold")
    axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")
    axes.set_axis_off()
    for zone in diagram.zones:
        fill = "#f9dcc4" if zone.name == diagram.lit_zone else "#f6f8fa"
        axes.fill(*zone.corners.T, facecolor=fill, edgecolor=MUTED, lw=0.6)
        axes.text(*zone.name_at, zone.name, ha="center", va="center", color=INK, size=7)
    for x, y, text in diagram.labels:
        axes.text(x, y, text, ha="center", va="center", color=MUTED, size=6.5)
    axes.plot(*diagram.trail.T, color=_COLOURS[1], lw=0.8, marker="o", ms=2.5)
    if diagram.has_latest:
        axes.plot(*diagram.trail[-1], color=INK, marker="o", ms=6, mec="white")
    axes.text(0.5, -0.03, printable(diagram.caption), ha="center", va="top", color=INK, size=7.5)


@cache
def _chinese_family() -> str:
    from matplotlib import font_manager

    logging.getLogger(font_manager.__name__).setLevel(logging.ERROR)  # it has no bold, and says so
    font_manager.fontManager.addfont(CHINESE_FONT)
    return font_manager.FontProperties(fname=CHINESE_FONT).get_name()


def picture(
    charts: Sequence[Chart | Diagram],
    kind: str,
    inches: tuple[float, float] = _INCHES,
    dpi: int = 130,
    across: int = 1,
) -> bytes:
    """In rows of `across`, each of these `inches`, as "png" or "svg"."""
    from matplotlib import rc_context  # slow to import
    from matplotlib.figure import Figure

    drawn = io.BytesIO()
    fonts = ["DejaVu Sans", _chinese_family()] if kind == "png" else ["sans-serif"]
    style = rc_context(
        {"font.family": fonts, "svg.fonttype": "none", "text.parse_math": False, "font.size": 9}
    )
    with style, warnings.catch_warnings(action="ignore", category=UserWarning):
        rows = -(-len(charts) // across)
        figure = Figure((inches[0], inches[1] * rows), dpi=dpi)
        figure.subplots_adjust(hspace=0.35, wspace=0.08)
        for number, chart in enumerate(charts, 1):
            axes = figure.add_subplot(rows, across, number)
            if isinstance(chart, Diagram):
                _draw_diagram(axes, chart)
            else:
                _draw_chart(axes, chart)
        figure.savefig(drawn, format=kind, bbox_inches="tight")
    return drawn.getvalue()


def write_picture(charts: Sequence[Chart], path: Path) -> None:
    drawn = picture(charts, "png" if path.suffix.casefold() == ".png" else "svg")
    with replacing(path) as draft:
        draft.write_bytes(drawn)
