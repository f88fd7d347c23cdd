"""The averaged spectrum of one channel, and what follows from it."""

import math
from dataclasses import dataclass

import numpy as np

from faultlens.core.analysis import Band, Selection, Spectrum, Subject
from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.findings import Kurtogram, Spectrogram
from faultlens.core.recording import Recording
from faultlens.core.text import tr
from faultlens.core.threads import side_by_side
from faultlens.core.windows import Windows, read_grid
from faultlens.jobs.analysis.reading import (
    FEWEST_SAMPLES,
    MOST_SAMPLES,
    check_band,
    frame_grid,
    is_sound,
    no_signal,
    opened,
    sound_frames,
    subject_of,
)
from faultlens.signal.spectra import SpectrumAverage, cepstrum, envelope

_KURTOGRAM_FRAMES, _KURTOGRAM_SAMPLES = (8, 64), (1024, 2**15)
_COLUMNS, _WATERFALL_TRACES = 1000, 40
_MOST_CELLS = 2**24


@dataclass(frozen=True)
class SpectrumSpec:
    selection: Selection
    kind: str = "amplitude"  # or psd, or envelope
    resolution_hz: float | None = None
    lines: int | None = None  # up to the Nyquist frequency, in place of a resolution
    taper: str = "hann"
    overlap: float = 0.5
    peak_hold: bool = False
    most_frames: int | None = None  # spread evenly over the span
    band_hz: Band | None = None  # for the envelope
    find_band: bool = False  # by the kurtogram


@dataclass(frozen=True)
class SpectrogramSpec:
    selection: Selection
    lines: int = 512
    for_a_waterfall: bool = False  # mean spectra; otherwise peak hold, so no burst is averaged away
    columns: int | None = None


def _frame_samples(spec: SpectrumSpec, rate: float) -> int:
    usual_hz = 1 if 1000 <= rate <= 2**17 else 10 ** math.ceil(math.log10(rate / 2**16))
    # A power of ten, so that round frequencies fall on a line.
    resolution_hz = usual_hz if spec.resolution_hz is None else spec.resolution_hz
    if spec.lines is not None:
        resolution_hz = rate / (2 * spec.lines) if spec.lines else 0
    if not rate / MOST_SAMPLES <= resolution_hz <= rate / FEWEST_SAMPLES:
        raise InputError(
            tr(
                "the resolution must be from {finest:g} Hz to {coarsest:g} Hz, which is {most:,} "
                "to {fewest} lines.",
                finest=rate / MOST_SAMPLES,
                coarsest=rate / FEWEST_SAMPLES,
                most=MOST_SAMPLES // 2,
                fewest=FEWEST_SAMPLES // 2,
            )
        )
    if not 0 <= spec.overlap <= 0.95 or (spec.most_frames is not None and spec.most_frames < 1):
        raise InputError(tr("the overlap must be from 0 to 0.95, and the frames 1 or more."))
    return round(rate / resolution_hz)


def _kurtogram(recording: Recording, span: range, context: Context) -> Kurtogram:
    from faultlens.signal.impacts import kurtogram  # the window opens without scipy

    fewest, most = _KURTOGRAM_FRAMES
    wanted = sorted([len(span) // fewest, *_KURTOGRAM_SAMPLES])[1]
    grid, size = frame_grid(recording, span, wanted, overlap=0)
    frames = np.concatenate(list(sound_frames(recording, grid, size, most, context)))
    return kurtogram(frames, recording.sample_rate_hz)


def find_kurtogram(selection: Selection, context: Context) -> tuple[Subject, Kurtogram]:
    with opened(selection, context) as (recording, span):
        subject = subject_of(recording, recording.channels[:1], selection)
        return subject, _kurtogram(recording, span, context)


def spectrum(spec: SpectrumSpec, context: Context) -> Spectrum:
    with opened(spec.selection, context) as (recording, span):
        rate, band = recording.sample_rate_hz, None
        with naming(recording.source.file):
            wanted = _frame_samples(spec, rate)
        grid, size = frame_grid(recording, span, wanted, spec.overlap)
        if spec.kind == "envelope":
            found = _kurtogram(recording, span, context.part(0, 0)) if spec.find_band else None
            band = found.best_band_hz if found else spec.band_hz or (rate / 16, 0.45 * rate)
            with naming(recording.source.file):
                check_band(band, rate, 2 * rate / size)
        average = SpectrumAverage(size, rate, spec.taper, spec.peak_hold)

        def gathered(frames: Floats) -> tuple[Floats, int]:
            return average.gathered(envelope(frames, rate, band) if band else frames)

        blocks = sound_frames(recording, grid, size, spec.most_frames, context)
        for share in side_by_side(gathered, blocks):
            average.take(*share)
        subject = subject_of(recording, recording.channels[:1], spec.selection)
    values = average.frequencies_hz, average.amplitude(), average.psd(), average.is_doubled
    return Spectrum(subject, spec.kind, *values, spec.taper, average.frames, band)


def find_cepstrum(spec: SpectrumSpec, context: Context) -> tuple[Spectrum, Floats]:
    found = spectrum(spec, context)
    return found, cepstrum(found.amplitude)


def spectrogram(spec: SpectrogramSpec, context: Context) -> Spectrogram:
    """Every frame counts. A column in which none is sound is missing."""
    peak_hold = not spec.for_a_waterfall
    most = (
        spec.columns if spec.columns is not None else _COLUMNS if peak_hold else _WATERFALL_TRACES
    )
    if not (4 <= spec.lines <= MOST_SAMPLES // 2 and 0 < most * spec.lines <= _MOST_CELLS):
        raise InputError(
            tr("There must be 4 lines or more, and at most {limit:,} cells.", limit=_MOST_CELLS)
        )
    with opened(spec.selection, context) as (recording, span):
        rate = recording.sample_rate_hz
        grid, size = frame_grid(recording, span, 2 * spec.lines)
        average, columns = SpectrumAverage(size, rate), min(most, len(grid))
        first, last = grid.starts(np.array([0, len(grid) - 1])).tolist()
        width = (last - first + grid.hop) / columns
        if recording.info.is_stack:  # no frame begins in the end of a record
            width = max(width, recording.info.record_samples - (grid.per_record - 1) * grid.hop)
            columns = int((last - first) / width) + 1
        power, counts = np.zeros((columns, len(average.frequencies_hz))), np.zeros(columns)
        join = np.maximum if peak_hold else np.add

        def by_column(block: tuple[float, Windows]) -> tuple[float, Integers, Floats, Integers]:
            share, windows = block
            sound = is_sound(windows.samples[:, 0])
            places = ((windows.starts[sound] - first + 0.5) / width).astype(int)
            own, edges, sizes = np.unique(places, return_index=True, return_counts=True)
            return share, own, join.reduceat(average.power(windows.samples[sound, 0]), edges), sizes

        blocks = read_grid(recording, recording.channels[:1], grid, size, as_views=True)
        for share, own, more, sizes in side_by_side(by_column, blocks):
            power[own], counts[own] = join(power[own], more), counts[own] + sizes
            context.progress(share, tr("Making the spectrogram"))
        if not counts.any():
            raise no_signal(recording.source.file)
        power /= np.where(counts, 1 if peak_hold else counts, np.nan)[:, None]
        times_s = (first + (size - grid.hop) / 2 + width * np.arange(columns)) / rate
        subject = subject_of(recording, recording.channels[:1], spec.selection)
    return Spectrogram(
        subject, times_s, width / rate, average.frequencies_hz, average.amplitude(power)
    )
