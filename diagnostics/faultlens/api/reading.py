"""What a recording holds."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultlens.api.inputs import File, Signal, source_of
from faultlens.api.running import job_context
from faultlens.core.analysis import Band, Selection
from faultlens.core.arrays import Floats
from faultlens.core.recording import SignalInfo
from faultlens.core.text import tr
from faultlens.io.held import HeldSource


@dataclass(frozen=True, eq=False)
class Excerpt:
    samples: Floats  # channels x samples, as float32, with NaN where data is missing
    sample_rate_hz: float
    start_s: float
    channel_names: tuple[str, ...]
    units: tuple[str | None, ...]


def signals(file: Signal) -> tuple[SignalInfo, ...]:
    """The signals in a file, the likeliest first. No samples are read."""
    from faultlens.jobs.info import list_signals

    own = source_of(file)
    return (own.described(),) if isinstance(own, HeldSource) else list_signals(own, job_context())


def read(
    signal: Signal,
    start_s: float | None = None,
    stop_s: float | None = None,
    *,
    passband_hz: Band | None = None,
) -> Excerpt:
    """The samples between two times. A stack's records lie end to end."""
    from faultlens.jobs.analysis.reading import opened, read_blocks

    selection, context = Selection(source_of(signal), start_s, stop_s, passband_hz), job_context()
    with opened(selection, context) as (recording, span):
        info, channels, rate = recording.info, recording.channels, recording.sample_rate_hz
        samples, filled = np.empty((len(channels), len(span)), np.float32), 0
        activity = tr("Reading {file}", file=selection.source.file.name)
        for block in read_blocks(recording, span, context, activity):
            samples[:, filled : filled + block.shape[1]] = block
            filled += block.shape[1]
    names, units = tuple(map(info.channel_name, channels)), tuple(map(info.unit_of, channels))
    return Excerpt(samples, rate, span.start / rate, names, units)


def convert(
    signal: Signal,
    out: File,
    start_s: float | None = None,
    stop_s: float | None = None,
    *,
    passband_hz: Band | None = None,
) -> Path:
    """Write it as .h5, .wav, .csv, .png or .svg."""
    from faultlens.jobs.analysis import export

    selection = Selection(source_of(signal), start_s, stop_s, passband_hz)
    return export.convert(export.ConvertSpec(selection, Path(out)), job_context())
