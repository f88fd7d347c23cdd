"""The Archive page: joins the tree, the plots, the marks and the verdicts."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from faultlens.core.events import Event
from faultlens.core.labels import Labelled
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.text import tr
from faultlens.core.verdicts import ALL_CHANNELS
from faultlens.io.archives import ALL_SUFFIXES
from faultlens.jobs.imports import Opened
from faultlens.reports.wording import signal_summary
from faultlens_desktop.pages.archive.batch_panel import BatchPanel
from faultlens_desktop.pages.archive.event_list import event_in_words
from faultlens_desktop.pages.archive.import_panel import ImportPanel
from faultlens_desktop.pages.archive.marks_panel import MarksPanel
from faultlens_desktop.pages.archive.model_chooser import model_chooser
from faultlens_desktop.pages.archive.reasons_panel import ReasonsPanel
from faultlens_desktop.pages.archive.scan_export import ask_to_export_a_scan
from faultlens_desktop.pages.archive.scanner import Scanner
from faultlens_desktop.pages.archive.signal_panel import SignalPanel
from faultlens_desktop.pages.archive.spectrum_panel import SpectrumPanel
from faultlens_desktop.pages.archive.teaching_bar import TeachingBar
from faultlens_desktop.pages.archive.verdict_panel import VerdictPanel
from faultlens_desktop.pages.archive.welcome import Welcome
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.pages.signal_view import SignalView
from faultlens_desktop.widgets.file_dialogs import ask_for_folder, ask_to_open
from faultlens_desktop.widgets.parts import (
    Button,
    ElidedLabel,
    Label,
    SimulatedBadge,
    column,
    row,
    splitter,
)


class ArchivePage(Page):
    demo_wanted = Signal()
    analysis_wanted = Signal()

    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf, tr("Archive"))
        self._spectrum_channel = 0
        self.scanner = Scanner(self, lambda events: self.verdicts.show_events(events))

    def build(self) -> Iterator[None]:
        self.signals, self.marks = SignalPanel(self), MarksPanel(self)
        self.teaching = TeachingBar(self, self.signals, self.marks.add)
        yield
        self.view = yield from SignalView.assembled(self)
        self.spectrum = SpectrumPanel(self.shelf.jobs, self.analysis_wanted.emit)
        yield
        self.reasons = ReasonsPanel(self.shelf.jobs)
        yield
        self.importing = ImportPanel(
            self.shelf.jobs, self.signals.take_import, lambda: self._work.setCurrentIndex(1)
        )
        yield
        self.verdicts = VerdictPanel(self._export)
        yield
        self.batch = BatchPanel(self, self._open_and_scan, self._turn_to_the_signal)
        self.to_batch = Button(
            tr("Scan a folder"), self._turn_to_the_batch, hint=tr("Its files, and their verdicts")
        )
        self.welcome = Welcome(self.ask_for_files, self._turn_to_the_batch, self.demo_wanted.emit)
        self.summary, self.simulated = ElidedLabel(role="muted"), SimulatedBadge()
        self.recent = QMenu(self)
        self.model = model_chooser(self.shelf)
        self.scan = Button(tr("Scan"), self.start_scan, "play", primary=True, key="Ctrl+R")
        yield
        yield from self._lay_out()
        self._connect()
        self.update_actions()

    def _lay_out(self) -> Iterator[None]:
        """In steps, since a widget is styled afresh each time that it gains a parent."""
        side = splitter("archive-side", {self.signals: 480, self.marks: 180}, vertical=True)
        results = splitter("archive-results", {self.spectrum: 320, self.verdicts: 690})
        above = splitter("archive-reasons", {self.view: 560, self.reasons: 450})
        plots = splitter("archive-plots", {above: 395, results: 230}, vertical=True)
        yield
        actions = row((self.teaching, 1), Label(tr("Model")), self.model, self.scan)
        self._work = QStackedWidget()
        self._work.addWidget(self.importing)
        self._work.addWidget(plots)
        self._work.setCurrentIndex(1)
        work = QWidget()
        work.setLayout(column(actions, (self._work, 1)))
        yield
        body = splitter("archive", {side: 240, work: 1020})
        body.setStretchFactor(1, 1)
        self._body = QStackedWidget()
        self._body.addWidget(self.welcome)
        self._body.addWidget(body)
        self._body.addWidget(self.batch)
        yield
        recent = Button(
            tr("Recent"), lambda: self.recent.popup(recent.mapToGlobal(recent.rect().bottomLeft()))
        )
        open_button = Button(tr("Open…"), self.ask_for_files, "folder-open-outline", hint="Ctrl+O")
        folder = Button(
            tr("Open folder…"), self._ask_for_a_folder, hint=tr("Its snapshots as one timeline")
        )
        title = Label(self.title, "title")
        buttons = self.to_batch, recent, folder, open_button
        header = row(title, self.simulated, (self.summary, 1), *buttons)
        header.setSpacing(10)
        self.setLayout(column(header, self.banner, (self._body, 1)))

    def _connect(self) -> None:
        self.signals.changed.connect(self._show_signal)
        self._work.currentChanged.connect(lambda index: self.signals.form.setVisible(index == 1))
        self._work.currentChanged.connect(self.update_actions)
        self.signals.import_wanted.connect(self._ask_to_import)
        self.view.selection_changed.connect(lambda: self.shelf.select(self.view.selection))
        self.shelf.selection_changed.connect(self._show_selection)
        self.shelf.channel_wanted.connect(self._on_channel_wanted)
        self.shelf.speed_wanted.connect(self._on_speed_wanted)
        self.view.moment_clicked.connect(self._on_moment)
        self.verdicts.verdict_chosen.connect(self._show_verdict)
        self.verdicts.event_chosen.connect(self._show_event)
        self.marks.mark_chosen.connect(self._show_mark)
        self.teaching.mark_class.editTextChanged.connect(self.update_actions)
        self.shelf.models_changed.connect(self.update_actions)
        self.shelf.scan_changed.connect(self._list_verdicts)
        self.shelf.threshold_changed.connect(self._list_verdicts)

    @property
    def source(self) -> Source | None:
        return self.signals.source

    @property
    def is_importing(self) -> bool:
        return self._work.currentWidget() is self.importing

    @property
    def info(self) -> SignalInfo | None:
        return self.signals.info

    def update_actions(self) -> None:
        ready = bool(self.info and self.info.sample_rate_hz) and not self.is_importing
        self.teaching.update_actions(ready)
        self.scan.setEnabled(ready and self.shelf.model is not None and not self.scanner.busy)
        self.verdicts.export.setEnabled(self.shelf.scanned is not None and not self.scanner.busy)

    def takes(self, file: Path) -> bool:
        return self._body.currentWidget() is self.batch and not self.batch.busy and file.is_dir()

    def open_file(self, file: Path) -> None:
        self.batch.form.use(file.absolute())

    def ask_for_files(self) -> None:
        ask_to_open(self, tr("Recordings"), ALL_SUFFIXES, self.signals.open_file, several=True)

    def _ask_for_a_folder(self) -> None:
        ask_for_folder(self, tr("Open a folder of snapshots"), self.signals.open_file)

    def _ask_to_import(self, opened: Opened, source: Source, is_remembered: bool) -> None:
        has_rate = bool(self.info and self.info.sample_rate_hz)
        self._work.setCurrentIndex(0)
        self.importing.ask(opened, source, is_remembered, can_be_left=has_rate)

    def _on_channel_wanted(self, channel: int) -> None:
        assert self.source
        self._spectrum_channel = channel
        if self.source.channel is None:
            self._share_the_signal()
        else:
            self.signals.tree.choose(replace(self.source, channel=channel))

    def _on_speed_wanted(self, rpm: float) -> None:
        assert self.source
        self.signals.tell(replace(self.source, rpm=rpm))

    def _turn_to_the_signal(self) -> None:
        source, info = self.source, self.info
        self._body.setCurrentIndex(1 if source else 0)
        self.simulated.setVisible(bool(info and info.simulated))
        self.summary.setText(
            f"{source.file.name}: {signal_summary(info)}" if source and info else ""
        )
        self.to_batch.setText(
            tr("Back to the list")
            if self.batch.results.found or self.batch.busy
            else tr("Scan a folder")
        )
        self.to_batch.show()

    def _turn_to_the_batch(self) -> None:
        self._body.setCurrentWidget(self.batch)
        self.summary.setText("")
        self.simulated.hide()
        self.to_batch.hide()

    def _open_and_scan(self, source: Source) -> None:
        def scan() -> None:
            assert self.source
            self.signals.tree.choose(replace(source, signal=source.signal or self.source.signal))
            told = {field: value for field, value in vars(source).items() if value is not None}
            self.signals.tell(replace(self.source, **told))
            self.start_scan()

        self.signals.open_file(source.file, then=scan)

    def _show_signal(self, is_new: bool) -> None:
        source, info = self.source, self.info
        if is_new:
            self.scanner.clear()
            self.view.show_nothing()
            self.spectrum.show_nothing()
            self._spectrum_channel = 0
        elif source:
            self.scanner.clear_if_outdated(source)
        self._turn_to_the_signal()
        self._work.setCurrentIndex(1 if info and info.sample_rate_hz else 0)
        if source and info and info.sample_rate_hz:
            self.view.show_signal(source, info)
        elif info:
            self.signals.ask_to_import()
        self._share_the_signal()
        self.update_actions()

    def _share_the_signal(self) -> None:
        source, info = self.source, self.info
        if source and info and info.sample_rate_hz:
            channel = self._spectrum_channel if source.channel is None else source.channel
            self.shelf.show_signal(replace(source, channel=channel), info, self.view.selection)
        else:
            self.shelf.show_signal(None, None, None)
        self._show_selection()

    def _show_selection(self) -> None:
        if (selection := self.shelf.selection) and self.info:
            self.view.follow(self.shelf.span_s)
            self.spectrum.show_selection(
                selection, self.info.channel_name(selection.source.channel or 0)
            )
        else:
            self.spectrum.show_nothing()

    def _show_mark(self, mark: Labelled) -> None:
        def show() -> bool:
            if is_open := self.signals.tree.choose(mark.source):
                self.view.show_span((mark.start_s or 0, mark.stop_s) if mark.stop_s else None)
            return is_open

        if not show():
            self.signals.open_file(mark.source.file, then=show)

    def start_scan(self) -> None:
        if self.source and self.info and self.shelf.model:
            self.banner.clear()
            self.scanner.start(self.source, self.info, self.shelf.model)

    def _on_moment(self, time_s: float, channel: int | None) -> None:
        """A click chooses the strangest verdict there, or else the channel for the spectrum."""
        self._spectrum_channel = self._spectrum_channel if channel is None else channel
        scanned = self.shelf.scanned
        here = scanned.rows_at(time_s, channel) if scanned else np.zeros(0, int)
        if scanned and len(here):
            verdict = int(here[np.argmax(scanned.verdicts.novelty[here])])
            self.verdicts.choose(verdict)
            self._show_verdict(verdict)
        else:
            self._share_the_signal()

    def _show_event(self, event: Event) -> None:
        assert self.info
        self._on_channel_wanted(event.channel)
        lead_s = event.duration_s / 9 if event.kind == "burst" else 0
        self.view.show_span((max(0, event.start_s - lead_s), event.start_s + event.duration_s))
        self.reasons.tell(*event_in_words(event, self.info))

    def _show_verdict(self, verdict: int) -> None:
        scanned, model = self.shelf.scanned, self.shelf.scanned_with
        assert scanned
        assert model
        if (channel := int(scanned.verdicts.channels[verdict])) != ALL_CHANNELS:
            self._on_channel_wanted(channel)
        start, rate = int(scanned.verdicts.starts[verdict]), scanned.sample_rate_hz
        self.view.show_span((start / rate, (start + scanned.window_samples) / rate))
        place = self.verdicts.rows.place_of(verdict)
        if spec := self.scanner.to_explain(verdict):
            self.reasons.explain(place, spec, has_members=bool(model.manifest.members))
        else:
            gone = tr("The model that gave this verdict has been removed. Scan again.")
            self.reasons.tell(place, [gone])

    def _list_verdicts(self) -> None:
        model = self.shelf.scanned_with
        threshold = self.shelf.threshold_of(model) if model else 0.0
        self.verdicts.show_scan(self.shelf.scanned, self.info, threshold)
        self.reasons.show_threshold(threshold)
        if not model:
            self.reasons.show_nothing()
        self.verdicts.show_origin(model.name if model else "", self.scanner.stopped_early)
        self.update_actions()

    def _export(self) -> None:
        ask_to_export_a_scan(self, self.scanner, self.verdicts.as_events.isChecked())
