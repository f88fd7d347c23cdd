"""Reviewing an asset's events: the queue, the portrait, and the keys for them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from faultlens.core.errors import InputError
from faultlens.core.text import tr
from faultlens.jobs.review.decide import DecideSpec, UndoSpec, typed_text
from faultlens.jobs.review.queue import Group, Queue, QueueSpec, group_queue, load_queue
from faultlens.jobs.review.training_set import TrainingSetSpec, export_training_set
from faultlens.jobs.workspace.board import Watched
from faultlens.store.workspace.labels import Decision, Kind
from faultlens_desktop.pages.evidence_actions import ask_for_evidence
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.review.clerk import Clerk
from faultlens_desktop.pages.review.decision_bar import DecisionBar
from faultlens_desktop.pages.review.filters import Filters
from faultlens_desktop.pages.review.portrait_panel import PortraitPanel
from faultlens_desktop.pages.review.queue_panel import QueuePanel
from faultlens_desktop.widgets.file_dialogs import ask_for_folder
from faultlens_desktop.widgets.parts import Button, ElidedLabel, column, row, splitter
from faultlens_desktop.widgets.prompt import Prompt


class Bench(QWidget):
    """Keys act on the list that is shown, which stays until the next one is grouped."""

    def __init__(self, page: Page, portrait: PortraitPanel) -> None:
        super().__init__()
        self._page, self._plant, self.portrait = page, page.shelf.plant, portrait
        self._loading, self._clerk = page.lane(self._update), Clerk(page)
        self._watched: Watched | None = None
        self._listed: QueueSpec | None = None  # once it is grouped
        self._seen_to, self._owes_a_load = 0, False
        self.filters, self.bar, self._body = Filters(), DecisionBar(), QStackedWidget()
        self.queue = QueuePanel(self._plant, self.filters.regroup)
        self.more = Button(tr("New events"), self.load, "refresh", key="F5")
        self.outcome = ElidedLabel(role="muted")
        self.undo = Button(tr("Undo"), self._undo, "undo", hint="Ctrl+Z")
        self.export = Button(
            tr("Export labels…"), self._export, "tray-arrow-down", hint=tr("As a training set")
        )
        detail = tr(
            "Unknown events from monitoring and from scans gather here. Press Teach to "
            "learn those that you have named."
        )
        self._body.addWidget(splitter("review", {self.queue: 480, portrait: 790}))
        self._body.addWidget(Prompt(tr("Nothing to review here"), detail))
        above = row((self.filters, 4), self.more, (self.outcome, 2), self.undo, self.export)
        self.setLayout(column(above, (self._body, 1), self.bar))
        self._look_soon = QTimer(self, singleShot=True, interval=40)  # a held key passes many rows
        self._look_soon.timeout.connect(self._look)
        self.queue.chosen_changed.connect(self._look_soon.start)
        self.queue.chosen_changed.connect(self._update)
        for signal in (self.filters.changed, self._clerk.failed):
            signal.connect(self.queue.forget)
            signal.connect(self.load)
        self.bar.decided.connect(self._decide)
        portrait.evidence_wanted.connect(self._ask_for_evidence)
        self._clerk.stored.connect(self._on_stored)
        self._clerk.finished.connect(lambda: self.load() if self._owes_a_load else None)
        self._bind_keys()

    def _bind_keys(self) -> None:
        """None repeats when it is held, which would label group after group unseen."""
        queue, bar = self.queue, self.bar
        keys: dict[str, Callable[[], object]] = {
            "N": bar.name.setFocus,
            "Return": bar.name.setFocus,
            "C": bar.condition.click,
            "F": bar.sensor.click,
            "T": bar.note.setFocus,
            "P": self.portrait.play.click,
            "/": self.filters.search.setFocus,
            "+": queue.finer.click,
            "=": queue.finer.click,
            "-": queue.coarser.click,
            "Right": queue.pick,
            "Left": queue.take_the_group,
        }
        for key, action in (keys | {str(n): partial(bar.give_to, n) for n in range(1, 10)}).items():
            shortcut = QShortcut(QKeySequence(key), queue)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(action)
        QShortcut(QKeySequence("Esc"), self, queue.take_the_group)
        QShortcut(QKeySequence("Ctrl+Z"), self, self._undo).setAutoRepeat(False)

    def follow(self, watched: Watched) -> None:
        """The list holds still while events come, or a key could label what was never seen."""
        before, self._watched = self._watched, watched
        is_empty = self._body.currentIndex() == 1 and not (self._loading.busy or self._clerk.busy)
        if not before or before.asset.id != watched.asset.id:
            self._listed = None
            self.queue.forget()
            self.queue.show_queue(None, None)
            self.portrait.clear()
            self.outcome.setText("")
            self.load()
        elif is_empty and self._latest > self._seen_to:
            self.load()
        self._update()

    @property
    def _latest(self) -> int:
        return self._watched.latest.id if self._watched and self._watched.latest else 0

    def load(self) -> None:
        """Not before every decision is stored, or it would list what has been dealt with."""
        self._loading.drop()
        self._owes_a_load = self._clerk.busy
        if self._owes_a_load or not self._watched:
            return
        spec, self._seen_to = (
            self.filters.spec(self._plant.folder, self._watched.asset.id),
            self._latest,
        )

        def on_loaded(queue: Queue) -> None:
            self.bar.show_classes(queue.classes)
            if not (self._listed and self.queue.groups.items):
                self._body.setCurrentIndex(not len(queue.ids))
                self.queue.show_queue(queue, None)
            self.queue.say_grouping(len(queue.ids))
            self._loading.start(group_queue, (spec, queue), partial(on_grouped, queue))

        def on_grouped(queue: Queue, groups: list[Group]) -> None:
            self._listed = spec
            self._body.setCurrentIndex(not groups)
            self.queue.show_queue(queue, groups)
            if not (
                self.bar.is_typed_in or (self.queue.has_picks and self.queue.events.hasFocus())
            ):
                self.queue.groups.setFocus()

        self._loading.start(load_queue, spec, on_loaded)

    def _update(self) -> None:
        has_any = self._listed is not None and self.queue.has_chosen
        for button in (self.bar.label, self.bar.condition, self.bar.sensor, *self.portrait.exports):
            button.setEnabled(has_any)
        self.more.setVisible(self._latest > self._seen_to)

    def _look(self) -> None:
        if self.queue.queue and self._watched and len(rows := self.queue.chosen):
            self.portrait.show_events(self.queue.queue, rows, self._watched)

    def _decide(self, kind: Kind, typed: str) -> None:
        if not (self._listed and self.queue.has_chosen):
            return
        self._page.banner.clear()
        try:
            text = typed_text(kind, typed)
        except InputError as error:
            self._page.banner.show_error(str(error))
            return
        plant, ids = self._plant, self.queue.chosen_ids
        self._clerk.take(
            DecideSpec(plant.folder, self._listed.asset_id, ids, kind, text, plant.who)
        )
        self.queue.remember()
        self.bar.on_decided(kind, text)
        self.queue.groups.setFocus()
        leaves = kind != "note" and self._listed.show in ("waiting", "known")
        if leaves:
            self.queue.remove_the_chosen()
            self._body.setCurrentIndex(not self.queue.groups.items)
        if self._loading.busy or not (leaves or kind == "note"):
            self.load()

    def _on_stored(self, decision: Decision | None, words: str) -> None:
        self.outcome.setText(words)
        if decision and decision.kind == "note":
            self._look()
        elif decision and decision.text:
            self.bar.offer(decision.text)

    def _undo(self) -> None:
        if self._watched:
            self._clerk.take(UndoSpec(self._plant.folder, self._watched.asset.id, self._plant.who))
            self.queue.go_back()
            if self.queue.groups.items:
                self._body.setCurrentIndex(0)
                self.queue.groups.setFocus()
            self.load()

    def _ask_for_evidence(self, as_report: bool) -> None:
        assert self._watched
        ids = self.queue.chosen_ids.tolist()
        ask_for_evidence(self._page, as_report, self._watched.asset.id, ids)

    def _export(self) -> None:
        def save(folder: Path) -> None:
            assert self._watched
            spec = TrainingSetSpec(self._plant.folder, self._watched.asset.id, folder, fresh=True)
            self._page.errands.start(
                export_training_set, spec, self._page.report_saved, title=tr("Exporting")
            )

        ask_for_folder(self, tr("Export the labels into"), save)
