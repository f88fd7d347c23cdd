"""Reviewing an asset's events: the filters, the queue, the portrait, and the keys for them."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from faultlens.core.text import tr
from faultlens.jobs.review.decide import DecideSpec, UndoSpec, decide, undo
from faultlens.jobs.review.queue import Group, Queue, QueueSpec, group_queue, load_queue
from faultlens.jobs.review.training_set import TrainingSetSpec, export_training_set
from faultlens.jobs.workspace.board import Watched
from faultlens.reports.review_wording import decided
from faultlens.store.workspace.labels import Decision, Kind
from faultlens_desktop.pages.evidence_actions import ask_for_evidence
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.review.decision_bar import DecisionBar
from faultlens_desktop.pages.review.portrait_panel import PortraitPanel
from faultlens_desktop.pages.review.queue_panel import QueuePanel
from faultlens_desktop.widgets.file_dialogs import ask_for_folder
from faultlens_desktop.widgets.parts import Button, ElidedLabel, choice, column, row, splitter
from faultlens_desktop.widgets.prompt import Prompt

_FINEST = 4


class Bench(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._plant = page, page.shelf.plant
        self._loading, self._deciding = page.lane(self._update), page.lane(self._update)
        self._watched: Watched | None = None
        self._fineness = self._seen_to = 0
        self._make_filters()
        self.queue, self.bar = QueuePanel(self._plant, self._regroup), DecisionBar()
        self.report = Button(tr("Report…"), partial(self._ask_for_evidence, True), "file-pdf-box")
        self.bundle = Button(
            tr("Bundle…"), partial(self._ask_for_evidence, False), "package-variant-closed"
        )
        self.portrait, self._body = PortraitPanel(page, self.report, self.bundle), QStackedWidget()
        self._body.addWidget(splitter("review", {self.queue: 450, self.portrait: 820}))
        self._body.addWidget(
            Prompt(
                tr("Nothing to review here"),
                tr(
                    "Unknown events from monitoring and from scans gather here. Press Teach to "
                    "learn those that you have named."
                ),
            )
        )
        filters = (
            self.show_only,
            self.period,
            (self.search, 2),
            self.more,
            (self.outcome, 3),
            self.undo,
            self.export,
        )
        self.setLayout(column(row(*filters), (self._body, 1), self.bar))
        self._look_soon = QTimer(self, singleShot=True, interval=40)  # a held key passes many rows
        self._look_soon.timeout.connect(self._look)
        self.queue.chosen_changed.connect(self._look_soon.start)
        self.queue.chosen_changed.connect(self._update)
        self.bar.decided.connect(self._decide)
        self._bind_keys()

    def _make_filters(self) -> None:
        self.show_only, self.period, self.search = (
            choice(tr("Events to show"), 12),
            choice(tr("Period"), 9),
            QLineEdit(),
        )
        for name, show in (
            (tr("To review"), "waiting"),
            (tr("Reviewed"), "reviewed"),
            (tr("Known to the model"), "known"),
            (tr("All"), "all"),
        ):
            self.show_only.addItem(name, show)
        for name, days in (
            (tr("All time"), 0),
            (tr("Last day"), 1),
            (tr("Last week"), 7),
            (tr("Last month"), 31),
        ):
            self.period.addItem(name, days)
        self.search.setPlaceholderText(tr("Search sensors, files, classes and notes"))
        self.search.setClearButtonEnabled(True)
        for signal in (self.show_only.activated, self.period.activated, self.search.returnPressed):
            signal.connect(lambda *_: self.load())
        self.search.textChanged.connect(lambda text: None if text else self.load())
        self.more = Button(tr("New events"), self.load, "refresh", key="F5")
        self.outcome = ElidedLabel(role="muted")
        self.undo = Button(tr("Undo"), self._undo, "undo", key="Ctrl+Z")
        self.export = Button(
            tr("Export labels…"), self._export, "tray-arrow-down", hint=tr("As a training set")
        )

    def _bind_keys(self) -> None:
        queue, bar = self.queue, self.bar
        keys: dict[str, Callable[[], object]] = {
            "N": bar.name.setFocus,
            "Return": bar.name.setFocus,
            "C": bar.condition.click,
            "F": bar.sensor.click,
            "T": bar.note.setFocus,
            "P": self.portrait.play.click,
            "/": self.search.setFocus,
            "+": queue.finer.click,
            "=": queue.finer.click,
            "-": queue.coarser.click,
            "Right": self._pick,
            "Left": self._take_the_group,
        }
        for key, action in (keys | {str(n): partial(bar.give_to, n) for n in range(1, 10)}).items():
            shortcut = QShortcut(QKeySequence(key), queue)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.activated.connect(action)
        QShortcut(QKeySequence("Esc"), self, self._take_the_group)

    def _pick(self) -> None:
        self.queue.events.setFocus()
        if not self.queue.events.chosen_rows:
            self.queue.events.selectRow(0)

    def _take_the_group(self) -> None:
        self.queue.events.clearSelection()
        self.queue.groups.setFocus()

    def follow(self, watched: Watched) -> None:
        """The list holds still while events come, or a key could label what was never seen."""
        before, self._watched = self._watched, watched
        is_empty = self._body.currentIndex() == 1 and not self._loading.busy
        if (
            not before
            or before.asset.id != watched.asset.id
            or (is_empty and self._latest > self._seen_to)
        ):
            self.outcome.setText("")
            self.load()
        self._update()

    @property
    def _latest(self) -> int:
        return self._watched.events[0].id if self._watched and self._watched.events else 0

    def _regroup(self, step: int) -> None:
        self._fineness = max(-_FINEST, min(_FINEST, self._fineness + step))
        self.load()

    def load(self) -> None:
        assert self._watched
        days, self._seen_to = self.period.currentData(), self._latest
        spec = QueueSpec(
            self._plant.folder,
            self._watched.asset.id,
            self.show_only.currentData(),
            self.search.text(),
        )
        spec = replace(
            spec, since=time.time() - days * 86_400 if days else 0, fineness=self._fineness
        )

        def on_loaded(queue: Queue) -> None:
            self.bar.show_classes(queue.classes)
            self._body.setCurrentIndex(0 if len(queue.ids) else 1)
            self.queue.show_queue(queue, None)
            self._loading.start(group_queue, (spec, queue), partial(on_grouped, queue))

        def on_grouped(queue: Queue, groups: list[Group]) -> None:
            self.queue.show_queue(queue, groups)
            if not isinstance(self.focusWidget(), QLineEdit) or self.search.hasFocus():
                self.queue.groups.setFocus()

        self._loading.drop().start(load_queue, spec, on_loaded)

    def _update(self) -> None:
        is_ready = bool(len(self.queue.chosen)) and not (self._loading.busy or self._deciding.busy)
        for button in (
            self.bar.label,
            self.bar.condition,
            self.bar.sensor,
            self.report,
            self.bundle,
        ):
            button.setEnabled(is_ready)
        self.more.setVisible(self._latest > self._seen_to)

    def _look(self) -> None:
        if self.queue.queue and self._watched and len(rows := self.queue.chosen):
            self.portrait.show_events(self.queue.queue, rows, self._watched.needs_torch)

    @property
    def _chosen_ids(self) -> list[int]:
        assert self.queue.queue
        ids: list[int] = self.queue.queue.ids[self.queue.chosen].tolist()
        return ids

    def _decide(self, kind: Kind, text: str) -> None:
        def on_done(made: tuple[Decision, int]) -> None:
            self.outcome.setText(decided(made[0].kind, made[0].text, made[1]))
            (self.bar.note.clear if kind == "note" else self.bar.name.clearEditText)()
            self.queue.groups.setFocus()
            (self._look if kind == "note" else self.load)()

        if self._watched and self.bar.label.isEnabled():
            self._page.banner.clear()
            spec = DecideSpec(
                self._plant.folder,
                self._watched.asset.id,
                self._chosen_ids,
                kind,
                text,
                self._plant.who,
            )
            self._deciding.start(decide, spec, on_done)

    def _undo(self) -> None:
        def on_done(undone: tuple[Decision, int]) -> None:
            self.outcome.setText(
                tr("Undone. {words}", words=decided(undone[0].kind, undone[0].text, undone[1]))
            )
            self.load()

        assert self._watched
        self._deciding.start(
            undo, UndoSpec(self._plant.folder, self._watched.asset.id, self._plant.who), on_done
        )

    def _ask_for_evidence(self, as_report: bool) -> None:
        assert self._watched
        ask_for_evidence(self._page, as_report, self._watched.asset.id, self._chosen_ids)

    def _export(self) -> None:
        def save(folder: Path) -> None:
            assert self._watched
            spec = TrainingSetSpec(self._plant.folder, self._watched.asset.id, folder, fresh=True)
            self._page.errands.start(
                export_training_set, spec, self._page.report_saved, title=tr("Exporting")
            )

        ask_for_folder(self, tr("Export the labels into"), save)
