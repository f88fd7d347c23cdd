"""A spectrum as the analyst wants it shown, with its cursors and fault frequencies."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from faultlens.core.analysis import Spectrum
from faultlens.core.arrays import Floats
from faultlens.core.errors import InputError
from faultlens.core.machinery import Bearing
from faultlens.core.text import listed, tr, tr_count
from faultlens.core.units import conversion_factor
from faultlens.reports.analysis.common import band_words, titled, unit_words
from faultlens.reports.figures import Analysis, Axis, Chart, Marker, Series
from faultlens.signal.peaks import Peak, highest_near, refined, summits
from faultlens.signal.quantities import gains

_DECADES = 7  # below the highest line; a line of exactly zero has no logarithm
_HARMONICS, _SIDEBANDS, _FAULT_HARMONICS = 10, 3, 3
_CURSOR_LINES = 3


@dataclass(frozen=True)
class SpectrumLook:
    rms: bool = False
    scale: str = "linear"  # or log, or db
    axis: str = "hz"  # or cpm, or orders
    quantity: str | None = None  # by default the signal's own
    high_pass_hz: float = 2.0
    peaks: int = 0
    cursor_hz: float | None = None
    harmonics: bool = False
    sideband_hz: float | None = None
    bearing: Bearing | None = None
    teeth: int | None = None
    baseline: Spectrum | None = None


def shaft_hz(spectrum: Spectrum) -> float:
    if not spectrum.subject.rpm:
        raise InputError(tr("That needs the shaft speed. Give it in the Speed box, or with --rpm."))
    return spectrum.subject.rpm / 60


def per_hertz(spectrum: Spectrum, look: SpectrumLook) -> float:
    """What a hertz is along the axis."""
    return 1 / shaft_hz(spectrum) if look.axis == "orders" else 60 if look.axis == "cpm" else 1


class _Shown:
    """A spectrum's values in the quantity and scaling that were asked for, before any logarithm."""

    def __init__(self, spectrum: Spectrum, look: SpectrumLook) -> None:
        self.spectrum, self._look = spectrum, look
        self.hz, self.is_density = spectrum.frequencies_hz, spectrum.kind == "psd"
        factors, self.plain_unit = self._gains(self.hz)
        to_rms = np.where(spectrum.is_doubled & look.rms, 0.5**0.5, 1)
        self.values = (
            spectrum.density * factors**2
            if self.is_density
            else spectrum.amplitude * factors * to_rms
        )
        unit = unit_words(self.plain_unit)
        self.unit = f"({unit})²/Hz" if self.is_density else unit

    def _gains(self, hz: Floats) -> tuple[Floats, str | None]:
        look, unit = self._look, self.spectrum.subject.unit
        if look.quantity and self.spectrum.kind == "envelope":
            raise InputError(tr("An envelope cannot be integrated or differentiated."))
        return (
            gains(hz, unit, look.quantity, look.high_pass_hz)
            if look.quantity
            else (np.ones(len(hz)), unit)
        )

    def scaled(self, values: Floats) -> Floats:
        floor = max(float(self.values[1:].max()), 1e-150) / 10 ** (_DECADES * (1 + self.is_density))
        if self._look.scale == "db":
            return np.asarray((10 if self.is_density else 20) * np.log10(np.maximum(values, floor)))
        return np.maximum(values, floor) if self._look.scale == "log" else values

    def peak(self, line: int) -> Peak:
        found = refined(self.spectrum.amplitude, float(self.hz[1]), line, self.spectrum.taper)
        if self.is_density:
            return found._replace(amplitude=float(self.values[line]))
        to_rms = 0.5**0.5 if self._look.rms and self.spectrum.is_doubled[line] else 1
        gain = self._gains(np.array([found.hz]))[0][0]
        return found._replace(amplitude=float(found.amplitude * gain * to_rms))

    def near(self, hz: float, reach_hz: float) -> Peak:
        return self.peak(highest_near(self.values, float(self.hz[1]), hz, reach_hz))

    def reading(self, name: str, peak: Peak) -> str:
        rpm, is_db = self.spectrum.subject.rpm, self._look.scale == "db"
        value = float(self.scaled(np.array(peak.amplitude)))
        words = [
            f"{peak.hz:,.6g} Hz",
            f"{60 * peak.hz:,.6g} CPM" if self._look.axis == "cpm" else "",
            f"{60 * peak.hz / rpm:.3f}×" if rpm else "",
            f"{value:.1f} dB" if is_db else f"{value:.5g} {self.unit}",
        ]
        return f"{name}: {listed(words, 'phrases')}"


def peak_near(spectrum: Spectrum, look: SpectrumLook, hz: float, reach_hz: float) -> float:
    """The frequency of the highest line within reach, as this look shows it."""
    shown = _Shown(spectrum, look)
    hz = min(max(0, hz), float(shown.hz[-1]))
    return shown.near(hz, max(reach_hz, _CURSOR_LINES * float(shown.hz[1]))).hz


def _cursors(shown: _Shown, look: SpectrumLook) -> Iterator[tuple[str, float, Peak]]:
    """Each one's name, where it is drawn, and what is there."""
    line_hz = float(shown.hz[1])
    for rank, line in enumerate(summits(shown.values, look.peaks).tolist(), 1):
        yield f"#{rank}", shown.peak(line).hz, shown.peak(line)
    if look.cursor_hz is None:
        return
    if not 0 <= look.cursor_hz <= shown.hz[-1]:
        raise InputError(tr("The cursor must lie between 0 and {hz:g} Hz.", hz=shown.hz[-1]))
    centre = shown.near(look.cursor_hz, _CURSOR_LINES * line_hz)
    yield tr("Cursor"), centre.hz, centre
    others = {f"{n}×": n * centre.hz for n in range(2, _HARMONICS + 1) if look.harmonics}
    for n in range(-_SIDEBANDS, _SIDEBANDS + 1) if look.sideband_hz else ():
        others |= {f"{n:+}": centre.hz + n * (look.sideband_hz or 0)} if n else {}
    for name, hz in others.items():
        if 0 < hz <= shown.hz[-1]:
            yield name, hz, shown.near(hz, line_hz)


def machine_orders(bearing: Bearing | None, teeth: int | None) -> dict[str, float]:
    if teeth is not None and teeth < 1:
        raise InputError(tr("A gear has 1 tooth or more."))
    return (bearing.orders if bearing else {}) | ({"GMF": float(teeth)} if teeth else {})


def _fault_markers(spectrum: Spectrum, look: SpectrumLook) -> Iterator[tuple[str, float, int]]:
    for group, (name, order) in enumerate(machine_orders(look.bearing, look.teeth).items(), 1):
        # A damaged element strikes both races in each of its turns.
        multiples = (
            (2, 4) if name == "BSF" else range(1, (1 if name == "FTF" else _FAULT_HARMONICS) + 1)
        )
        for n in multiples:
            yield name if n == 1 else f"{n}×{name}", n * order * shaft_hz(spectrum), group


def _baseline(shown: _Shown, look: SpectrumLook) -> tuple[Floats, Floats] | None:
    if not look.baseline:
        return None
    old = _Shown(replace(look.baseline, kind=shown.spectrum.kind), look)
    factor = conversion_factor(old.plain_unit, shown.plain_unit)
    if factor is None or (look.baseline.kind == "envelope") != (shown.spectrum.kind == "envelope"):
        raise InputError(tr("The baseline is another kind of spectrum, or of another quantity."))
    across = old.hz * per_hertz(old.spectrum, look)
    return across, shown.scaled(old.values * factor ** (1 + shown.is_density))


def _upright(shown: _Shown, look: SpectrumLook, values: Floats) -> Axis:
    what = tr("Density") if shown.is_density else tr("RMS") if look.rms else tr("Peak")
    low, high = float(values.min()), float(values.max())
    if look.scale == "db":
        return Axis(
            tr("{what} (dB re 1 {unit})", what=what, unit=shown.unit), min(low, high - 40), high
        )
    if look.scale == "log":
        return Axis(f"{what} ({shown.unit})", min(low, high / 100), high, log=True)
    return Axis(f"{what} ({shown.unit})", 0, high or 1, fits_the_view=True)


def spectrum_analysis(spectrum: Spectrum, look: SpectrumLook) -> Analysis:
    """The chart leaves out 0 Hz, where a sensor's bias would dwarf the rest."""
    shown, stretch = _Shown(spectrum, look), per_hertz(spectrum, look)
    across, values = shown.hz * stretch, shown.scaled(shown.values)
    columns = {
        "frequency_hz": shown.hz.round(9),
        "value": values if look.scale == "db" else shown.values,
    }
    if look.axis != "hz":
        columns["cpm" if look.axis == "cpm" else "order"] = across.round(9)
    series = [Series("", "trace", across[1:], values[1:], plain=True)]
    if baseline := _baseline(shown, look):
        assert look.baseline
        name = tr("Baseline: {name}", name=look.baseline.subject.name)
        series.insert(0, Series(name, "trace", baseline[0][1:], baseline[1][1:]))
        columns["baseline"] = np.interp(across, *baseline, right=np.nan)
    cursors = list(_cursors(shown, look))
    markers = [Marker(hz * stretch, name) for name, hz, _ in cursors]
    markers += [
        Marker(hz * stretch, name, group) for name, hz, group in _fault_markers(spectrum, look)
    ]
    names = {
        "hz": tr("Frequency (Hz)"),
        "cpm": tr("Frequency (CPM)"),
        "orders": tr("Orders of the shaft speed"),
    }
    kinds = {
        "amplitude": tr("Spectrum"),
        "psd": tr("Power density"),
        "envelope": tr("Envelope spectrum"),
    }
    # An envelope holds nothing faster than its band is wide.
    widest = spectrum.band_hz[1] - spectrum.band_hz[0] if spectrum.band_hz else np.inf
    chart = Chart(
        titled(kinds[spectrum.kind], spectrum.subject),
        Axis(names[look.axis], 0, min(float(across[-1]), widest * stretch)),
        _upright(shown, look, np.concatenate([s.y[s.x <= widest * stretch] for s in series])),
        series,
        markers=markers,
    )
    detail = tr_count(
        "{count} frame, lines {hz:.4g} Hz apart",
        "{count} frames, lines {hz:.4g} Hz apart",
        spectrum.frames,
        hz=shown.hz[1],
    )
    if spectrum.band_hz:
        detail += ", " + tr("envelope of {band}", band=band_words(spectrum.band_hz))
    readings = [shown.reading(name, peak) for name, _, peak in cursors]
    if look.cursor_hz is None and (look.harmonics or look.sideband_hz):
        readings.append(tr("Harmonics and sidebands need a cursor."))
    return Analysis(chart, columns, [*readings, detail])
