"""Overall levels, their severity zone, and their trend."""

from collections.abc import Sequence

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.findings import Levels, Trend
from faultlens.core.machinery import ZONE_LETTERS
from faultlens.core.text import listed, tr
from faultlens.reports.analysis.common import axis_around, band_words, titled, unit_words
from faultlens.reports.figures import Analysis, Axis, Chart, Series

_MOST_DOTS = 400
_HOUR_S = 3600


def measure_names() -> dict[str, str]:
    return {
        "rms": tr("RMS"),
        "peak": tr("Peak"),
        "crest": tr("Crest factor"),
        "kurtosis": tr("Kurtosis"),
        "velocity_mm_s": tr("Velocity"),
    }


def _unit_of(measure: str, units: Sequence[str | None]) -> str:
    if measure not in ("rms", "peak"):
        return "mm/s" if measure == "velocity_mm_s" else tr("ratio")
    return unit_words(units[0]) if len(set(units)) == 1 else tr("each channel's own unit")


def _zones(levels: Levels) -> np.ndarray:
    velocity = levels.values["velocity_mm_s"]
    if not levels.zones:
        return np.full(velocity.shape, "")
    return np.where(
        np.isnan(velocity), "", np.array(list(ZONE_LETTERS))[levels.zones.places(velocity)]
    )


def _why_no_zone(levels: Levels) -> list[str]:
    if levels.why_no_velocity:
        return [tr("No velocity or zone is given, because {cause}.", cause=levels.why_no_velocity)]
    return [] if levels.zones else [tr("For a severity zone, choose the kind of machine.")]


def _zone_words(zone: str) -> str:
    meanings = {
        "A": tr("Zone A: as new"),
        "B": tr("Zone B: fit for long running"),
        "C": tr("Zone C: not fit for long running"),
        "D": tr("Zone D: can do damage"),
    }
    return meanings.get(zone, "")


def _limits(levels: Levels, across: Axis) -> list[Series]:
    names = ("A/B", "B/C", "C/D") if levels.zones else ()
    limits = levels.zones.limits if levels.zones else ()
    ends = np.array([across.low, across.high])
    return [Series(n, "dashed", ends, np.full(2, at)) for n, at in zip(names, limits, strict=True)]


def _columns(levels: Levels) -> dict[str, np.ndarray]:
    units = np.array([unit or "" for unit in levels.units])
    simulated = np.array(int(levels.subject.simulated))
    named = {"channel": np.array(levels.channels), **levels.values, "zone": _zones(levels)}
    return named | {"unit": units, "simulated": simulated}


def levels_analysis(levels: Levels) -> Analysis:
    lines, zones = [], _zones(levels)[0]
    for row, name in enumerate(levels.channel_names):
        rms, peak, crest, kurtosis, velocity = (own[0, row] for own in levels.values.values())
        sizes = tr(
            "RMS {rms:.5g} {unit}, peak {peak:.5g} {unit}",
            rms=rms,
            peak=peak,
            unit=unit_words(levels.units[row]),
        )
        shape = tr(
            "crest factor {crest:.4g}, kurtosis {kurtosis:.4g}", crest=crest, kurtosis=kurtosis
        )
        speed = tr(
            "{value:.4g} mm/s RMS in {band}",
            value=velocity,
            band=band_words(levels.velocity_band_hz),
        )
        words = [sizes, shape, "" if np.isnan(velocity) else speed, _zone_words(zones[row])]
        text = listed(words, "phrases") if rms > 0 else tr("missing or flat")
        lines.append(f"{name}: {text}")
    has_velocity = not levels.why_no_velocity
    measure = "velocity_mm_s" if has_velocity else "rms"
    heights = np.nan_to_num(levels.values[measure][0])
    across = Axis("", -1, len(heights), list(enumerate(levels.channel_names)))
    edges = (np.arange(len(heights))[:, None] + [-0.3, 0.3]).ravel()
    series = [
        Series("", "bars", edges, np.stack([heights, 0 * heights], 1).ravel()[:-1], plain=True)
    ]
    series += _limits(levels, across) if has_velocity else []
    name = f"{tr('RMS')} ({_unit_of(measure, levels.units)})"
    upright = axis_around(name, np.concatenate([each.y for each in series]), from_zero=True)
    chart = Chart(titled(tr("Levels"), levels.subject), across, upright, series)
    return Analysis(chart, _columns(levels), [*lines, *_why_no_zone(levels)])


def trend_places(trend: Trend) -> tuple[str, Floats]:
    """The name of the axis, and where each step lies along it."""
    if trend.elapsed_s is not None and (np.diff(trend.elapsed_s) > 0).all():
        length = 24 * _HOUR_S if trend.elapsed_s[-1] > 72 * _HOUR_S else _HOUR_S
        if trend.elapsed_s[-1] < _HOUR_S:
            return tr("Time (s)"), trend.elapsed_s
        return tr("Hours") if length == _HOUR_S else tr("Days"), trend.elapsed_s / length
    return (
        (tr("Time (s)"), trend.starts_s)
        if trend.records is None
        else (tr("Record number"), trend.records)
    )


def _change(name: str, values: Floats) -> list[str]:
    if not len(there := values[np.isfinite(values)]):
        return [f"{name}: {tr('missing or flat')}"]
    first, last = there[[0, -1]]
    return [
        tr(
            "{name}: {first:.4g} at first, {last:.4g} at the end, {top:.4g} at most",
            name=name,
            first=first,
            last=last,
            top=there.max(),
        )
    ]


def trend_analysis(trend: Trend, measure: str) -> Analysis:
    levels, (name, places) = trend.levels, trend_places(trend)
    across, values = axis_around(name, places), levels.values[measure].T
    several, style = len(values) > 1, "points" if len(places) <= _MOST_DOTS else "trace"
    series = [
        Series(own_name if several else "", style, places, own, plain=not several)  # type: ignore[arg-type]
        for own_name, own in zip(levels.channel_names, values, strict=True)
    ]
    is_velocity = measure == "velocity_mm_s"
    series += _limits(levels, across) if is_velocity else []
    what = measure_names()[measure]
    unit = _unit_of(measure, levels.units)
    upright = axis_around(f"{what} ({unit})", np.concatenate([s.y for s in series]), from_zero=True)
    chart = Chart(titled(tr("Trend"), levels.subject), across, upright, series)
    where: dict[str, np.ndarray] = {"start_s": trend.starts_s.round(9)}
    if trend.records is not None:
        where["record"] = trend.records.astype(int)
        where |= {"file": np.array(trend.files)[where["record"]]} if trend.files else {}
    if trend.elapsed_s is not None:
        where["elapsed_s"] = trend.elapsed_s.round(6)
    columns = {key: own[:, None] for key, own in where.items()} | _columns(levels)
    lines = [
        line
        for channel, own_unit, own in zip(levels.channel_names, levels.units, values, strict=True)
        for line in _change(f"{channel}, {what} ({_unit_of(measure, [own_unit])})", own)
    ]
    return Analysis(
        chart,
        columns,
        lines if not is_velocity else _why_no_zone(levels) + lines * (not levels.why_no_velocity),
    )
