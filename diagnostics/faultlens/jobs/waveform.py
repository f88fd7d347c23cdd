"""A stretch of a recording, shrunk to the width of a plot."""

import time
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.recording import Source
from faultlens.core.windows import BLOCK_SAMPLES
from faultlens.io.archives import open_recording
from faultlens.signal.extremes import Extremes

_REDRAW_S = 0.15


@dataclass(frozen=True)
class WaveformSpec:
    source: Source
    channels: range
    start_s: float
    stop_s: float
    columns: int


@dataclass(frozen=True)
class Waveform:
    """Each column's lowest and highest value, or the samples themselves if they are few."""

    times_s: Floats
    values: Floats  # channels x points


def waveform(spec: WaveformSpec, context: Context) -> Waveform:
    """Emits the `Waveform` so far while a long stretch is read."""
    with open_recording(spec.source) as recording:
        rate, span = recording.sample_rate_hz, recording.span(spec.start_s, spec.stop_s)
        if len(span) <= 2 * spec.columns:
            values = recording.read(spec.channels, span.start, span.stop)
            return Waveform(np.arange(span.start, span.stop) / rate, values)
        extremes = Extremes(len(spec.channels), len(span), spec.columns)
        middles = span.start + (np.arange(extremes.lows.shape[1]) + 0.5) * extremes.per_column

        def so_far() -> Waveform:
            pairs = np.stack([extremes.lows, extremes.highs], -1)
            return Waveform(middles.repeat(2) / rate, pairs.reshape(len(spec.channels), -1))

        step, redraw_at = BLOCK_SAMPLES // len(spec.channels), time.monotonic() + _REDRAW_S
        for start in span[::step]:
            context.check()
            block = recording.read(spec.channels, start, min(start + step, span.stop))
            extremes.add(block, start - span.start)
            if time.monotonic() > redraw_at:
                context.emit(so_far())
                redraw_at = time.monotonic() + _REDRAW_S
        return so_far()
