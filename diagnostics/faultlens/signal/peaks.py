"""Peaks in a spectrum, found more finely than its lines lie."""

from typing import NamedTuple

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.signal.tapers import response

_OFFSETS = np.linspace(0, 0.5, 201)


class Peak(NamedTuple):
    line: int
    hz: float
    amplitude: float


def refined(amplitude: Floats, line_hz: float, line: int, taper: str) -> Peak:
    """A tone between two lines shows on both, in a ratio that tells where it is."""
    is_summit = (
        1 < line < len(amplitude) - 1 and amplitude[line] == amplitude[line - 1 : line + 2].max()
    )
    if not (is_summit and amplitude[line] > 0):
        return Peak(line, line * line_hz, float(amplitude[line]))
    side = 1 if amplitude[line + 1] >= amplitude[line - 1] else -1
    ratios = response(taper, 1 - _OFFSETS) / response(taper, _OFFSETS)
    offset = np.interp(amplitude[line + side] / amplitude[line], ratios, _OFFSETS)
    true = amplitude[line] / response(taper, np.asarray(offset))
    return Peak(line, float((line + side * offset) * line_hz), float(true))


def highest_near(values: Floats, line_hz: float, hz: float, reach_hz: float) -> int:
    first, last = (round((hz + way * reach_hz) / line_hz) for way in (-1, 1))
    first = min(max(1, first), len(values) - 1)
    return first + int(values[first : max(first, last) + 1].argmax())


def summits(values: Floats, count: int) -> Integers:
    """The highest lines that stand above both neighbours, leaving out 0 Hz."""
    inner = values[2:-1]
    lines = np.flatnonzero((inner > values[1:-2]) & (inner >= values[3:])) + 2
    return lines[np.argsort(-values[lines], kind="stable")[:count]]
