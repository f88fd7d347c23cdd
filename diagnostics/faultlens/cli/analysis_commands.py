"""The analyst's commands. Each prints what it found, and can write it as a table or a picture."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace

from faultlens.cli.console import Command, Reply
from faultlens.cli.sources import source_of
from faultlens.core.analysis import Selection, Spectrum
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.machinery import Bearing, Zones
from faultlens.core.numbers import parse_number
from faultlens.core.output import check_output
from faultlens.core.text import tr
from faultlens.jobs.analysis import bearing, export, levels, listen, spectrum
from faultlens.jobs.analysis.saving import ExportAnalysisSpec, export_analysis
from faultlens.reports.analysis import traces
from faultlens.reports.analysis.bearing import bearing_analysis, frequency_table
from faultlens.reports.analysis.levels import levels_analysis, trend_analysis
from faultlens.reports.analysis.spectrum import SpectrumLook, spectrum_analysis
from faultlens.reports.figures import Analysis, Table

_PEAKS = 5  # printed where nothing else is asked for


def _selection(options: Namespace) -> Selection:
    band = options.filter and tuple(options.filter)
    return Selection(source_of(options.file, options), options.start, options.stop, band)


def _reported(tool: Callable[[Namespace, Context], Analysis]) -> Command:
    def command(options: Namespace, context: Context) -> Reply:
        source = source_of(options.file, options)
        if options.out:
            check_output(options.out, [source.file])
        analysis = tool(options, context)
        if options.out:
            export_analysis(ExportAnalysisSpec(analysis, options.out, source), context)
        return Reply("\n".join(analysis.findings))

    return command


def _geometry(name: str, elements: float, *rest: float) -> Bearing:
    if not elements.is_integer():
        raise InputError(tr("A bearing has a whole number of elements."))
    return Bearing(name, int(elements), *rest)


def _bearing_of(options: Namespace) -> Bearing | None:
    if options.bearing is None:
        return _geometry("", *options.geometry) if options.geometry else None
    from faultlens.jobs.catalogue import bearing_named

    return bearing_named(options.bearing)


def _levels_spec(options: Namespace) -> levels.LevelsSpec:
    from faultlens.jobs.catalogue import zones_named

    zones = zones_named(options.machine) if options.machine else None
    return levels.LevelsSpec(_selection(options), zones, getattr(options, "step", None))


def _baseline(
    options: Namespace, spec: spectrum.SpectrumSpec, found: Spectrum, context: Context
) -> Spectrum:
    """Of all of the earlier recording, on the same lines and in the same band."""
    if options.out:
        check_output(options.out, [options.baseline])
    source = replace(
        source_of(options.baseline, options),
        signal=options.baseline_signal or options.signal,
        sample_rate_hz=options.rate if options.baseline_rate is None else options.baseline_rate,
    )
    alike = replace(
        spec,
        selection=Selection(source, passband_hz=spec.selection.passband_hz),
        resolution_hz=float(found.frequencies_hz[1]),
        lines=None,
        band_hz=found.band_hz,
        find_band=False,
    )
    return spectrum.spectrum(alike, context)


def _spectrum(options: Namespace, context: Context) -> Analysis:
    spec = spectrum.SpectrumSpec(
        _selection(options),
        options.kind,
        options.resolution,
        options.lines,
        options.taper,
        options.overlap,
        options.peak_hold,
        options.frames,
        options.band and tuple(options.band),
        options.find_band,
    )
    own_bearing, found = _bearing_of(options), spectrum.spectrum(spec, context)
    usual_peaks = _PEAKS if options.out is None and options.cursor is None else 0
    look = SpectrumLook(
        rms=options.rms,
        scale=options.scale,
        axis=options.axis,
        quantity=options.quantity,
        high_pass_hz=options.high_pass,
        peaks=usual_peaks if options.peaks is None else max(0, options.peaks),
        cursor_hz=options.cursor,
        harmonics=options.harmonics,
        sideband_hz=options.sidebands,
        bearing=own_bearing,
        teeth=options.teeth,
        baseline=_baseline(options, spec, found, context) if options.baseline else None,
    )
    return spectrum_analysis(found, look)


def _spectrogram(options: Namespace, context: Context) -> Analysis:
    spec = spectrum.SpectrogramSpec(
        _selection(options), options.lines, options.waterfall, options.columns
    )
    shown = traces.waterfall_analysis if options.waterfall else traces.spectrogram_analysis
    return shown(spectrum.spectrogram(spec, context))


def _kurtogram(options: Namespace, context: Context) -> Analysis:
    return traces.kurtogram_analysis(*spectrum.find_kurtogram(_selection(options), context))


def _cepstrum(options: Namespace, context: Context) -> Analysis:
    spec = spectrum.SpectrumSpec(
        _selection(options), "amplitude", options.resolution, options.lines
    )
    return traces.cepstrum_analysis(*spectrum.find_cepstrum(spec, context))


def _bearing(options: Namespace, context: Context) -> Reply:
    own = _bearing_of(options)
    if not (own or (options.teeth is not None and not options.file)):
        raise InputError(tr("Give the bearing with --bearing or --geometry."))
    if not (own and options.file):
        return Reply(frequency_table(own, options.teeth, options.rpm).as_text())

    def check(options: Namespace, context: Context) -> Analysis:
        found = bearing.check_bearing(bearing.BearingSpec(_selection(options), own), context)
        analysis, table = bearing_analysis(found), frequency_table(own, options.teeth, found.rpm)
        return replace(analysis, findings=[*analysis.findings, table.as_text()])

    return _reported(check)(options, context)


def _levels(options: Namespace, context: Context) -> Analysis:
    return levels_analysis(levels.levels(_levels_spec(options), context))


def _trend(options: Namespace, context: Context) -> Analysis:
    return trend_analysis(levels.trend(_levels_spec(options), context), options.show)


def _convert(options: Namespace, context: Context) -> Reply:
    export.convert(export.ConvertSpec(_selection(options), options.out), context)
    return Reply()


def _listen(options: Namespace, context: Context) -> Reply:
    listen.listen(_selection(options), context)
    return Reply()


def _catalogue(options: Namespace, context: Context) -> Reply:
    from faultlens.jobs.catalogue import EditCatalogueSpec, edit_catalogue, named

    spec, (name, *typed) = EditCatalogueSpec(), options.bearing or options.machine or [""]
    numbers = [parse_number(text, tr("A number"), decimal_marks=".") for text in typed]
    if numbers:
        put = (
            _geometry(name, *numbers)
            if options.bearing
            else Zones(name, (numbers[0], numbers[1], numbers[2]))
        )
        spec = EditCatalogueSpec(put=put)
    elif options.remove:
        old = edit_catalogue(spec, context)
        entries: tuple[Bearing | Zones, ...] = (*old.bearings, *old.zones)
        spec = EditCatalogueSpec(remove=named(entries, options.remove))
    found = edit_catalogue(spec, context)
    header = tr("Name"), tr("Elements"), tr("Diameter"), tr("Pitch"), tr("Angle")
    bearings = [[b.name, *(f"{v:g}" for v in list(vars(b).values())[1:])] for b in found.bearings]
    zones = [[each.name, *(f"{limit:g}" for limit in each.limits)] for each in found.zones]
    tables = (
        Table(tr("Bearings"), header, bearings),
        Table(tr("Machines (mm/s RMS)"), (tr("Name"), "A/B", "B/C", "C/D"), zones),
    )
    return Reply("\n".join(table.as_text() for table in tables))


COMMANDS: dict[str, Command] = {
    "convert": _convert,
    "spectrum": _reported(_spectrum),
    "spectrogram": _reported(_spectrogram),
    "kurtogram": _reported(_kurtogram),
    "cepstrum": _reported(_cepstrum),
    "bearing": _bearing,
    "levels": _reported(_levels),
    "trend": _reported(_trend),
    "listen": _listen,
    "catalogue": _catalogue,
}
