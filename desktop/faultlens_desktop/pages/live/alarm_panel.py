"""The alarms of every asset, and what an operator does with them."""

import time

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from faultlens.core.alarms import Alarm
from faultlens.core.errors import InputError
from faultlens.core.site_time import parse_duration, shown
from faultlens.core.text import tr
from faultlens.jobs.workspace.alarms import AcknowledgeSpec, HushSpec, acknowledge, inhibit, shelve
from faultlens.jobs.workspace.board import Watched
from faultlens.reports import alarm_wording
from faultlens_desktop.pages.event_look import alarm_look
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, choice, column, row, tip
from faultlens_desktop.widgets.row_table import Cells, RowTable

_ORDER = {"active": 0, "cleared": 0, "acknowledged": 1, "shelved": 2, "closed": 3}


def _rank(pair: tuple[str, Alarm]) -> tuple[object, ...]:
    """The first is the one that the strip at the foot of the window shows."""
    state, alarm = pair
    return _ORDER[state], () if state == "closed" else alarm.urgency


class AlarmPanel(QWidget):
    evidence_wanted = Signal(object)  # of an alarm

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._plant = page, page.shelf.plant
        self._watched: Watched | None = None
        self._shown: list[tuple[str, Alarm]] = []
        widths = {tr("State"): 17, tr("What"): 0, tr("Where"): 44, tr("Since"): 24, tr("Times"): 8}
        self.table = RowTable[Alarm](
            tr("Alarms"), widths, self._words, lambda alarm: alarm.id, several=True
        )
        self.table.chosen_changed.connect(self._update)
        self.table.activated.connect(self._look)
        self.advice = ElidedLabel()
        self.acknowledge = Button(tr("Acknowledge"), self._acknowledge, "bell-check", key="Ctrl+K")
        self.look = Button(tr("See the event"), self._look, hint=tr("The largest of this alarm's"))
        self.length, self.reason = choice(tr("For how long"), 4, editable=True), QLineEdit()
        self.length.addItems(["15m", "1h", "8h", "1d"])
        self.length.setCurrentIndex(1)
        self.reason.setPlaceholderText(tr("Reason"))
        self.reason.setAccessibleName(tr("Reason"))
        self.shelve = Button(
            "",
            self._shelve,
            "bell-sleep-outline",
            hint=tr("Silence this alarm, unless it grows worse"),
        )
        self.inhibit = Button(
            "",
            self._inhibit,
            "wrench-outline",
        )
        hush = Label(tr("For")), self.length, (self.reason, 2), self.shelve, self.inhibit
        self.setLayout(
            column((self.table, 1), self.advice, row(self.acknowledge, self.look, None, *hush))
        )

    def _words(self, alarm: Alarm) -> Cells:
        assert self._plant.board
        state, since = alarm.state(time.time()), shown(alarm.since, self._plant.board.zone)
        words = (
            alarm_wording.state_word(state),
            alarm_wording.what(alarm),
            alarm_wording.where(alarm),
        )
        return Cells((*words, since, f"{alarm.count:,}"), *alarm_look(state))

    def refresh(self, watched: Watched | None, is_rezoned: bool = False) -> None:
        self._watched, now = watched, time.time()
        alarms = (
            (alarm.state(now), alarm)
            for alarm in (self._plant.board.alarms if self._plant.board else ())
        )
        if (listed := sorted(alarms, key=_rank)) != self._shown or is_rezoned:
            self._shown = listed
            self.table.show_items([alarm for _, alarm in listed])
        self._update()

    @property
    def _in_hand(self) -> list[Alarm]:
        """With none chosen, the first."""
        return self.table.chosen or list(self.table.items[:1])

    def _update(self) -> None:
        alarms, now = self._in_hand, time.time()
        first = alarms[0] if alarms else None
        if (
            advice := self._advice(first) if first else tr("There is no alarm.")
        ) != self.advice.text():
            self.advice.setText(advice)
        self.acknowledge.setEnabled(any(alarm.acknowledged_at is None for alarm in alarms))
        self.look.setEnabled(bool(first and first.largest_event))
        self.shelve.setEnabled(first is not None)
        self.shelve.setText(tr("Unshelve") if first and first.is_shelved(now) else tr("Shelve"))
        self.inhibit.setEnabled(self._watched is not None)
        if self._watched:
            hint = tr(
                "Record the events of {asset}, and raise no alarm for them",
                asset=self._watched.asset.name,
            )
            self.inhibit.setToolTip(tip(hint))
        is_inhibited = self._watched and self._watched.inhibit
        self.inhibit.setText(tr("End planned work") if is_inhibited else tr("Planned work"))

    def _advice(self, alarm: Alarm) -> str:
        assert self._plant.board
        parts = [alarm_wording.what_to_do(alarm), alarm_wording.details(alarm)]
        if alarm.shelved_until and alarm.is_shelved(time.time()):
            until = shown(alarm.shelved_until, self._plant.board.zone)
            parts.insert(
                0, tr("Shelved until {time}: {reason}.", time=until, reason=alarm.shelved_because)
            )
        elif alarm.acknowledged_by:
            parts.append(tr("Acknowledged by {name}.", name=alarm.acknowledged_by))
        return " ".join(filter(None, parts))

    def _look(self) -> None:
        if self._in_hand and self._in_hand[0].largest_event:
            self.evidence_wanted.emit(self._in_hand[0])

    def _acknowledge(self) -> None:
        spec = AcknowledgeSpec(
            self._plant.folder, {a.id: a.calls for a in self._in_hand}, self._plant.who
        )
        self._page.errands.start(acknowledge, spec, lambda _: None)

    def _hush(self, subject: int, ends: bool) -> HushSpec | None:
        self._page.banner.clear()
        try:
            seconds = 0 if ends else parse_duration(self.length.currentText())
        except InputError as error:
            self._page.banner.show_error(str(error))
            return None
        return HushSpec(self._plant.folder, subject, seconds, self.reason.text(), self._plant.who)

    def _shelve(self) -> None:
        ends = self._in_hand[0].is_shelved(time.time())
        for spec in filter(None, [self._hush(alarm.id, ends) for alarm in self._in_hand]):
            self._page.errands.start(shelve, spec, lambda _: self.reason.clear())

    def _inhibit(self) -> None:
        assert self._watched
        if spec := self._hush(self._watched.asset.id, self._watched.inhibit is not None):
            self._page.errands.start(inhibit, spec, lambda _: self.reason.clear())
