"""The analyst's tools. Those that take one channel take the first, unless the source chooses."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from faultlens.api.inputs import File, Signal, source_of
from faultlens.api.results import table_of_columns
from faultlens.api.running import job_context
from faultlens.core.analysis import Band, Selection
from faultlens.core.errors import require_one_of
from faultlens.core.machinery import Bearing, Zones

if TYPE_CHECKING:
    from pandas import DataFrame

    from faultlens.reports import figures

Kind = Literal["amplitude", "psd", "envelope"]
Taper = Literal["hann", "flat-top", "hamming", "rectangular"]
Quantity = Literal["acceleration", "velocity", "displacement"]
Measure = Literal["rms", "peak", "crest", "kurtosis", "velocity_mm_s"]


class Analysis:
    """What a tool found. Printing it prints the findings, and `analysis[column]` is an array."""

    def __init__(self, found: "figures.Analysis", selection: Selection) -> None:
        self._found, self._source = found, selection.source
        self.text = "\n".join(found.findings)

    def __repr__(self) -> str:
        return self.text

    def __getitem__(self, column: str) -> np.ndarray:
        """Columns keep their own shapes, which broadcast together."""
        return self._found.columns[column]

    @cached_property
    def table(self) -> "DataFrame":
        columns = self._found.columns
        whole = np.broadcast_arrays(*columns.values())
        return table_of_columns(dict(zip(columns, map(np.ravel, whole), strict=True)))

    def save(self, out: File) -> Path:
        """The chart as .png or .svg, or else the table as .csv or .xlsx."""
        from faultlens.jobs.analysis.saving import ExportAnalysisSpec, export_analysis

        spec = ExportAnalysisSpec(self._found, Path(out), self._source)
        return export_analysis(spec, job_context())


def bearing_of(given: str | Bearing) -> Bearing:
    from faultlens.jobs.catalogue import bearing_named

    return bearing_named(given) if isinstance(given, str) else given


def zones_of(given: str | Zones | None) -> Zones | None:
    if not isinstance(given, str):
        return given
    from faultlens.jobs.catalogue import zones_named

    return zones_named(given)


def spectrum(
    signal: Signal,
    start_s: float | None = None,
    stop_s: float | None = None,
    *,
    kind: Kind = "amplitude",
    resolution_hz: float | None = None,
    taper: Taper = "hann",
    overlap: float = 0.5,
    peak_hold: bool = False,
    band_hz: Band | Literal["find"] | None = None,
    quantity: Quantity | None = None,
    rms: bool = False,
    peaks: int = 0,
    passband_hz: Band | None = None,
) -> Analysis:
    """The averaged spectrum. `band_hz` is the envelope's, and "find" asks the kurtogram for it."""
    from faultlens.jobs.analysis import spectrum as job
    from faultlens.reports.analysis.spectrum import SpectrumLook, spectrum_analysis

    require_one_of("kind", kind, get_args(Kind))
    if isinstance(band_hz, str):
        require_one_of("band_hz", band_hz, ("find",))
    require_one_of("taper", taper, get_args(Taper))
    require_one_of("quantity", quantity, (*get_args(Quantity), None))
    selection = Selection(source_of(signal), start_s, stop_s, passband_hz)
    spec = job.SpectrumSpec(
        selection,
        kind,
        resolution_hz,
        taper=taper,
        overlap=overlap,
        peak_hold=peak_hold,
        band_hz=None if isinstance(band_hz, str) else band_hz,
        find_band=isinstance(band_hz, str),
    )
    look = SpectrumLook(rms=rms, quantity=quantity, peaks=max(0, peaks))
    return Analysis(spectrum_analysis(job.spectrum(spec, job_context()), look), selection)


def spectrogram(
    signal: Signal,
    start_s: float | None = None,
    stop_s: float | None = None,
    *,
    lines: int = 512,
    columns: int | None = None,
    passband_hz: Band | None = None,
) -> Analysis:
    """Each column holds the peaks of its frames. There are at most 1,000, unless you say."""
    from faultlens.jobs.analysis import spectrum as job
    from faultlens.reports.analysis.traces import spectrogram_analysis

    selection = Selection(source_of(signal), start_s, stop_s, passband_hz)
    found = job.spectrogram(job.SpectrogramSpec(selection, lines, columns=columns), job_context())
    return Analysis(spectrogram_analysis(found), selection)


def kurtogram(
    signal: Signal, start_s: float | None = None, stop_s: float | None = None
) -> Analysis:
    """How impulsive each band is."""
    from faultlens.jobs.analysis.spectrum import find_kurtogram
    from faultlens.reports.analysis.traces import kurtogram_analysis

    selection = Selection(source_of(signal), start_s, stop_s)
    return Analysis(kurtogram_analysis(*find_kurtogram(selection, job_context())), selection)


def cepstrum(
    signal: Signal,
    start_s: float | None = None,
    stop_s: float | None = None,
    *,
    resolution_hz: float | None = None,
    passband_hz: Band | None = None,
) -> Analysis:
    """The spacings of families of lines."""
    from faultlens.jobs.analysis.spectrum import SpectrumSpec, find_cepstrum
    from faultlens.reports.analysis.traces import cepstrum_analysis

    selection = Selection(source_of(signal), start_s, stop_s, passband_hz)
    found = find_cepstrum(SpectrumSpec(selection, resolution_hz=resolution_hz), job_context())
    return Analysis(cepstrum_analysis(*found), selection)


def bearing(
    signal: Signal,
    start_s: float | None = None,
    stop_s: float | None = None,
    *,
    bearing: str | Bearing,
) -> Analysis:
    """Which fault frequencies stand out, for a bearing of the catalogue or for your own."""
    from faultlens.jobs.analysis.bearing import BearingSpec, check_bearing
    from faultlens.reports.analysis.bearing import bearing_analysis

    selection = Selection(source_of(signal), start_s, stop_s)
    found = check_bearing(BearingSpec(selection, bearing_of(bearing)), job_context())
    return Analysis(bearing_analysis(found), selection)


def levels(
    signal: Signal,
    start_s: float | None = None,
    stop_s: float | None = None,
    *,
    machine: str | Zones | None = None,
    passband_hz: Band | None = None,
) -> Analysis:
    """Each channel's overall levels, and its severity zone if the kind of `machine` is given."""
    from faultlens.jobs.analysis import levels as job
    from faultlens.reports.analysis.levels import levels_analysis

    selection = Selection(source_of(signal), start_s, stop_s, passband_hz)
    found = job.levels(job.LevelsSpec(selection, zones_of(machine)), job_context())
    return Analysis(levels_analysis(found), selection)


def trend(
    signal: Signal,
    start_s: float | None = None,
    stop_s: float | None = None,
    *,
    step_s: float | None = None,
    show: Measure = "rms",
    machine: str | Zones | None = None,
    passband_hz: Band | None = None,
) -> Analysis:
    """The levels at each step. The table has every measure; the chart and the words `show` one."""
    from faultlens.jobs.analysis import levels as job
    from faultlens.reports.analysis.levels import trend_analysis

    require_one_of("show", show, get_args(Measure))
    selection = Selection(source_of(signal), start_s, stop_s, passband_hz)
    found = job.trend(job.LevelsSpec(selection, zones_of(machine), step_s), job_context())
    return Analysis(trend_analysis(found, show), selection)
