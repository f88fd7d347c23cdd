"""Rejection curves as an SVG picture, a panel for each round. It needs no display."""

import re
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np

from faultlens.core.omega import axis_ticks, format_omega
from faultlens.core.output import replacing
from faultlens.core.rejection import Trial, axis_end, rejected_share
from faultlens.core.text import tr

_PANEL_WIDTH, _PANEL_HEIGHT = 600, 330
_LEFT, _TOP, _WIDTH, _HEIGHT = 60, 40, 370, 230
_INK, _RULE = "#1d2430", "#d9dde3"
_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#b58900", "#56b4e9", "#7a5195")


def _add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    child = SubElement(parent, tag, {k.replace("_", "-"): str(v) for k, v in attributes.items()})
    child.text = text and re.sub(r"[\x00-\x1f]", " ", text)  # XML has no way to hold these
    return child


def _draw_axes(panel: Element, end: float) -> None:
    for percent in range(0, 101, 25):
        y = _HEIGHT * (1 - percent / 100)
        _add(panel, "path", d=f"M0 {y}H{_WIDTH}", stroke=_RULE)
        _add(panel, "text", f"{percent}%", x=-6, y=y + 4, text_anchor="end")
    for novelty, label in axis_ticks(end):
        x = _WIDTH * novelty / end
        _add(panel, "path", d=f"M{x} 0V{_HEIGHT}", stroke=_RULE)
        _add(panel, "text", label, x=x, y=_HEIGHT + 16, text_anchor="middle")
    _add(panel, "text", tr("Threshold Ω"), x=_WIDTH / 2, y=_HEIGHT + 36, text_anchor="middle")
    upright = f"translate(-46 {_HEIGHT / 2}) rotate(-90)"
    _add(panel, "text", tr("Called unknown"), transform=upright, text_anchor="middle")


def _draw_trial(panel: Element, trial: Trial, title: str) -> None:
    end = axis_end(trial.groups, trial.threshold)
    _add(panel, "text", title, y=-14, font_weight="bold")
    _draw_axes(panel, end)
    thresholds = np.linspace(0, end, 200)
    row_height = min(18, _HEIGHT / len(trial.groups))
    for row, (group, colour) in enumerate(zip(trial.groups, cycle(_COLOURS))):
        pen = {"stroke": colour, "stroke_dasharray": "6 4"} if group.unknown_class else {}
        lines = _add(
            panel, "g", None, **{"fill": "none", "stroke_width": 1.8, "stroke": _INK} | pen
        )
        heights = _HEIGHT * (1 - rejected_share(group.sorted_novelty, thresholds))
        points = zip(thresholds * _WIDTH / end, heights, strict=True)
        _add(lines, "polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points))
        y = 8 + row * row_height
        _add(lines, "path", d=f"M{_WIDTH + 12} {y}h26")
        _add(panel, "text", group.unknown_class or tr("Known classes"), x=_WIDTH + 44, y=y + 4)
    _add(panel, "path", d=f"M{_WIDTH * trial.threshold / end} 0V{_HEIGHT}", stroke=_INK)


def write_figure(trials: Sequence[Trial], path: Path) -> None:
    columns = min(2, len(trials))
    width, height = columns * _PANEL_WIDTH, -(-len(trials) // columns) * _PANEL_HEIGHT
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", width=str(width), height=str(height))
    _add(svg, "rect", width=width, height=height, fill="white")
    page = _add(svg, "g", font_family="sans-serif", font_size=12, fill=_INK)
    for index, trial in enumerate(trials):
        row, column = divmod(index, columns)
        corner = f"translate({column * _PANEL_WIDTH + _LEFT} {row * _PANEL_HEIGHT + _TOP})"
        parts = [
            tr("Round {number}", number=index + 1) if len(trials) > 1 else tr("Test scan"),
            f"Ω = {format_omega(trial.threshold)}",
            *([tr("simulated data")] if trial.simulated else []),
        ]
        _draw_trial(_add(page, "g", transform=corner), trial, " · ".join(parts))
    with replacing(path) as draft:
        ElementTree(svg).write(draft, encoding="utf-8", xml_declaration=True)
