"""Finding impacts in a signal: the band that holds them, and the rhythm at which they come."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage

from faultlens.core.arrays import Floats
from faultlens.core.findings import FaultEvidence, Kurtogram
from faultlens.signal.bands import end_taper, power_of

_FEWEST_LINES = 48
_LEVELS = 4  # a narrower band could not carry a bearing's rhythm
_LOWEST_SHARE = 0.02  # of the spectrum; below lie the shaft's own tones
_HARMONICS = np.arange(1, 4)
_SLIPS = np.linspace(0.98, 1.02, 81)
_FLOOR_LINES = 129


def _bands(lines: int) -> Iterator[tuple[int, int, int]]:
    """A level, and the first and last line of each band in it. Neighbours overlap by half."""
    for level in range(_LEVELS + 1):
        halves = 2 ** (level + 1)
        for first in range(halves - 1):
            low = max(1, int(lines * _LOWEST_SHARE), lines * first // halves)
            yield level, low, lines * (first + 2) // halves


def _unit_lines(frames: Floats) -> np.ndarray:
    centred = frames - frames.mean(-1, keepdims=True)
    # The step from a frame's end to its start would otherwise be an impact in every quiet band.
    return np.asarray(fft.rfft(centred / np.abs(centred).max() * end_taper(frames.shape[-1])))


def kurtogram(frames: Floats, sample_rate_hz: float) -> Kurtogram:
    """The median over the frames counts, so that one electrical spike cannot capture it."""
    lines = _unit_lines(frames)
    line_hz, rows = sample_rate_hz / frames.shape[-1], []
    for level, low, high in _bands(lines.shape[-1] - 1):
        if high - low >= _FEWEST_LINES or not level:
            power = power_of(fft.ifft(lines[:, low:high], fft.next_fast_len(2 * (high - low))))
            ends = power.shape[-1] // 16
            power = power[:, ends : power.shape[-1] - ends].astype(np.float64) + 1e-300
            power /= power.mean(-1, keepdims=True)
            rows.append(
                (level, low * line_hz, high * line_hz, np.median(np.square(power).mean(-1)) - 2)
            )
    return Kurtogram(*np.array(rows).T)


@dataclass(frozen=True)
class _Envelope:
    band_hz: tuple[float, float]
    orders: Floats
    above_floor_db: Floats


def _envelopes(
    frames: Floats, rate_hz: float, shaft_hz: float, top_order: float
) -> Iterator[_Envelope]:
    """The spectrum of the squared envelope, in each band that is wide enough to carry it."""
    lines, line_hz = _unit_lines(frames), rate_hz / frames.shape[-1]
    top = int(top_order * shaft_hz / line_hz)
    for _, low, high in _bands(lines.shape[-1] - 1):
        if high - low >= top:
            size = fft.next_fast_len(high - low + top + 1)
            power = power_of(fft.ifft(lines[:, low:high], size))
            swell = power / (power.mean(-1, keepdims=True) + np.float32(1e-30)) - 1
            tapered = swell * np.hanning(size).astype(np.float32)
            spectrum = power_of(fft.rfft(tapered, 2 * size)[:, : 2 * top]).mean(0) + 1e-20
            # A signal without noise has no floor, and its rounding must not pass for peaks.
            floor = ndimage.median_filter(spectrum, _FLOOR_LINES) + 1e-6 * size
            orders = np.arange(2 * top) * line_hz / 2 / shaft_hz
            yield _Envelope(
                (low * line_hz, high * line_hz), orders, 10 * np.log10(spectrum / floor)
            )


def _evidence(fault: str, order: float, envelope: _Envelope, shaft_hz: float) -> FaultEvidence:
    places = order * _SLIPS[:, None] * _HARMONICS
    heights = np.interp(places, envelope.orders, envelope.above_floor_db).clip(0)
    heights[np.abs(places - places.round()) < 0.04 + 0.002 * places] = 0  # the shaft's own
    # One tall line is never enough: the fundamental and another harmonic must both be there.
    scores = (np.minimum(heights[:, 0], heights[:, 1:].max(1)) + heights.mean(1)) / 2
    best = int(scores.argmax())
    found_hz, harmonics_db = float(places[best, 0]) * shaft_hz, tuple(heights[best].tolist())
    return FaultEvidence(
        fault, order * shaft_hz, found_hz, harmonics_db, float(scores[best]), envelope.band_hz
    )


def weigh_faults(
    frames: Floats, rate_hz: float, shaft_hz: float, orders: Mapping[str, float]
) -> list[FaultEvidence]:
    """Each fault in the band that shows it best. Empty if no band is wide enough."""
    envelopes = list(_envelopes(frames, rate_hz, shaft_hz, 3.5 * max(orders.values())))
    return [
        max(
            (_evidence(fault, order, each, shaft_hz) for each in envelopes),
            key=lambda e: e.score_db,
        )
        for fault, order in (orders.items() if envelopes else ())
    ]
