"""Charts and tables, apart from whether the window, a page or a terminal shows them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.text import terminal_width

Ticks = Sequence[tuple[float, str]]
PERCENT_TICKS = tuple((percent, f"{percent}%") for percent in range(0, 101, 25))


@dataclass(frozen=True)
class Series:
    name: str
    style: Literal["line", "dashed", "bars", "dots", "crosses", "trace", "points"]
    x: Floats  # for bars, their edges
    y: Floats
    plain: bool = False  # drawn in the colour of text


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    high: float
    ticks: Ticks | None = None  # by default, round numbers
    log: bool = False
    fits_the_view: bool = False  # its top follows what a zoom leaves in sight


@dataclass(frozen=True)
class Marker:
    x: float
    name: str
    group: int = 0  # those of a group share a colour


@dataclass(frozen=True)
class Image:
    values: Floats  # x by y, filling both axes; NaN is left blank
    scale: Axis


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    threshold: float | None = None  # a place on x
    markers: Sequence[Marker] = ()
    image: Image | None = None


@dataclass(frozen=True)
class Zone:
    name: str
    corners: Floats  # n x 2
    name_at: tuple[float, float]


@dataclass(frozen=True)
class Diagram:
    """Named zones, on a plane that runs from 0 to 1 both ways, and a path through them."""

    title: str
    zones: Sequence[Zone]
    labels: Sequence[tuple[float, float, str]]
    trail: Floats  # n x 2, the oldest first
    has_latest: bool  # the trail's last point is the sample in question
    lit_zone: str  # the one to draw the eye to, if any
    caption: str


@dataclass(frozen=True)
class Analysis:
    """What one of the analyst's tools shows, exports and says."""

    chart: Chart
    columns: Mapping[str, np.ndarray]  # they broadcast together
    findings: Sequence[str] = ()


def _padded(text: str, width: int) -> str:
    return text + " " * (width - terminal_width(text))


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    shades: Sequence[Sequence[float]] = ()  # by cell: up to 1 if right, down to -1 if wrong

    def as_text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(terminal_width, column)) for column in zip(*lines, strict=True)]
        padded = ("  ".join(map(_padded, line, widths)).rstrip() for line in lines)
        return "\n  ".join([self.title, *padded])
