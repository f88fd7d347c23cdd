"""Storing what a monitor finds. The place in the source is saved with it, or neither is."""

import shutil
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace

from faultlens.core.alarms import ABOUT_THE_MACHINE, Alarm, Relief, Symptom
from faultlens.core.assets import Asset
from faultlens.core.context import Context
from faultlens.core.errors import InputError, StoreIsFull
from faultlens.core.events import Capture, Event, TrendPoint
from faultlens.core.labels import means_normal
from faultlens.core.stream import Past, Piece
from faultlens.core.text import tr
from faultlens.jobs.monitor.news import Stored
from faultlens.store.workspace import alarms, assets, events, retention, trends
from faultlens.store.workspace.alarms import Origin
from faultlens.store.workspace.assets import State
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.turns import live_folder

Finding = Event | Symptom | Relief | TrendPoint
_RESERVE_BYTES = 16 * 2**20  # given up when the disk is full, so that rows can still be written
_ROOM_AGAIN_BYTES = 4 * 2**20
_MOST_HELD_BYTES = 2**27  # of waveforms that wait for room
_REPEATS_OF_WORTH = 100  # an alarm's later events are the first to lose their waveforms
_TIDY_S, _THIN_S = 5.0, 3600.0
_OWN = Origin()


@dataclass(frozen=True)
class _Waveform:
    event_id: int
    capture: Capture
    worth: int


class Keeper:
    def __init__(self, workspace: Workspace, asset: Asset, context: Context) -> None:
        asset_id, name, self.source = asset.id, asset.name, asset.machine.feed.identity
        self._event_id = 0  # the latest
        self._workspace, self._name, self._context = workspace, name, context
        self.origin = Origin(asset_id)
        self._asset_id = asset_id
        self.waiting: list[Finding] = []
        self._places: dict[tuple[str, str], Piece] = {}
        self._held: deque[_Waveform] = deque()
        self._reserve = live_folder(workspace.folder) / "reserve"
        self._is_short = any(own.group == "disk" for own in alarms.active_alarms(workspace, None))
        self._retry_at = self._tidy_at = self._thin_at = 0.0
        self._has_failed, self._released = False, 0
        self._lay_by()

    @property
    def past(self) -> Past:
        stored, source = assets.past_of(self._workspace, self._asset_id, self.source), self.source
        waiting = (piece.end_s for key, piece in self._places.items() if key[0] == source)
        return Past(
            lambda name: self._places.get((source, name)) or stored.find(name),
            max([stored.end_s, *waiting]),
            stored.marked,
        )

    def keep_place(self, piece: Piece) -> None:
        self._places[self.source, piece.name] = piece

    def _free_bytes(self) -> int:
        return shutil.disk_usage(self._workspace.folder).free

    def _lay_by(self) -> None:
        with suppress(OSError):
            if not (self._is_short or self._reserve.exists()):
                self._reserve.write_bytes(bytes(min(_RESERVE_BYTES, self._free_bytes() // 4)))

    def commit(self, state: State, is_last: bool = False) -> None:
        """What cannot be stored now waits in memory, and monitoring goes on."""
        if time.monotonic() < self._retry_at and not is_last:
            return
        try:
            try:
                self._write(state)
                self._tidy(is_last)
            except StoreIsFull as error:
                self._context.notice(str(error))
                self._is_short = True
                with suppress(OSError):
                    self._released = self._reserve.stat().st_size
                    self._reserve.unlink()
                self._write(state)
        except InputError as error:
            if is_last:
                raise
            if not self._has_failed:
                self._context.notice(
                    tr("{cause} What is found waits in memory meanwhile.", cause=error)
                )
            self._has_failed, self._retry_at = True, time.monotonic() + 1
            self._shed()
        else:
            self._has_failed = False

    def _shed(self) -> None:
        room = _MOST_HELD_BYTES
        for place, finding in enumerate(self.waiting):
            if isinstance(finding, Event) and finding.capture:
                room -= finding.capture.samples.nbytes
                self.waiting[place] = finding if room > 0 else replace(finding, capture=None)

    def _write(self, state: State) -> None:
        workspace, told = self._workspace, list[Stored | Alarm]()
        with workspace.transaction():
            if self._is_short:
                told += self._own_alarm("disk", True)
            waveforms = self._write_findings(told)
            for own in () if self._is_short else waveforms:
                events.add_waveform(workspace, own.event_id, own.capture, own.worth)
            for (source, _), piece in self._places.items():
                assets.keep_place(workspace, self._asset_id, source, piece)
            assets.keep_state(workspace, self._asset_id, state)
        self.waiting, self._places = [], {}
        self._event_id = max([self._event_id, *(n.id for n in told if isinstance(n, Stored))])
        room = _MOST_HELD_BYTES - sum(own.capture.samples.nbytes for own in self._held)
        for own in waveforms if self._is_short else ():
            if (room := room - own.capture.samples.nbytes) > 0:
                self._held.append(own)
        # An alarm that gained several causes at once is told of once, as it then stood.
        for news in {(type(n), n.id, getattr(n, "cleared_at", None)): n for n in told}.values():
            self._context.emit(news)
        if waveforms and not self._is_short:
            retention.make_room(workspace)

    def _is_inhibited(self, moment: float) -> bool:
        moment = time.time() if self.origin.replayed else moment
        return alarms.inhibit_at(self._workspace, self._asset_id, moment) is not None

    def _write_findings(self, told: list[Stored | Alarm]) -> list[_Waveform]:
        """An event's symptoms come before the next event."""
        workspace, waveforms, event_id = self._workspace, list[_Waveform](), self._event_id
        for finding in self.waiting:
            if isinstance(finding, Event):
                event = replace(finding, inhibited=self._is_inhibited(finding.time), capture=None)
                if event.completes is None:
                    event_id = events.add_event(workspace, self._asset_id, event)
                    told.append(Stored(self._name, event_id, event))
                else:
                    event_id = events.complete_event(workspace, self._asset_id, event)
                if finding.capture:
                    is_normal = event.status == "known" and means_normal(event.label)
                    waveforms.append(_Waveform(event_id, finding.capture, int(not is_normal)))
            elif isinstance(finding, TrendPoint):
                trends.add_point(workspace, self._asset_id, finding)
            elif isinstance(finding, Relief):
                told += filter(None, [alarms.relieve(workspace, self._asset_id, finding)])
            elif not (finding.kind in ABOUT_THE_MACHINE and self._is_inhibited(finding.time)):
                own_id = event_id if finding.has_event else None
                alarm, is_news = alarms.add_symptom(workspace, self.origin, finding, own_id)
                told += [alarm] * is_news
                if (
                    alarm.count > _REPEATS_OF_WORTH
                    and waveforms
                    and waveforms[-1].event_id == own_id
                ):
                    waveforms[-1] = replace(waveforms[-1], worth=0)
        return waveforms

    def _own_alarm(self, kind: str, holds: bool) -> list[Alarm]:
        now = time.time()
        if not holds:
            return list(filter(None, [alarms.relieve(self._workspace, None, Relief(kind, now))]))
        symptom = Symptom(kind, kind, 0.0, now, is_repeat=False)
        alarm, is_news = alarms.add_symptom(self._workspace, _OWN, symptom)
        return [alarm] * is_news

    def _tidy(self, is_last: bool) -> None:
        workspace, now = self._workspace, time.monotonic()
        if self._is_short and self._free_bytes() > self._released + _ROOM_AGAIN_BYTES:
            self._recover()
        if not self._is_short and (is_last or now > self._tidy_at):
            self._tidy_at = now + _TIDY_S
            if now > self._thin_at:
                self._thin_at = now + _THIN_S
                retention.thin_old_trends(workspace)
            retention.make_room(workspace)
            is_near = retention.is_near_the_cap(workspace)
            with workspace.transaction():
                told = self._own_alarm("cap", is_near)
            for alarm in told:
                self._context.emit(alarm)

    def _recover(self) -> None:
        with self._workspace.transaction():
            for own in self._held:
                events.add_waveform(self._workspace, own.event_id, own.capture, own.worth)
            told = self._own_alarm("disk", False)
        self._held.clear()
        self._is_short = False
        self._lay_by()
        for alarm in told:
            self._context.emit(alarm)
