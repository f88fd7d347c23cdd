"""Calling the operator, on whatever page: a strip in the window, a sound and a tray notice."""

import time

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QFrame, QSystemTrayIcon

from faultlens.core.alarms import Alarm
from faultlens.core.context import Context
from faultlens.core.text import listed, tr
from faultlens.jobs.workspace.alarms import AcknowledgeSpec, acknowledge
from faultlens.reports import alarm_wording
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.pages.plant import Plant
from faultlens_desktop.widgets.parts import Button, ElidedLabel, StateLabel, row
from faultlens_resources import ICON

_AGAIN_S = 15.0


def sound_the_alarm(_: None, context: Context) -> None:
    from faultlens.jobs.analysis import listen  # not for start-up

    listen.sound_the_alarm(None, context)


class Annunciator(QFrame):
    wanted = Signal(object)  # the alarm, or None

    def __init__(self, plant: Plant, jobs: Jobs) -> None:
        super().__init__()
        self._plant, self._horn, self._errands = plant, Lane(jobs, self), Lane(jobs, plant)
        self._first: Alarm | None = None
        self._told: set[object] = set()
        self._sounded_at = -_AGAIN_S
        self.count, self.words = StateLabel(), ElidedLabel()
        self.look = Button(tr("Show"), lambda: self.wanted.emit(self._first))
        self.acknowledge = Button(tr("Acknowledge"), self._acknowledge)
        self.tray = QSystemTrayIcon(QIcon(str(ICON)), self)
        self.tray.messageClicked.connect(self.look.click)
        self.tray.activated.connect(self.look.click)
        self.setProperty("role", "error")
        self.setLayout(layout := row(self.count, (self.words, 1), self.look, self.acknowledge))
        layout.setContentsMargins(6, 0, 0, 0)
        self.hide()
        plant.changed.connect(self._refresh)

    def show_error(self, message: str) -> None:
        """There is no sound device."""
        QApplication.beep()

    def show_notice(self, message: str) -> None:
        pass

    def _silence(self) -> str:
        """No alarm can be stored for these, so the window raises them itself."""
        plant = self._plant
        names = [own.asset.name for own in plant.assets if plant.status_of(own) == "unattended"]
        return plant.problem or (
            tr("No monitor is answering for {names}.", names=listed(names)) if names else ""
        )

    def _refresh(self) -> None:
        calling, silence = self._plant.calling, self._silence()
        self._first = calling[0] if calling and not silence else None
        self.setVisible(bool(calling or silence))
        self.acknowledge.setVisible(self._first is not None)
        self.count.show_state(f"{len(calling) + bool(silence):,}", "bell-ring", "error")
        words = (
            f"{alarm_wording.what(self._first)} · {alarm_wording.where(self._first)}"
            if self._first
            else silence
        )
        if words != self.words.text():
            self.words.setText(words)
        calls: dict[object, Alarm | None] = {silence: None} if silence else {}
        calls |= {(alarm.id, alarm.calls): alarm for alarm in calling}
        news = [alarm for key, alarm in calls.items() if key not in self._told]
        self._told = set(calls)
        if news:
            self._notify(news[0], silence)
        # A replay or a simulation sounds once, and a real alarm until it is acknowledged.
        is_real = silence or any(not (alarm.simulated or alarm.replayed) for alarm in calling)
        if (
            news or (is_real and time.monotonic() - self._sounded_at > _AGAIN_S)
        ) and not self._horn.busy:
            self._sounded_at = time.monotonic()
            self._horn.start(sound_the_alarm, None, lambda _: None)

    def _notify(self, alarm: Alarm | None, silence: str) -> None:
        title = alarm_wording.what(alarm) if alarm else tr("Monitoring has stopped")
        body = (
            f"{alarm_wording.where(alarm)}\n{alarm_wording.what_to_do(alarm)}" if alarm else silence
        )
        self.tray.show()
        # Some desktops read markup in a notice, and others would show its escapes.
        self.tray.showMessage(title, body.replace("<", "["), QSystemTrayIcon.MessageIcon.Warning)
        QApplication.alert(self.window())

    def _acknowledge(self) -> None:
        if alarm := self._first:
            spec = AcknowledgeSpec(self._plant.folder, {alarm.id: alarm.calls}, self._plant.who)
            self._errands.start(acknowledge, spec, lambda _: None)
