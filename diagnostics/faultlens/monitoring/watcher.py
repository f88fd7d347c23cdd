"""Follows one stream, and gives its events and a reading of each window."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.assets import Machine
from faultlens.core.errors import InputError
from faultlens.core.events import Event
from faultlens.core.limits import MAX_LIVE_CHANNELS
from faultlens.core.stream import Block, Stream
from faultlens.core.text import tr
from faultlens.core.units import conversion_factor, quantity_of
from faultlens.core.windows import Windows, usual_window_samples
from faultlens.monitoring.burst_events import LEAD_SHARE, BurstEvents
from faultlens.monitoring.critic import Critic
from faultlens.monitoring.episodes import Episodes
from faultlens.monitoring.readings import Reading
from faultlens.monitoring.running import Running
from faultlens.monitoring.tape import Tape
from faultlens.monitoring.velocity import Velocity
from faultlens.signal.bursts import Burst, BurstTrigger, frame_samples
from faultlens.signal.quality import find_defects

_FLOOR_G = 0.002
_CAPTURE_FRAMES = 100
_FEWEST_TO_PERSIST = 8  # windows, or snapshots
_LEAST_WINDOW = 8
_FEWEST_IN_A_FILE = 4
_SEAM_S = 1e-3  # how far stated times may be from following on, for two files to be one signal
# What is known to have no sequel, so that a verdict can be asked to last no longer than it does.
Whole = Literal["file", "record"] | None


def _with_sensors(stream: Stream, machine: Machine) -> Stream:
    """The user's names and positions, over the source's own."""
    names = list(stream.names)
    positions = list(stream.positions_m or [None] * len(names))
    for row, sensor in enumerate(machine.sensors[stream.channels.start : stream.channels.stop]):
        names[row], positions[row] = sensor.name or names[row], sensor.position_m or positions[row]
    return replace(stream, names=tuple(names), positions_m=tuple(positions))


def _floor(stream: Stream, stated: float | None) -> float:
    if stated is None and quantity_of(stream.unit) == "acceleration":
        return _FLOOR_G * (conversion_factor("g", stream.unit) or 1)
    return stated or 0.0


def _origin(block: Block) -> tuple[str, float]:
    return block.piece.name, block.piece.origin_s


def _is_seamless(last: Block, block: Block) -> bool:
    """Whether the block's first sample is known to be the one after the last's."""
    if _origin(last) == _origin(block):
        return last.stop == block.start and block.stream.record_samples is None
    return block.joins and not block.start and abs(block.time - last.time_of(last.stop)) < _SEAM_S


class Watcher:
    """What it finds does not depend on how the stream is cut into blocks."""

    def __init__(
        self, stream: Stream, machine: Machine, critic: Critic | None, whole: Whole = None
    ) -> None:
        channels, rate, limits = len(stream.channels), stream.sample_rate_hz, machine.limits
        if channels > MAX_LIVE_CHANNELS:
            raise InputError(
                tr("has more than {limit:,} channels. Choose one.", limit=MAX_LIVE_CHANNELS)
            )
        if critic and len(critic.class_names) == 1:  # whatever it is called, it is the normal one
            limits = limits.changed(harmless=critic.class_names)
        self.limits = limits
        self.stream = stream = _with_sensors(stream, machine)
        self.critic, self._rpm = critic, machine.rpm or np.nan
        longest = max(_LEAST_WINDOW, stream.record_samples or 2**40)
        self.window = critic.window_samples if critic else min(usual_window_samples(rate), longest)
        frame = frame_samples(rate, stream.record_samples)
        self._length = max(_CAPTURE_FRAMES * frame, critic.window_samples if critic else 0)
        after, floor = round((1 - LEAD_SHARE) * self._length), _floor(stream, limits.floor)
        self._trigger = None
        if limits.bursts:
            self._trigger = BurstTrigger(channels, rate, frame, after, limits.trigger_db, floor)
        self._describe = BurstEvents(stream, critic, self._length)
        self.windows_to_persist = min(
            max(_FEWEST_TO_PERSIST, round(limits.persistence_s * rate / self.window)),
            _FEWEST_TO_PERSIST * max(1, longest // self.window),
        )
        most = {
            "file": max(_FEWEST_IN_A_FILE, stream.total_samples // self.window),
            "record": longest // self.window,
        }
        self.windows_to_persist = min(self.windows_to_persist, most[whole] if whole else 2**40)
        self._is_by_record, self.episodes = whole == "record", None
        if critic and limits.steady:
            self.episodes = Episodes(stream, limits, critic, self.windows_to_persist)
        self.running = Running(channels, limits.stopped_rms, critic)
        is_a_scan = critic and critic.recall  # which keeps no trend, and so is given no units
        self._velocity = Velocity(
            replace(stream, units=(None,) * channels) if is_a_scan else stream, machine.rpm
        )
        self._last: Block | None = None
        self._tape, self._next_window = Tape(0), 0
        self._spans: deque[tuple[int, int]] = deque()  # of bursts, until their windows are read
        self._seen = 0  # samples that an earlier reading of them dealt with
        self._bursts_from = 0.0  # earlier ones have been given
        self._cut: Burst | None = None  # the latest, if its run ended before it did
        self._cut_event: Event | None = None
        self.done = 0  # every burst before this sample of the latest piece has been given

    def rpm_of(self, block: Block) -> float:
        return self._rpm if np.isnan(block.rpm) else block.rpm

    def take(self, block: Block) -> Iterator[Event | Reading]:
        last = self._last
        if (
            not last
            or last.ends_run
            or (last.stop, last.piece.name) != (block.start, block.piece.name)
        ):
            yield from self.finish()
            self._begin_a_run(last, block)
        block = replace(block, rpm=self.rpm_of(block))
        self._last = block
        self._tape.add(block.samples)
        yield from self._advance(block, block.samples)

    def _begin_a_run(self, last: Block | None, block: Block) -> None:
        is_the_same = (
            last is not None
            and _origin(last) == _origin(block)
            and last.piece.mark == block.piece.mark
        )
        self._bursts_from = self._seen = max(block.piece.done, self.done * is_the_same)
        self._next_window = self.done = block.start
        self._spans.clear()
        if self._is_by_record and self.episodes:
            self.episodes.start_afresh()
        self._velocity.restart(block.start)
        joins = last is not None and self._joins(last, block)
        if joins:  # a swell may be noticed here that began before
            self._bursts_from = block.piece.done or -np.inf
        cut, self._cut = self._cut, None
        if last and self._trigger and _is_seamless(last, block):
            self._tape.shift(block.start - last.stop)
            self._trigger.carry_on(block.start - last.stop, cut)
            return
        self._tape, self._cut_event = Tape(block.start), None
        if self._trigger:
            self._trigger.restart(block.start, joins)

    def _joins(self, last: Block, block: Block) -> bool:
        """Undated files may well follow on, if they are longer than triggered records."""
        if _origin(last) == _origin(block):
            return _is_seamless(last, block)
        is_long = (block.stream.record_samples or 0) > 5 * self._length
        return block.start == 0 and (block.joins or is_long)

    @property
    def is_holding(self) -> bool:
        """Samples that may be part of a burst."""
        return bool(self._trigger and self._trigger.is_holding)

    def finish(self) -> Iterator[Event | Reading]:
        """Give up waiting for the rest of the run."""
        if self._last and not self._last.ends_run:
            self._last = replace(self._last, ends_run=True)
            yield from self._advance(self._last, self._last.samples[:, :0])

    def _advance(self, block: Block, fresh: Floats) -> Iterator[Event | Reading]:
        tape, trigger = self._tape, self._trigger
        known_to = settled = tape.stop
        if trigger:
            for burst in trigger.take(fresh, block.ends_run):
                self._spans.append((burst.noticed, burst.stop))
                yield from self._assessed(block, burst.noticed)
                if burst.onset >= self._bursts_from:
                    self.done = min(burst.stop, tape.stop)
                    yield from filter(None, [self._event_of(burst, block)])
            if not block.ends_run:
                known_to, settled = trigger.examined, trigger.settled
        yield from self._assessed(block, known_to)
        self.done = max(self.done, settled, self._seen)
        kept_from = (self._cut.onset if self._cut else settled) - self._length
        tape.forget(min(kept_from, self._next_window, self._velocity.next_start))

    def _event_of(self, burst: Burst, block: Block) -> Event | None:
        """One that is cut short is given at once, since its rest may be minutes away, or never."""
        event: Event | None = self._describe(burst, self._tape, block)
        assert event
        if first := self._cut_event:
            file_start_s = first.file_start_s + event.start_s - first.start_s
            event = replace(event, file=first.file, file_start_s=file_start_s, completes=first.time)
        if self.running.explains(event, self.stream.channels.index(event.channel)):
            event = None
        is_cut = burst.stop > self._tape.stop
        self._cut, self._cut_event = (burst, event or first) if is_cut else (None, None)
        return event

    def _assessed(self, block: Block, known_to: int) -> Iterator[Event | Reading]:
        for reading in self._readings(block, known_to):
            self.running.assess(reading)
            event = self.episodes.assess(reading, block) if self.episodes else None
            if reading.start + self.window > self._seen:
                yield from filter(None, [event])
                yield reading

    def _readings(self, block: Block, known_to: int) -> Iterator[Reading]:
        size, channels = self.window, self.stream.channels
        starts = np.arange(self._next_window, known_to - size + 1, size)
        if not len(starts):
            return
        self._next_window = int(starts[-1]) + size
        samples = np.array([self._tape.read(start, start + size) for start in starts.tolist()])
        defects = find_defects(samples.reshape(-1, 1, size)).reshape(len(starts), -1)
        with np.errstate(invalid="ignore", over="ignore"):
            centred = samples - samples.mean(-1, keepdims=True)
            peak = np.maximum(centred.max(-1), -centred.min(-1))
            rms = np.sqrt(np.einsum("wci,wci->wc", centred, centred) / size)
        peak, rms = (np.where(np.isfinite(own), own, np.nan) for own in (peak, rms))
        verdicts, lanes, windows = None, 1, Windows(samples, starts)
        if critic := self.critic:
            recall = critic.recall
            verdicts = recall(windows) if recall else critic.judge(windows, channels, block.rpm)
            lanes = len(verdicts) // len(starts)
        for row, start in enumerate(starts.tolist()):
            yield Reading(
                start,
                block.start_s_of(start),
                block.time_of(start),
                samples[row],
                rms[row],
                peak[row],
                defects[row],
                self._velocity.by(start + size, self._tape, block.rpm),
                verdicts and verdicts[row * lanes : (row + 1) * lanes],
                self._is_disturbed(start, start + size),
            )

    def _is_disturbed(self, start: int, stop: int) -> bool:
        while self._spans and self._spans[0][1] <= start:
            self._spans.popleft()
        pending = self._trigger and self._trigger.pending
        first = self._spans[0][0] if self._spans else pending.noticed if pending else stop
        return first < stop
