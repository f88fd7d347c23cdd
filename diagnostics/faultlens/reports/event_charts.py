"""An event's waveform, its spectrum against a class, and events along the clock."""

from collections.abc import Sequence
from datetime import tzinfo

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.events import Capture, Event
from faultlens.core.reasons import BandSpectrum
from faultlens.core.text import tr
from faultlens.reports.analysis.common import axis_around, unit_words
from faultlens.reports.event_wording import amount
from faultlens.reports.figures import Axis, Chart, Series
from faultlens.reports.trend_chart import clock_axis
from faultlens.signal.extremes import Extremes

_COLUMNS, _MOST_LANES = 1200, 16
_MOST_SENSORS, _TIME_CELLS = 8, 400
_WINDOWS_SHOWN = 3


def waveform_chart(event: Event, capture: Capture, alone: bool = False) -> Chart:
    """The channels that it was largest on, or the strongest `alone`."""
    samples = np.ma.masked_invalid(np.concatenate(list(capture.samples[:_WINDOWS_SHOWN]), 1))
    centred = (samples - samples.mean(1, keepdims=True)).filled(np.nan)
    peaks = np.fmax.reduce(np.abs(centred), 1, initial=1e-30)
    rows = (
        [event.channel - capture.first_channel]
        if alone
        else sorted(np.argsort(-peaks)[:_MOST_LANES].tolist())
    )
    found, reach = Extremes(len(rows), centred.shape[1], _COLUMNS), float(peaks[rows].max())
    found.add(centred[rows], 0)
    times_ms = (
        1000
        * (np.arange(found.lows.shape[1]).repeat(2) * found.per_column - capture.lead)
        / capture.sample_rate_hz
    )
    values = np.stack([found.lows, found.highs], -1).reshape(len(rows), -1)
    across = Axis(tr("Time (ms)"), float(times_ms[0]), float(times_ms[-1]))
    if len(rows) == 1:
        series = [Series("", "trace", times_ms, values[0], plain=True)]
        return Chart(
            capture.names[rows[0]], across, Axis(unit_words(event.unit), -reach, reach), series
        )
    series = [
        Series("", "trace", times_ms, own / (2 * reach) - lane, plain=True)
        for lane, own in enumerate(values)
    ]
    upright = Axis(
        "",
        0.5 - len(rows),
        0.5,
        [(-lane, capture.names[row][:28]) for lane, row in enumerate(rows)],
    )
    return Chart(
        tr("Waveforms, each ±{size}", size=amount(reach, event.unit)), across, upright, series
    )


def spectrum_chart(spectrum: BandSpectrum, nearest: str) -> Chart:
    assert spectrum.levels_db is not None
    channel, hz = spectrum.telling_channel, spectrum.edges_hz.repeat(2)[1:-1]
    series = [
        Series(tr("This event"), "line", hz, spectrum.levels_db[channel].repeat(2), plain=True)
    ]
    if likeness := spectrum.likeness:
        both = np.concatenate(
            [likeness.low_db[channel].repeat(2), [np.nan], likeness.high_db[channel].repeat(2)]
        )
        series.append(
            Series(
                tr("Range of “{name}”", name=nearest[:24]),
                "dashed",
                np.concatenate([hz, hz[:1], hz]),
                both,
            )
        )
    name = tr("dB re 1 ({unit})²/Hz", unit=spectrum.unit or tr("raw"))
    upright = axis_around(name, np.concatenate([each.y for each in series]))
    title = tr("Spectrum of {channel}", channel=spectrum.channel_names[channel])
    return Chart(title, Axis(tr("Frequency (Hz)"), 0, float(hz[-1])), upright, series)


def place_chart(event: Event, capture: Capture) -> Chart | None:
    """Seen from above."""
    if not event.region_m:
        return None
    heard = {channel - capture.first_channel for channel, _ in event.arrivals}
    placed = [(*at[:2], row in heard) for row, at in enumerate(capture.positions_m) if at]
    x, y, has_heard = np.array(placed, float).T
    across, along = np.array(event.region_m[:2])
    series = [
        Series(tr("Likely region"), "dashed", across[[0, 1, 1, 0, 0]], along[[0, 0, 1, 1, 0]]),
        Series(tr("Heard it"), "dots", x[has_heard > 0], y[has_heard > 0]),
        Series(tr("Did not"), "crosses", x[has_heard == 0], y[has_heard == 0], plain=True),
    ]
    ends = {"x": np.concatenate([x, across]), "y": np.concatenate([y, along])}
    first, second = (
        Axis(tr("{axis} (m)", axis=name), own.min() - 1, own.max() + 1)
        for name, own in ends.items()
    )
    return Chart(tr("Sensors, from above"), first, second, series)


def timeline_chart(
    times: Floats, names: Sequence[str], zone: tzinfo, title: str, most_ticks: int = 7
) -> Chart:
    """A dot for each moment at which there were any, on a row for each name."""
    known, codes, counts = np.unique(
        np.array(names, object), return_inverse=True, return_counts=True
    )
    order, across = (
        np.argsort(-counts, kind="stable")[:_MOST_SENSORS],
        clock_axis(times.min(), times.max(), zone, most_ticks),
    )
    cells = ((times - times.min()) / across.high * _TIME_CELLS).round()
    rows = [np.unique(cells[codes == code]) * across.high / _TIME_CELLS for code in order]
    heights = np.concatenate([np.full(len(own), -float(n)) for n, own in enumerate(rows)])
    upright = Axis(
        "", 0.5 - len(order), 0.5, [(-n, str(known[code])[:28]) for n, code in enumerate(order)]
    )
    return Chart(
        title, across, upright, [Series("", "dots", np.concatenate(rows), heights, plain=True)]
    )
