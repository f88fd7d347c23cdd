"""The burst trigger: short-term levels against a background, over any cut of the stream."""

from dataclasses import dataclass, replace

import numpy as np

from faultlens.core.arrays import Flags, Floats
from faultlens.signal.background import STRETCH_FRAMES, Background
from faultlens.signal.loudness import BAND, BAND_FRAMES, PEAK, WIDE, WIDE_FRAMES, Loudness

_FIRST_FRAMES = 1000  # heard before any is examined, unless the signal ends sooner
_PERIOD = 10 * STRETCH_FRAMES  # between changes of the background
_CALM_FRAMES, _TAIL_FRAMES = 100, 50
_BEFORE = slice(-56, -WIDE_FRAMES)  # a new strike in a ring-down must rise above these frames
_MOST_RISE_DB = 8.0
_LAST_FRAMES = 6
_MOST_FRAMES_BACK = 30
_CREST_DB = np.array([9, 0, 9])[:, None]  # from a floor for peaks to one for each measure


def frame_samples(rate_hz: float, record_samples: int | None) -> int:
    """A millisecond, within what the rate and the records allow."""
    return max(2, min(round(rate_hz / 1000), 1024, (record_samples or 2**30) // 96))


@dataclass
class Burst:
    """Positions are in samples."""

    noticed: int
    onset: int
    stop: int
    usual_db: Floats  # measures x channels
    threshold_db: Floats
    loudest_db: Floats
    last_db: Floats  # none, if the signal ended first

    @property
    def heard(self) -> Flags:
        return np.asarray((self.loudest_db > self.threshold_db).any(0))

    @property
    def rise_db(self) -> Floats:
        return np.nan_to_num(self.loudest_db - self.usual_db, nan=-np.inf)

    @property
    def is_low_pitched(self) -> bool:
        return not (self.loudest_db > self.threshold_db)[[BAND, PEAK]].any()

    def fades(self, row: int) -> bool:
        measure = WIDE if self.is_low_pitched else BAND
        last, usual = self.last_db[measure, row], self.usual_db[measure, row]
        scatter = self.threshold_db[measure, row] - usual
        return not last > max(
            self.loudest_db[measure, row] - min(scatter, _MOST_RISE_DB), usual + 1
        )


class BurstTrigger:
    def __init__(
        self, channels: int, rate_hz: float, frame: int, after: int, least_db: float, floor: float
    ) -> None:
        """A burst lasts for `after` samples from its onset. `floor` is the least peak."""
        self._channels, self._rate_hz, self._frame, self._after = channels, rate_hz, frame, after
        self._least_db = least_db
        self._floor_db = 20 * np.log10(max(floor, 1e-18)) - _CREST_DB
        self._background: Background | None = None
        self._period: list[tuple[Floats, Flags]] = []
        self._waiting: Floats = np.zeros((3, channels, 0))
        self._recent: Floats = np.full((3, channels, -_BEFORE.start), np.nan)
        self.pending: Burst | None = None
        self.examined = 0
        self.restart(0, joins=False)

    def restart(self, position: int, joins: bool) -> None:
        """After a flush. The background is kept, and a ring-down too if the runs join."""
        shift, self.examined = position - self.examined, position
        self._loudness = Loudness(self._channels, self._rate_hz, self._frame)
        if joins:
            self._armed_at += shift
            self._hot_at += shift
        else:
            self._armed_at: int = position
            self._hot_at: int = position - (_CALM_FRAMES + 1) * self._frame

    def carry_on(self, shift: int, cut: Burst | None) -> None:
        """As if there had been no flush, which cut this burst short. Positions move by `shift`."""
        self.examined += shift
        self._armed_at += shift
        self._hot_at += shift
        if cut:
            self.pending = replace(
                cut, noticed=cut.noticed + shift, onset=cut.onset + shift, stop=cut.stop + shift
            )

    @property
    def is_holding(self) -> bool:
        return bool(self.pending or self._waiting.size)

    @property
    def settled(self) -> int:
        """No burst that is yet to be given has its onset before this."""
        frames = _MOST_FRAMES_BACK + 2 * WIDE_FRAMES
        return (self.pending.noticed if self.pending else self.examined) - frames * self._frame

    def take(self, samples: Floats, flush: bool = False) -> list[Burst]:
        """The bursts that are now whole, or are as whole as they will be."""
        self._waiting = np.concatenate([self._waiting, self._loudness(samples)], -1)
        count = self._waiting.shape[-1]
        if not self._background and count >= (1 if flush else _FIRST_FRAMES):
            self._background = Background(self._waiting[..., :_FIRST_FRAMES], self._least_db)
        whole: list[Burst] = []
        while self._background and self._waiting.size:
            room = _PERIOD - sum(len(quiet) for _, quiet in self._period)
            levels, self._waiting = self._waiting[..., :room], self._waiting[..., room:]
            self._period.append((levels, self._examine(levels, self._background, whole)))
            if levels.shape[-1] == room:
                parts = zip(*self._period, strict=True)
                self._background.learn(*(np.concatenate(own, -1) for own in parts))
                self._period = []
        if flush and self.pending:
            whole.append(self.pending)
            self.pending = None
        return whole

    def _examine(self, levels: Floats, background: Background, whole: list[Burst]) -> Flags:
        """Returns which of these frames are quiet."""
        threshold = np.maximum(background.threshold_db, self._floor_db)
        over, low = levels > threshold[..., None], (2 * background.usual_db + threshold) / 3
        rise = np.fmin(threshold - background.usual_db, _MOST_RISE_DB)
        starts = self.examined + self._frame * np.arange(levels.shape[-1])
        history = np.concatenate([self._recent, levels], -1)
        kept, tail = self._recent.shape[-1], _TAIL_FRAMES * self._frame
        is_quiet = starts >= max(self._armed_at, self._hot_at + tail)
        self._follow(levels, starts, whole)
        for frame in np.flatnonzero(over.any((0, 1))).tolist():
            at, so_far = int(starts[frame]), history[..., : kept + frame + 1]
            is_calm, self._hot_at = at - self._hot_at > _CALM_FRAMES * self._frame, at
            is_quiet[frame : frame + _TAIL_FRAMES] = False
            if at >= self._armed_at and _is_new(so_far, over[..., frame], low, rise, is_calm):
                back = _frames_back(so_far, over[..., frame], low) * self._frame
                onset, now = max(at - back, self._armed_at), levels[..., frame]
                self._armed_at = max(onset + self._after, at + self._frame)
                usual = background.usual_db
                self.pending = Burst(at, onset, self._armed_at, usual, threshold, now, now * np.nan)
                is_quiet[frame:] &= starts[frame:] >= self._armed_at
                self._follow(levels[..., frame:], starts[frame:], whole)
        self._recent, self.examined = history[..., -kept:], int(starts[-1]) + self._frame
        return is_quiet

    def _follow(self, levels: Floats, starts: np.ndarray, whole: list[Burst]) -> None:
        if not (burst := self.pending):
            return
        own = levels[..., starts < burst.stop]
        burst.loudest_db = np.fmax(burst.loudest_db, np.fmax.reduce(own, -1))
        ending = own[..., starts[: own.shape[-1]] >= burst.stop - _LAST_FRAMES * self._frame]
        burst.last_db = np.fmax(burst.last_db, np.fmax.reduce(ending, -1, initial=-np.inf))
        if starts[-1] + self._frame >= burst.stop:
            whole.append(burst)
            self.pending = None


def _is_new(
    history: Floats, is_over: Flags, low_db: Floats, rise_db: Floats, is_calm: bool
) -> bool:
    """Rather than a ring-down, or a raised level that hovers at the threshold."""
    before, now = history[is_over][:, _BEFORE], history[is_over][:, -1]
    was_low = (before > low_db[is_over][:, None]).mean(1) < 0.5
    rises = now > np.fmax.reduce(before, 1, initial=-np.inf) + rise_db[is_over]
    return bool((rises | (was_low & is_calm)).any())


def _frames_back(history: Floats, is_over: Flags, low_db: Floats) -> int:
    """To where it began to stand out, since a swell is noticed late."""
    is_raised = history[is_over][:, : -_MOST_FRAMES_BACK - 2 : -1] > low_db[is_over][:, None]
    back = int(np.logical_and.accumulate(is_raised, 1).sum(1).max()) - 1
    return back + (0 if is_over[[BAND, PEAK]].any() else WIDE_FRAMES - BAND_FRAMES)
