"""A stretch of a recording, shrunk to the width of a plot."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.analysis import Waveform
from faultlens.core.context import Context
from faultlens.core.pace import Pace
from faultlens.core.recording import Recording, Source
from faultlens.core.windows import BLOCK_SAMPLES
from faultlens.io.archives import open_recording
from faultlens.jobs.overview import Overview, merged
from faultlens.signal.extremes import Extremes

_REDRAW_S = 0.15


@dataclass(frozen=True)
class WaveformSpec:
    source: Source
    channels: range
    span: range  # in samples
    sample_rate_hz: float
    columns: int
    overview: Overview | None = None  # of these channels or more


def from_the_overview(spec: WaveformSpec) -> Waveform | None:
    overview = spec.overview
    if not overview or not (found := overview.bins(spec.span, spec.columns)):
        return None
    (bins, size), rate = found, spec.sample_rate_hz
    first = spec.channels.start - overview.channels.start
    own = bins[:, first : first + len(spec.channels)]
    lows, highs, gaps = merged(own, np.arange(spec.columns) * len(bins) // spec.columns).T
    column_s = len(bins) * size / spec.columns / rate
    return Waveform(spec.span.start // size * size / rate, column_s, lows, highs, gaps > 0)


def shrunk(
    recording: Recording, channels: range, span: range, columns: int, context: Context
) -> Waveform:
    """Emits the `Waveform` so far while a long stretch is read."""
    rate = recording.sample_rate_hz
    if len(span) <= columns:
        values = recording.read(channels, span.start, span.stop)
        gaps = ~np.isfinite(values)
        values = np.where(gaps, np.nan, values)
        return Waveform(span.start / rate, 1 / rate, values, values, gaps)
    found = Extremes(len(channels), len(span), columns if len(span) > 8 * columns else len(span))
    result = Waveform(
        span.start / rate, found.per_column / rate, found.lows, found.highs, found.gaps
    )
    step, redraw = 2 * BLOCK_SAMPLES // len(channels), Pace(_REDRAW_S)
    for start in span[::step]:
        context.check()
        found.add(recording.read(channels, start, min(start + step, span.stop)), start - span.start)
        if redraw.is_due():
            context.emit(result)
    return result


def waveform(spec: WaveformSpec, context: Context) -> Waveform:
    found = from_the_overview(spec)
    if found and ((spec.overview and spec.overview.is_whole) or _is_read(found)):
        return found
    with open_recording(spec.source) as recording:
        span = range(spec.span.start, min(spec.span.stop, recording.info.total_samples))
        return shrunk(recording, spec.channels, span, spec.columns, context)


def _is_read(found: Waveform) -> bool:
    return bool(found.gaps[0, -1] or np.isfinite(found.lows[0, -1]))
