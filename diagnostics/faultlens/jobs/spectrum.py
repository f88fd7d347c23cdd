"""The averaged spectrum of one channel."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.output import check_output
from faultlens.core.recording import Recording, Source
from faultlens.core.text import tr, tr_count
from faultlens.core.windows import Grid, read_grid
from faultlens.io.archives import open_recording
from faultlens.jobs.expectations import note_overruled_rate
from faultlens.reports.csv_file import write_csv

_FEWEST_SAMPLES, _MOST_SAMPLES = 8, 2**22


@dataclass(frozen=True)
class SpectrumSpec:
    source: Source
    kind: str = "amplitude"  # or psd, or envelope
    start_s: float | None = None
    stop_s: float | None = None
    resolution_hz: float | None = None
    band_hz: tuple[float, float] | None = None  # for the envelope
    most_frames: int | None = None  # spread evenly over the span
    out: Path | None = None


@dataclass(frozen=True)
class Spectrum:
    frequencies_hz: Floats
    values: Floats
    frames: int


def _frames(recording: Recording, span: range, resolution_hz: float | None) -> tuple[Grid, int]:
    rate = recording.sample_rate_hz
    if resolution_hz is None:  # a power of ten, so that round frequencies fall on a line
        resolution_hz = 1 if 1000 <= rate <= 2**17 else 10 ** math.ceil(math.log10(rate / 2**16))
    if not rate / _MOST_SAMPLES <= resolution_hz <= rate / _FEWEST_SAMPLES:
        raise InputError(
            tr(
                "the resolution must be from {finest:g} Hz to {coarsest:g} Hz.",
                finest=rate / _MOST_SAMPLES,
                coarsest=rate / _FEWEST_SAMPLES,
            )
        )
    record = recording.info.record_samples
    size = min(round(rate / resolution_hz), len(span), record)
    if not Grid.over(recording, span, size, max(1, size // 2)):  # it lies across two records
        cut = span.stop // record * record
        span = max(range(span.start, cut), range(cut, span.stop), key=len)
        size = min(size, len(span))
    if size < _FEWEST_SAMPLES:
        raise InputError(tr("the span is too short for a spectrum."))
    return Grid.over(recording, span, size, size // 2), size


def _band(spec: SpectrumSpec, rate: float, size: int) -> tuple[float, float]:
    low, high = spec.band_hz or (rate / 16, 0.45 * rate)
    if not 0 <= low <= high - 2 * rate / size <= high <= rate / 2:
        raise InputError(
            tr(
                "the band must lie between 0 and {top:g} Hz, and be {width:g} Hz wide or more.",
                top=rate / 2,
                width=2 * rate / size,
            )
        )
    return low, high


def spectrum(spec: SpectrumSpec, context: Context) -> Spectrum:
    from faultlens.signal.spectra import SpectrumAverage, envelope  # the window opens without scipy

    if spec.out:
        check_output(spec.out, [spec.source.file])
    with open_recording(spec.source) as recording:
        note_overruled_rate(recording, context)
        rate, span = recording.sample_rate_hz, recording.span(spec.start_s, spec.stop_s)
        with naming(spec.source.file):
            grid, size = _frames(recording, span, spec.resolution_hz)
            band = _band(spec, rate, size)
        average, gaps = SpectrumAverage(size, rate), 0
        every = -(-len(grid) // (spec.most_frames or len(grid)))
        for share, windows in read_grid(recording, recording.channels[:1], grid, size, every):
            low, high = windows.samples.min(-1), windows.samples.max(-1)
            frames = windows.samples[np.isfinite(low) & np.isfinite(high) & (low < high)]
            gaps += len(windows.starts) - len(frames)

            average.add(envelope(frames, rate, band) if spec.kind == "envelope" else frames)
            context.progress(share, tr("Averaging the spectrum"))
    if not average.frames:
        raise InputError(
            tr("{file}: the signal is missing or flat all through the span.", file=spec.source.file)
        )
    if gaps:
        context.notice(
            tr_count(
                "{count} missing or flat frame was left out of the spectrum.",
                "{count} missing or flat frames were left out of the spectrum.",
                gaps,
            )
        )
    values = average.psd() if spec.kind == "psd" else average.amplitude()
    if spec.out:
        rows = zip(average.frequencies_hz.round(9).tolist(), values.tolist(), strict=True)
        write_csv(spec.out, ("frequency_hz", "value"), rows)
    return Spectrum(average.frequencies_hz, values, average.frames)
