"""How verdicts are worded and coloured, in the table and along the time axis."""

import numpy as np

from faultlens.core.arrays import Flags, Integers
from faultlens.core.labels import means_normal
from faultlens.core.text import tr
from faultlens.core.verdicts import ALL_CHANNELS, Scanned, Status, Verdicts
from faultlens_desktop.plots.bands import Band

_MOST_COLUMNS = 500
_NORMAL, _NAMED, _INVALID, _UNKNOWN = range(4)  # the highest shows where several share a pixel
_PER_RANK = 1024


def status_word(status: Status) -> str:
    return (tr("Known"), tr("Invalid"), tr("Unknown"))[status]


def is_normal(scanned: Scanned, verdicts: Verdicts, status: Integers) -> Flags:
    normal_classes = np.array([means_normal(name) for name in scanned.class_names])
    return np.asarray((status == Status.KNOWN) & normal_classes[verdicts.labels])


def _codes(scanned: Scanned, verdicts: Verdicts, threshold: float) -> Integers:
    status = verdicts.status(threshold)
    rank = np.select(
        [status == Status.UNKNOWN, status == Status.INVALID, is_normal(scanned, verdicts, status)],
        [_UNKNOWN, _INVALID, _NORMAL],
        _NAMED,
    )
    return np.asarray(rank * _PER_RANK + np.where(status == Status.KNOWN, verdicts.labels, 0))


def _look(code: int, class_names: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    rank, label = divmod(code, _PER_RANK)
    if rank == _UNKNOWN:
        return "unknown", (f"? {status_word(Status.UNKNOWN)}", "?")
    if rank == _INVALID:
        return "error", (f"× {status_word(Status.INVALID)}", "×")
    name = class_names[label]
    return ("line", (name,)) if rank == _NORMAL else ("accent", (name, name[0]))


class VisibleVerdicts:
    """The verdicts in a stretch of time, merged so that there are never more than can be seen."""

    def __init__(self, scanned: Scanned, threshold: float, span_s: tuple[float, float]) -> None:
        self._scanned = scanned
        rate, size = scanned.sample_rate_hz, scanned.window_samples
        start, stop = (int(seconds * rate) for seconds in span_s)
        rows = np.searchsorted(scanned.verdicts.starts, [start - size, stop + 1])
        self._verdicts = scanned.verdicts[slice(*rows)]
        self._codes = _codes(scanned, self._verdicts, threshold)
        self._column_samples = max(1, (stop - start) // _MOST_COLUMNS)

    def bands(self, channel: int | None, lane: int | None, in_full: bool) -> list[Band]:
        """Of one channel, or the gravest of all. In full, normal ones and initials show too."""
        starts, codes = self._verdicts.starts, self._codes
        if channel is not None:
            own = (self._verdicts.channels == channel) | (self._verdicts.channels == ALL_CHANNELS)
            starts, codes = starts[own], codes[own]
        if not len(starts):
            return []
        columns = np.flatnonzero(np.diff(starts // self._column_samples, prepend=-1))
        gravest = np.maximum.reduceat(codes, columns)
        runs = np.flatnonzero(np.diff(gravest, prepend=-1))
        firsts = columns[runs]
        lasts = np.append(firsts[1:], len(starts)) - 1
        rate, size = self._scanned.sample_rate_hz, self._scanned.window_samples
        looks = {}
        for code in set(gravest.tolist()):
            colour, words = _look(code, self._scanned.class_names)
            if in_full or code // _PER_RANK != _NORMAL:
                looks[code] = colour, words if in_full else words[:1]
        return [
            Band(first / rate, (last + size) / rate, *looks[code], lane)
            for first, last, code in zip(
                starts[firsts].tolist(), starts[lasts].tolist(), gravest[runs].tolist(), strict=True
            )
            if code in looks
        ]
