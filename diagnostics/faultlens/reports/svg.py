"""Charts as SVG. It needs no display."""

import re
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.reports.figures import Axis, Chart, Series

PANEL_WIDTH, PANEL_HEIGHT = 600, 330
_LEFT, _TOP, _WIDTH, _HEIGHT = 60, 40, 370, 230
_INK, _RULE = "#1d2430", "#d9dde3"
_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#b58900", "#56b4e9", "#7a5195")
_MOST_IN_THE_LEGEND = 20


def add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    child = SubElement(parent, tag, {k.replace("_", "-"): str(v) for k, v in attributes.items()})
    child.text = text and re.sub(r"[\x00-\x1f]", " ", text)  # XML has no way to hold these
    return child


def _share(values: Floats | float, axis: Axis) -> Floats:
    return np.asarray((values - axis.low) / (axis.high - axis.low or 1))


def _draw_axes(panel: Element, chart: Chart) -> None:
    add(panel, "rect", width=_WIDTH, height=_HEIGHT, fill="none", stroke=_RULE)
    for value, label in chart.y.ticks:
        y = _HEIGHT * (1 - _share(value, chart.y))
        add(panel, "path", d=f"M0 {y}H{_WIDTH}", stroke=_RULE)
        add(panel, "text", label, x=-6, y=y + 4, text_anchor="end")
    for value, label in chart.x.ticks:
        x = _WIDTH * _share(value, chart.x)
        add(panel, "path", d=f"M{x} 0V{_HEIGHT}", stroke=_RULE)
        add(panel, "text", label, x=x, y=_HEIGHT + 16, text_anchor="middle")
    add(panel, "text", chart.x.name, x=_WIDTH / 2, y=_HEIGHT + 36, text_anchor="middle")
    upright = f"translate(-46 {_HEIGHT / 2}) rotate(-90)"
    add(panel, "text", chart.y.name, transform=upright, text_anchor="middle")


def _draw_series(group: Element, series: Series, x: Floats, y: Floats, key_y: float) -> None:
    if series.style in ("dots", "crosses"):
        mark = "m-.1 0h.2" if series.style == "dots" else "m-3-3l6 6m0-6l-6 6"
        points = [*zip(x, y, strict=True), (_WIDTH + 25, key_y)]
        width = 5 if series.style == "dots" else 1.2
        path = "".join(f"M{across:.1f} {down:.1f}{mark}" for across, down in points)
        add(group, "path", d=path, stroke_width=width, stroke_linecap="round")
        return
    if series.style == "bars":
        x, y = x.repeat(2), np.concatenate([[_HEIGHT], y.repeat(2), [_HEIGHT]])
        group.attrib |= {"fill": group.attrib["stroke"], "fill-opacity": "0.2"}
    if series.style == "dashed":
        group.set("stroke-dasharray", "6 4")
    add(group, "polyline", points=" ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x, y, strict=True)))
    add(group, "path", d=f"M{_WIDTH + 12} {key_y}h26")


def _draw_chart(panel: Element, chart: Chart) -> None:
    add(panel, "text", chart.title, y=-14, font_weight="bold")
    _draw_axes(panel, chart)
    row_height = min(18, _HEIGHT / min(_MOST_IN_THE_LEGEND, len(chart.series) or 1))
    colours = cycle(_COLOURS)
    for row, series in enumerate(chart.series):
        colour = _INK if series.plain else next(colours)
        group = add(panel, "g", fill="none", stroke_width=1.8, stroke=colour)
        x, y = _WIDTH * _share(series.x, chart.x), _HEIGHT * (1 - _share(series.y, chart.y))
        key_y = 8 + row * row_height if row < _MOST_IN_THE_LEGEND else -1e4
        _draw_series(group, series, x, y, key_y)
        add(panel, "text", series.name, x=_WIDTH + 44, y=key_y + 4)
    if chart.threshold is not None:
        x = _WIDTH * _share(chart.threshold, chart.x)
        add(panel, "path", d=f"M{x} 0V{_HEIGHT}", stroke=_INK)


def picture(charts: list[Chart]) -> Element:
    """Two charts to a row."""
    columns = min(2, len(charts))
    width, height = columns * PANEL_WIDTH, -(-len(charts) // columns) * PANEL_HEIGHT
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", width=str(width), height=str(height))
    add(svg, "rect", width=width, height=height, fill="white")
    page = add(svg, "g", font_family="sans-serif", font_size=12, fill=_INK)
    for index, chart in enumerate(charts):
        row, column = divmod(index, columns)
        corner = f"translate({column * PANEL_WIDTH + _LEFT} {row * PANEL_HEIGHT + _TOP})"
        _draw_chart(add(page, "g", transform=corner), chart)
    return svg
