"""A steady machine's events: verdicts that persist, and changes while they do."""

from collections import Counter, deque
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from faultlens.core.arrays import Flags, Floats
from faultlens.core.assets import Limits
from faultlens.core.events import Capture, Event
from faultlens.core.stream import Block, Stream
from faultlens.core.verdicts import Status, Verdicts
from faultlens.monitoring.critic import Critic
from faultlens.monitoring.persistence import Persistence
from faultlens.monitoring.readings import Reading
from faultlens.signal.bands import band_edges, band_levels
from faultlens.signal.likeness import steady_likeness

_UNKNOWN = -1
_MOST_VALUES = 2**21  # in an event's waveform
_AGAIN_AFTER_S = 3600
_BANDS = 32
_LIKENED_CHANNELS = 6


@dataclass(frozen=True)
class _Seen:
    start_s: float
    time: float
    file: str
    file_start_s: float
    verdicts: Verdicts
    codes: np.ndarray  # for each lane: its class, or `_UNKNOWN`


@dataclass(frozen=True)
class _Character:
    """Of the latest event, on the channels that showed it."""

    lane: int
    rows: slice
    code: int
    levels_db: Floats
    reach_db: float


def _levels_db(windows: Floats) -> Floats:
    lines = windows.shape[-1] // 2
    return band_levels(windows, band_edges(lines, min(_BANDS, lines // 2)))


def _distance_db(levels_db: Floats, centre_db: Floats) -> Floats:
    return np.asarray(np.sqrt(np.square(levels_db - centre_db).mean((-1, -2))))


def _of_one_kind(levels_db: Floats) -> Flags:
    """The windows that are like the most typical, since one fault may give way to another."""
    distances = np.array(
        [_distance_db(levels_db, own) for own in levels_db[:: 1 + len(levels_db) // 40]]
    )
    spreads = np.quantile(distances, 0.4, axis=1, method="higher")
    return np.asarray(distances[spreads.argmin()] <= 2 * spreads.min() + 1)


class Episodes:
    def __init__(self, stream: Stream, limits: Limits, critic: Critic, windows: int) -> None:
        self._stream, self._critic, self._windows = stream, critic, windows
        self._lanes = len(stream.channels) if critic.per_channel else 1
        self._is_fault = np.array([limits.is_fault(name) for name in critic.class_names])
        most = max(3, _MOST_VALUES // (len(stream.channels) * critic.window_samples))
        self._seen: deque[_Seen] = deque(maxlen=windows)
        self._samples: deque[Floats] = deque(maxlen=min(windows, most))
        self.start_afresh()

    def start_afresh(self) -> None:
        self.unusual = Persistence(self._lanes, self._windows)
        self._changed = Persistence(1, self._windows)
        self._reported = np.zeros(self._lanes, bool)
        self._latest: tuple[Event, _Character] | None = None

    def assess(self, reading: Reading, block: Block) -> Event | None:
        if reading.is_stopped or reading.is_coasting:
            self.start_afresh()
            return None
        assert reading.verdicts
        status, event = reading.verdicts.status(self._critic.threshold), None
        if not reading.is_disturbed and (status != Status.INVALID).any():
            codes = np.where(status == Status.UNKNOWN, _UNKNOWN, reading.verdicts.labels)
            flags = (status != Status.INVALID) & ((codes == _UNKNOWN) | self._is_fault[codes])
            place = block.piece.name, reading.start / self._stream.sample_rate_hz
            self._seen.append(_Seen(reading.start_s, reading.time, *place, reading.verdicts, codes))
            self._samples.append(reading.samples)
            event = self._weigh(flags, reading, block.rpm)
        reading.episode = self._latest[0] if self._latest else None
        reading.unusual_lanes = self.unusual.holds
        reading.is_unusual = bool(self._latest) or (False if self.unusual.is_over else None)
        return event

    def _weigh(self, flags: Flags, reading: Reading, rpm: float) -> Event | None:
        holds = self.unusual.add(flags)
        if not holds.any():
            self._latest, self._reported = None, holds
            return None
        history = np.array(self.unusual.flags)[-len(self._seen) :]
        if not self._latest and not (holds & flags).any():  # it was recalled, and may be over
            return None
        if self._latest:
            event, known = self._latest
            differs = flags[known.lane] and self._differs(known, reading.samples)
            if self._changed.add(np.array([differs]))[0]:
                return self._event(known.lane, np.array(self._changed.flags)[:, 0], rpm)
            is_due = reading.time - event.time > _AGAIN_AFTER_S or not holds[known.lane]
            has_spread = (holds & ~self._reported).any()
            if len(self._changed.flags) < self._windows or not (is_due or has_spread):
                return None
            holds = holds & ~self._reported if has_spread else holds
        novelty = np.nansum([seen.verdicts.novelty for seen in self._seen], 0)
        lane = int(np.where(holds & history.any(0), novelty, -1).argmax())
        return self._event(lane, history[:, lane], rpm)

    def _differs(self, known: _Character, samples: Floats) -> bool:
        if self._seen[-1].codes[known.lane] != known.code:
            return True
        return bool(_distance_db(_levels_db(samples[known.rows]), known.levels_db) > known.reach_db)

    def _offsets(self, back: list[int]) -> tuple[int, ...]:
        """Windows from different files never touch."""
        seen, rate = [self._seen[at] for at in back], self._stream.sample_rate_hz
        breaks = np.cumsum([0, *(a.file != b.file for a, b in pairwise(seen))]).tolist()
        return tuple(
            round((own.start_s - seen[0].start_s) * rate) + n
            for own, n in zip(seen, breaks, strict=True)
        )

    def _event(self, lane: int, flags: Flags, rpm: float) -> Event:
        """From the latest windows, of which `flags` says which belong to it."""
        stream, back = self._stream, (np.flatnonzero(flags) - len(flags)).tolist()
        code = Counter(int(self._seen[at].codes[lane]) for at in back).most_common(1)[0][0]
        alike = [self._seen[at] for at in back if self._seen[at].codes[lane] == code]
        typical = sorted(alike, key=lambda seen: seen.verdicts.novelty[lane])[len(alike) // 2]
        rows = slice(lane, lane + 1) if self._critic.per_channel else slice(None)
        held = np.array([at for at in back if -at <= len(self._samples)])
        windows = np.array([self._samples[at] for at in held])
        levels_db = _levels_db(windows[:, rows])
        kept = _of_one_kind(levels_db)
        held, windows, levels_db = held[kept], windows[kept], levels_db[kept]
        centre_db = np.median(levels_db, 0)
        spread_db = float(np.median(_distance_db(levels_db, centre_db)))
        peaks = np.abs(windows[:, rows] - windows[:, rows].mean(-1, keepdims=True)).max((0, 2))
        row, first = lane + int(peaks.argmax()), self._seen[back[0]]
        event = Event(
            "steady",
            first.start_s,
            self._seen[-1].start_s - first.start_s + windows.shape[-1] / stream.sample_rate_hz,
            first.time,
            first.file,
            first.file_start_s,
            stream.channels[row],
            stream.names[row],
            float(peaks.max()),
            stream.units[row],
            rpm=None if np.isnan(rpm) else rpm,
            simulated=stream.simulated,
            likeness=tuple(steady_likeness(windows[:, rows][:, :_LIKENED_CHANNELS]).tolist()),
            capture=replace(Capture.of(windows, stream), offsets=self._offsets(held.tolist())),
            **self._critic.opinion(typical.verdicts, lane),
        )
        reach_db = max(1.4 * spread_db, spread_db + 0.7)
        self._latest = event, _Character(lane, rows, code, centre_db, reach_db)
        self._reported = self._reported | self.unusual.holds
        self._changed = Persistence(1, self._windows)
        return event
