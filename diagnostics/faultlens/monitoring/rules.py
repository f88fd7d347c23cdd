"""Which events and readings are symptoms."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from faultlens.core.alarms import Symptom
from faultlens.core.arrays import Flags, Floats
from faultlens.core.assets import Machine
from faultlens.core.events import Event
from faultlens.core.machinery import ZONE_LETTERS
from faultlens.core.stream import Block
from faultlens.core.verdicts import Defect
from faultlens.monitoring.ledger import Ledger, Notes
from faultlens.monitoring.persistence import Persistence
from faultlens.monitoring.readings import Reading
from faultlens.monitoring.watcher import Watcher

_SENSOR_WINDOWS = 10
_RATTLE_CREST = 5.5  # noise stays below it


class Rules:
    def __init__(self, watcher: Watcher, machine: Machine, ledger: Ledger) -> None:
        self._stream, self._ledger = watcher.stream, ledger
        self._limits, self._zones = watcher.limits, machine.zones
        channels, windows = len(watcher.stream.channels), watcher.windows_to_persist
        self.dead, self.clipped = (
            Persistence(channels, min(windows, _SENSOR_WINDOWS)) for _ in range(2)
        )
        self.loud, self.severe = (Persistence(channels, windows) for _ in range(2))
        self._step: Event | None = None  # a rise that has not yet shown what it is
        self._loudest: Event | None = None
        self._calm_peak: Floats | None = None
        self._bursts: deque[Event] = deque(maxlen=machine.limits.rate_events)
        self.rival: Rules | None = None  # of another kind of file, which takes turns with this

    @property
    def lasting(self) -> dict[str, Persistence]:
        """By the kind of their alarm."""
        return {"dead": self.dead, "clipped": self.clipped, "level": self.loud, "zone": self.severe}

    def on_block(self, block: Block) -> Notes:
        if block.lost_s:
            facts = {} if np.isnan(block.lost_s) else {"seconds": block.lost_s}
            gap = Symptom("gap", "gap", block.start_s_of(block.start), block.time, facts=facts)
            yield self._ledger.happened(gap)

    def _of_event(self, event: Event, kind: str, subject: str = "", **facts: Any) -> Symptom:
        group = "bursts" if event.kind == "burst" else "steady"
        raised_s = event.start_s + (0 if event.kind == "burst" else event.duration_s)
        facts |= {"character": event.character, "steady": event.kind == "steady"}
        return Symptom(
            group, kind, raised_s, event.time, event.channel, event.sensor, subject, facts, True
        )

    def _verdict_on(self, event: Event) -> Iterator[Symptom]:
        if event.status == "unknown":
            yield self._of_event(event, "unknown", nearest=event.label)
        elif event.status == "known" and self._limits.is_fault(event.label):
            yield self._of_event(event, "fault", event.label)

    def _raw_signs_of(self, event: Event) -> Iterator[Symptom]:
        """These ask no model, so that none can suppress them."""
        limits, bursts = self._limits, self._bursts
        if bursts and bursts[-1].time == event.completes:
            bursts.pop()
        bursts.append(event)
        apart_s = max(event.start_s - bursts[0].start_s, event.time - bursts[0].time)
        if len(bursts) == limits.rate_events and apart_s <= limits.rate_s:
            yield self._of_event(event, "rate", events=limits.rate_events, seconds=limits.rate_s)
        is_large = (event.above_db or 0) >= limits.impact_db
        if is_large or event.peak >= (limits.impact_peak or np.inf):
            yield self._of_event(
                event, "impact", peak=event.peak, unit=event.unit, db=event.above_db
            )

    def _symptoms(self, event: Event) -> Notes:
        raw = list(self._raw_signs_of(event)) if event.kind == "burst" else []
        self._loudest = event if raw else self._loudest
        for number, symptom in enumerate([*raw, *self._verdict_on(event)]):
            is_repeat = number == 0 and event.completes is None
            yield self._ledger.happened(replace(symptom, is_repeat=is_repeat))

    def on_event(self, event: Event) -> Notes:
        event, self._step = replace(event, capture=None), None
        if event.character == "sustained" and event.peak < (self._limits.impact_peak or np.inf):
            self._step = event
        else:
            yield from self._symptoms(event)

    def _after_bursts(self, reading: Reading) -> Notes:
        """A rise that soon passes, or that rattles, was a burst. One that stays is a new load."""
        before = reading.peak if self._calm_peak is None else self._calm_peak
        if (step := self._step) and reading.start_s >= step.start_s + step.duration_s:
            row = self._stream.channels.index(step.channel)
            has_passed = reading.peak[row] ** 2 < step.peak * before[row]
            if has_passed or reading.peak[row] > _RATTLE_CREST * reading.rms[row]:
                self._step = None
                yield from self._symptoms(step)
            elif reading.start_s - step.start_s > self._limits.persistence_s:
                self._step = None
        if "bursts" in self._ledger and (loudest := self._loudest):
            row = self._stream.channels.index(loudest.channel)
            if reading.peak[row] > max(loudest.peak / 2, 3 * before[row]):  # too dense to count
                self._ledger.goes_on("bursts", reading.start_s, reading.time)
        elif not (reading.is_disturbed or self._step):
            self._calm_peak = (
                reading.peak if self._calm_peak is None else np.fmin(2 * before, reading.peak)
            )

    def on_reading(self, reading: Reading) -> Notes:
        ledger, defects = self._ledger, reading.defects
        yield from self._after_bursts(reading)
        yield from ledger.all_is_quiet(reading.start_s, reading.time)
        if (missing := np.flatnonzero(defects == Defect.MISSING)).size:
            gap = self._at(reading, "gap", int(missing[0]))
            for symptom in ledger.holds(gap, reading.start_s):
                assert isinstance(symptom, Symptom)
                yield ledger.happened(symptom)
        assert reading.silent is not None
        is_dead = ((defects == Defect.FLAT) | reading.silent) & (not reading.is_stopped)
        yield from self._by_channel(reading, "dead", is_dead)
        if not reading.is_disturbed:  # a storm is one alarm, however it clips or raises the level
            yield from self._by_channel(reading, "clipped", defects == Defect.CLIPPED)
        if not (reading.is_disturbed and "bursts" in ledger):
            is_loud = reading.rms > (self._limits.level_rms or np.inf)
            yield from self._by_channel(reading, "level", is_loud)
        limit = (
            self._zones.limits[ZONE_LETTERS.index(self._limits.zone) - 1] if self._zones else np.inf
        )
        yield from self._by_channel(reading, "zone", reading.velocity_mm_s > limit)
        for symptom in self._verdict_on(reading.episode) if reading.episode else ():
            going_on = replace(symptom, start_s=reading.start_s, time=reading.time, has_event=False)
            yield from ledger.holds(going_on, reading.start_s)
        if reading.is_unusual is False or reading.is_stopped:
            yield from ledger.is_over("steady", reading.time)

    def _at(self, reading: Reading, kind: str, row: int) -> Symptom:
        stream, subject, facts = self._stream, str(self._stream.channels[row]), {}
        if kind == "level":
            facts = {
                "rms": float(reading.rms[row]),
                "limit": self._limits.level_rms,
                "unit": stream.units[row],
            }
        elif kind == "zone" and self._zones:
            velocity = reading.velocity_mm_s[row : row + 1]
            subject = ZONE_LETTERS[self._zones.places(velocity)[0]]
            facts = {"velocity": float(velocity[0])}
        when = reading.start_s, reading.time
        return Symptom(kind, kind, *when, stream.channels[row], stream.names[row], subject, facts)

    def _by_channel(self, reading: Reading, kind: str, flags: Flags) -> Notes:
        state = self.lasting[kind]
        if not (flags.any() or state.counts.any() or kind in self._ledger):
            return
        rows = np.flatnonzero(state.add(flags) & flags)
        if kind == "zone" and len(rows):
            rows = rows[[reading.velocity_mm_s[rows].argmax()]]
        for row in rows.tolist():
            yield from self._ledger.holds(self._at(reading, kind, row), reading.start_s)
        if state.is_over and not (self.rival and self.rival.lasting[kind].holds.any()):
            yield from self._ledger.is_over(kind, reading.time)
