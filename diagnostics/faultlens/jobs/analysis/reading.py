"""Opening a selection, and cutting it into blocks or frames."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import numpy as np

from faultlens.core.analysis import Band, Selection, Subject
from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.recording import Recording
from faultlens.core.text import listed, tr, tr_count
from faultlens.core.windows import BLOCK_SAMPLES, Grid, read_grid
from faultlens.io.archives import open_recording
from faultlens.jobs.notices import note_oddities
from faultlens.reports.analysis.common import band_words

FEWEST_SAMPLES, MOST_SAMPLES = 8, 2**22
_PLAIN_NAMES = "signal", "records", "table", "sound", "data", "time response"
_FILTER_ORDER = 4
_SETTLING_CYCLES = 16


def check_band(band_hz: Band, rate_hz: float, narrowest_hz: float) -> None:
    low, high = band_hz
    if not 0 <= low <= high - narrowest_hz <= high <= rate_hz / 2:
        raise InputError(
            tr(
                "the band must lie between 0 and {top:g} Hz, and be {width:g} Hz wide or more.",
                top=rate_hz / 2,
                width=narrowest_hz,
            )
        )


class _Filtered(Recording):
    """A Butterworth filter, run both ways so that nothing is delayed. Gaps stay gaps."""

    def __init__(self, inner: Recording, band_hz: Band) -> None:
        from scipy.signal import butter  # slow to import

        super().__init__(inner.source, inner.info)
        self._inner, rate, (low, high) = inner, self.sample_rate_hz, band_hz
        narrowest = _SETTLING_CYCLES * rate / MOST_SAMPLES
        check_band(band_hz, rate, narrowest)
        edges = [edge for edge in (low and max(low, narrowest), high) if 0 < edge < rate / 2]
        self._sections = np.zeros((0, 6))
        if len(edges) == 2:
            self._sections = butter(_FILTER_ORDER, edges, "bandpass", output="sos", fs=rate)
        elif edges:
            kind: Literal["highpass", "lowpass"] = "highpass" if low else "lowpass"
            self._sections = butter(_FILTER_ORDER, edges[0], kind, output="sos", fs=rate)
        self._margin = int(_SETTLING_CYCLES * rate / min([*edges, high - low]))

    def _filter_in_place(self, row: Floats) -> None:
        from scipy.signal import sosfiltfilt

        there, padding = np.isfinite(row), min(self._margin, len(row) - 1)
        if there.all():
            row[:] = sosfiltfilt(self._sections, row, padlen=padding)
        elif there.any():
            bridged = np.interp(np.arange(len(row)), np.flatnonzero(there), row[there])
            row[there] = sosfiltfilt(self._sections, bridged, padlen=padding)[there]

    def read(self, channels: range, start: int, stop: int) -> Floats:
        size, parts = self.info.record_samples, []
        for record in range(start // size * size, stop, size):
            first, last = max(record, start - self._margin), min(record + size, stop + self._margin)
            block = self._inner.read(channels, first, last).astype(np.float64)
            for row in block if len(self._sections) else ():
                self._filter_in_place(row)
            parts.append(block[:, max(0, start - first) : stop - first])
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def read_stored(self, channels: range, start: int, stop: int) -> Floats:
        return self._inner.read_stored(channels, start, stop)

    def close(self) -> None:
        self._inner.close()

    def record_labels(self) -> tuple[list[str], Integers]:
        return self._inner.record_labels()

    def record_starts_s(self) -> Floats | None:
        return self._inner.record_starts_s()


@contextmanager
def opened(selection: Selection, context: Context) -> Iterator[tuple[Recording, range]]:
    with open_recording(selection.source, context) as recording:
        note_oddities(recording, context)
        span = recording.span(selection.start_s, selection.stop_s)
        with naming(selection.source.file):
            band = selection.passband_hz
            filtered = _Filtered(recording, band) if band else recording
        yield filtered, span


def subject_of(recording: Recording, channels: range, selection: Selection) -> Subject:
    info, band = recording.info, selection.passband_hz
    start_s, stop_s = selection.start_s, selection.stop_s
    is_part = start_s is not None and stop_s is not None
    parts = (
        recording.source.file.name,
        "" if info.path in _PLAIN_NAMES else info.path,
        info.channel_name(channels[0]) if len(channels) == 1 < info.channels else "",
        f"{start_s:.6g}–{stop_s:.6g} s" if is_part else "",
        tr("filtered to {band}", band=band_words(band)) if band else "",
    )
    rpm = None if np.isnan(info.running_rpm) else info.running_rpm
    return Subject(listed(parts, "phrases"), info.unit_of(channels[0]), rpm, info.simulated)


def read_blocks(
    recording: Recording, span: range, context: Context, doing: str, unit: int = 1
) -> Iterator[Floats]:
    """Of the chosen channels. Each is a whole number of `unit` samples long."""
    step = max(1, BLOCK_SAMPLES // len(recording.channels) // unit) * unit
    for start in span[::step]:
        context.progress((start - span.start) / len(span), doing)
        yield recording.read(recording.channels, start, min(start + step, span.stop))


def frame_grid(
    recording: Recording, span: range, wanted: int, overlap: float = 0.5
) -> tuple[Grid, int]:
    """Frames of the wanted length, or as long as the span and its records allow."""
    record = recording.info.record_samples
    size = min(wanted, len(span), record)
    if not Grid.over(recording, span, size, max(1, size // 2)):  # it lies across two records
        cut = span.stop // record * record
        span = max(range(span.start, cut), range(cut, span.stop), key=len)
        size = min(size, len(span))
    if size < FEWEST_SAMPLES:
        raise InputError(
            tr("{file}: the span is too short for a spectrum.", file=recording.source.file)
        )
    grid = Grid.over(recording, span, size, max(1, int(size * (1 - overlap))))
    return grid or Grid.over(recording, span, size, size // 2), size


def no_signal(file: Path) -> InputError:
    return InputError(tr("{file}: the signal is missing or flat all through the span.", file=file))


def is_sound(frames: Floats) -> np.ndarray:
    low, high = frames.min(-1), frames.max(-1)
    return np.asarray(np.isfinite(low) & np.isfinite(high) & (low < high))


def sound_frames(
    recording: Recording, grid: Grid, size: int, most: int | None, context: Context
) -> Iterator[Floats]:
    """Blocks of frames of the first chosen channel, at most `most` of them, spread evenly."""
    every, used, gaps = -(-len(grid) // (most or len(grid))), 0, 0
    for share, windows in read_grid(
        recording, recording.channels[:1], grid, size, every, as_views=True
    ):
        frames = windows.samples[:, 0]
        sound = is_sound(frames)
        used, gaps = used + int(sound.sum()), gaps + int((~sound).sum())
        if sound.any():
            yield frames if sound.all() else frames[sound]
        context.progress(share, tr("Averaging the spectrum"))
    if not used:
        raise no_signal(recording.source.file)
    if gaps:
        context.notice(
            tr_count(
                "{count} missing or flat frame was left out of the spectrum.",
                "{count} missing or flat frames were left out of the spectrum.",
                gaps,
            )
        )
