"""Titles, units and ranges that the tools share."""

import numpy as np

from faultlens.core.analysis import Band, Subject
from faultlens.core.arrays import Floats
from faultlens.core.text import tr
from faultlens.reports.figures import Axis


def titled(what: str, subject: Subject) -> str:
    title = f"{what}: {subject.name}"
    return f"{title} ({tr('simulated data')})" if subject.simulated else title


def unit_words(unit: str | None) -> str:
    return unit or tr("file units")


def band_words(band_hz: Band) -> str:
    return "–".join(f"{hz:,.0f}" if hz >= 100 else f"{hz:.3g}" for hz in band_hz) + " Hz"


def axis_around(name: str, values: Floats, from_zero: bool = False) -> Axis:
    there = values[np.isfinite(values)]
    low, high = (float(there.min()), float(there.max())) if there.size else (0.0, 1.0)
    low = min(0, low) if from_zero else low
    return Axis(name, low, high if high > low else low + (abs(low) or 1))
