"""A waveform, a spectrogram, a waterfall, a kurtogram and a cepstrum."""

from collections.abc import Sequence

import numpy as np

from faultlens.core.analysis import Spectrum, Subject, Waveform
from faultlens.core.arrays import Floats
from faultlens.core.findings import Kurtogram, Spectrogram
from faultlens.core.text import tr
from faultlens.reports.analysis.common import axis_around, band_words, titled, unit_words
from faultlens.reports.figures import Analysis, Axis, Chart, Image, Marker, Series
from faultlens.signal.peaks import summits

_SPECTROGRAM_DB = 70
_WATERFALL_RISE = 6  # the tallest line spans so many traces
_KURTOGRAM_COLUMNS = 512
_FEWEST_CEPSTRUM_LINES = 16  # nearer to 0 lies the spectrum's overall shape


def waveform_analysis(found: Waveform, subject: Subject, names: Sequence[str]) -> Analysis:
    times = found.start_s + found.column_s * np.arange(found.lows.shape[1])
    values = np.stack([found.lows, found.highs], -1).reshape(len(names), -1).astype(np.float64)
    upright = axis_around(unit_words(subject.unit), values)
    if len(names) > 1:
        middles = (np.fmax.reduce(values, 1) + np.fmin.reduce(values, 1))[:, None] / 2
        reach = axis_around("", np.abs(values - middles), from_zero=True).high
        values = (values - middles) / (2 * reach) - np.arange(len(names))[:, None]
        name = tr("Each ±{reach:g} {unit}", reach=float(f"{reach:.3g}"), unit=upright.name)
        upright = Axis(name, 0.5 - len(names), 0.5, [(-n, own) for n, own in enumerate(names)])
    series = [Series("", "trace", times.repeat(2), own, plain=True) for own in values]
    began = np.flatnonzero(np.diff(found.gaps.any(0).astype(int), prepend=0) > 0)
    markers = [Marker(float(times[column]), tr("missing")) for column in began[:20]]
    across = Axis(tr("Time (s)"), float(times[0]), float(times[-1] + found.column_s))
    columns = {"time_s": times, "low": found.lows[0], "high": found.highs[0]}
    return Analysis(
        Chart(titled(tr("Waveform"), subject), across, upright, series, markers=markers), columns
    )


def _spectrogram_columns(found: Spectrogram) -> dict[str, np.ndarray]:
    middles = (found.times_s + found.column_s / 2).round(9)[:, None]
    return {
        "time_s": middles,
        "frequency_hz": found.frequencies_hz.round(9),
        "value": found.amplitude,
    }


def spectrogram_analysis(found: Spectrogram) -> Analysis:
    decibels = 20 * np.log10(found.amplitude[:, 1:] + 1e-300)
    top, hz = float(np.nanmax(decibels)), found.frequencies_hz
    name = tr("Peak, dB re 1 {unit}", unit=unit_words(found.subject.unit))
    chart = Chart(
        titled(tr("Spectrogram"), found.subject),
        Axis(tr("Time (s)"), float(found.times_s[0]), float(found.times_s[-1] + found.column_s)),
        Axis(tr("Frequency (Hz)"), float(hz[1] / 2), float(hz[-1] + hz[1] / 2)),
        (),
        image=Image(decibels, Axis(name, top - _SPECTROGRAM_DB, top)),
    )
    gaps = [tr("Blank columns are missing or flat.")] if np.isnan(decibels).any() else []
    return Analysis(chart, _spectrogram_columns(found), gaps)


def waterfall_analysis(found: Spectrogram) -> Analysis:
    values, hz = found.amplitude[:, 1:], found.frequencies_hz[1:]
    top, rise_s = float(np.nanmax(values)) or 1, _WATERFALL_RISE * found.column_s
    middles = found.times_s + found.column_s / 2
    series = [
        Series("", "trace", hz, at + own / top * rise_s, plain=True)
        for at, own in zip(middles, values, strict=True)
    ]
    upright = Axis(tr("Time (s)"), float(middles[0]), float(middles[-1] + rise_s))
    chart = Chart(
        titled(tr("Waterfall"), found.subject),
        Axis(tr("Frequency (Hz)"), 0, float(hz[-1])),
        upright,
        series,
    )
    scale = tr(
        "The tallest peak is {top:.4g} {unit}.", top=top, unit=unit_words(found.subject.unit)
    )
    return Analysis(chart, _spectrogram_columns(found), [scale])


def kurtogram_analysis(subject: Subject, found: Kurtogram) -> Analysis:
    top_hz, levels = float(found.highs_hz.max()), int(found.levels.max()) + 1
    places = (np.arange(_KURTOGRAM_COLUMNS) + 0.5) / _KURTOGRAM_COLUMNS * top_hz
    values = np.full((_KURTOGRAM_COLUMNS, levels), np.nan)
    for level in np.unique(found.levels):
        own = found.levels == level
        middles = (found.lows_hz + found.highs_hz)[own] / 2
        values[:, int(level)] = found.kurtosis[own][np.abs(places[:, None] - middles).argmin(1)]
    widths = [(level, f"{top_hz / 2**level:,.0f}") for level in range(levels)]
    chart = Chart(
        titled(tr("Kurtogram"), subject),
        Axis(tr("Frequency (Hz)"), 0, top_hz),
        Axis(tr("Width of the band (Hz)"), -0.5, levels - 0.5, widths),
        (),
        markers=[Marker(hz, "") for hz in found.best_band_hz],
        image=Image(values, Axis(tr("Spectral kurtosis"), 0, max(1, float(found.kurtosis.max())))),
    )
    best = tr(
        "The most impulsive band is {band}, with a spectral kurtosis of {value:.3g}. "
        "Steady noise has 0.",
        band=band_words(found.best_band_hz),
        value=found.kurtosis.max(),
    )
    columns = {"low_hz": found.lows_hz, "high_hz": found.highs_hz, "kurtosis": found.kurtosis}
    return Analysis(chart, columns, [best])


def cepstrum_analysis(spectrum: Spectrum, values: Floats) -> Analysis:
    quefrency_s = np.arange(len(values)) / (2 * spectrum.frequencies_hz[-1])
    first = min(_FEWEST_CEPSTRUM_LINES, len(values) // 2)
    peaks = (summits(values[first:], 3) + first).tolist()
    chart = Chart(
        titled(tr("Cepstrum"), spectrum.subject),
        Axis(tr("Quefrency (ms)"), 0, 1000 * float(quefrency_s[-1])),
        axis_around("dB", values[first:]),
        [Series("", "trace", 1000 * quefrency_s[first:], values[first:], plain=True)],
        markers=[Marker(1000 * quefrency_s[at], f"{1 / quefrency_s[at]:.4g} Hz") for at in peaks],
    )
    lines = [
        tr(
            "{ms:.5g} ms: lines {hz:.4g} Hz apart",
            ms=1000 * quefrency_s[at],
            hz=1 / quefrency_s[at],
        )
        for at in peaks
    ]
    return Analysis(chart, {"quefrency_s": quefrency_s.round(12), "value": values}, lines)
