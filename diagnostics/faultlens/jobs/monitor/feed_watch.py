"""Alarms about the source itself."""

import time
from collections import deque
from statistics import median

from faultlens.core.alarms import Symptom
from faultlens.core.assets import Machine
from faultlens.core.stream import Trouble
from faultlens.monitoring.ledger import Ledger, Notes

_STALE_S = 10.0
_FOLDER_STALE_S = 900.0  # until its files' rhythm is known
_SURELY_UP_S = 3.0  # a feed that is down says so sooner
_BRIEF_S = 30.0
_LATE = 3  # times the usual wait
_PAUSE_S, _FEWEST_PAUSES = 0.5, 3
_NEWS_AGAIN_S = 3600.0


class FeedWatch:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._heard_at = self._flowing_since = time.monotonic()
        self._pauses_s: deque[float] = deque(maxlen=15)
        self._has_heard = False
        self._unreadable_at: float | None = None
        self.problem = ""  # down or stale
        self.detail = ""

    @property
    def silent_s(self) -> float:
        return time.monotonic() - self._heard_at

    def _patience_s(self, machine: Machine) -> float:
        if len(self._pauses_s) >= _FEWEST_PAUSES:
            usual = max(_STALE_S, _LATE * median(self._pauses_s))
        else:
            usual = _FOLDER_STALE_S if machine.feed.kind == "folder" else _STALE_S
        return machine.limits.stale_s or usual

    def on_data(self) -> Notes:
        now = time.monotonic()
        if (pause_s := now - self._heard_at) > _PAUSE_S:
            # A break in a steady flow is an outage, and not the source's rhythm.
            if self._has_heard and self._heard_at - self._flowing_since < min(pause_s, _BRIEF_S):
                self._pauses_s.append(pause_s)
            self._flowing_since = now
        self._heard_at, self._has_heard, self.problem, self.detail = now, True, "", ""
        for group in ("down", "stale"):
            yield from self._ledger.is_over(group, time.time())

    def on_reading_trouble(self, trouble: Trouble, at_s: float) -> Notes:
        """One bad file that is left where it is must not hide the next, hours later."""
        now, clock = time.monotonic(), time.time()
        if trouble.kind == "mended" or now - (self._unreadable_at or now) > _NEWS_AGAIN_S:
            yield from self._ledger.is_over("unreadable", clock)
        if trouble.kind == "unreadable":
            self._unreadable_at, facts = now, {"detail": trouble.detail}
            yield self._ledger.happened(
                Symptom("unreadable", "unreadable", at_s, clock, facts=facts)
            )

    def on_silence(self, trouble: Trouble | None, machine: Machine, at_s: float) -> Notes:
        now, clock = time.monotonic(), time.time()
        if trouble:
            self.problem, self.detail, self._heard_at, self._has_heard = (
                "down",
                trouble.detail,
                now,
                False,
            )
            down = Symptom("down", "down", at_s, clock, facts={"detail": trouble.detail})
            yield from self._ledger.holds(down, now)
            return
        if self.problem == "down" or now - self._heard_at > _SURELY_UP_S:
            yield from self._ledger.is_over("down", clock)
        is_paced = machine.feed.kind in ("replay", "demo")
        is_stale = not is_paced and now - self._heard_at > self._patience_s(machine)
        self.problem, self.detail = "stale" * is_stale, ""
        if is_stale:
            since = clock - (now - self._heard_at)
            yield from self._ledger.holds(Symptom("stale", "stale", at_s, since), now)
