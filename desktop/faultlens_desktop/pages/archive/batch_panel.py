"""Scanning every recording in a folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from faultlens.core.limits import MAX_CHANNELS, MAX_RATE_HZ
from faultlens.core.recording import Source
from faultlens.core.text import tr
from faultlens.jobs.folder_scan import FolderScan, scan_folder
from faultlens.jobs.scan import ScanSpec
from faultlens.reports.table_file import TABLE_SUFFIXES
from faultlens_desktop.pages.archive.batch_results import BatchResults
from faultlens_desktop.pages.archive.model_chooser import model_chooser
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.file_dialogs import ask_for_folder, ask_to_export
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import Button, IconButton, Label, Panel, column, row, tip


class BatchPanel(Panel):
    def __init__(
        self, page: Page, on_file: Callable[[Source], None], on_close: Callable[[], None]
    ) -> None:
        super().__init__()
        self._page, self._shelf, self._on_file = page, page.shelf, on_file
        self._lane = page.lane(self._update_actions)
        self._folder: Path | None = None
        self._stopped: ScanSpec | None = None
        self.results = BatchResults()
        self.start = Button(tr("Scan…"), self._ask_to_start, "play", primary=True, key="Ctrl+R")
        self.carry_on = Button(tr("Carry on"), self._carry_on, "play-pause")
        self.close_button = IconButton("close", tr("Back to the signal"), on_close)
        choices = QWidget()
        choices.setFixedWidth(340)
        choices.setLayout(column(self._make_form(), row(self.carry_on, (self.start, 1)), None))
        body = row(choices, (self.results, 1))
        body.setSpacing(16)
        self.fill(row(Label(tr("Scan a folder"), "title"), None, self.close_button), (body, 1))
        self.results.show_words(
            tr(
                "Every recording in the folder and below it is judged, on every core. "
                "The verdicts go to one table, and the strangest files are listed here first."
            )
        )
        self.results.file_wanted.connect(self._open)
        self._shelf.models_changed.connect(self._update_actions)
        self._update_actions()

    def _make_form(self) -> QFormLayout:
        self.folder = QLineEdit(readOnly=True, placeholderText=tr("none chosen"))
        title = tr("Choose the folder to scan")
        self.pick_folder = IconButton(
            "folder-outline", title, lambda: ask_for_folder(self, title, self._use)
        )
        self.model = model_chooser(self._shelf)
        self.rate = NumberBox(tr("Rate (Hz)"), MAX_RATE_HZ, " Hz", tr("rate from the files"))
        self.rate.setToolTip(tr("For files that state no sample rate. It overrules any that do."))
        self.signal = QLineEdit(placeholderText=tr("each file's only one"))
        self.channel = QSpinBox(minimum=-1, maximum=MAX_CHANNELS, value=-1)
        self.channel.setSpecialValueText(tr("all"))
        self.scheduler = QLineEdit(placeholderText=tr("none: this computer"))
        self.scheduler.setToolTip(tr("The address of a Dask scheduler, such as tcp://host:8786"))
        self.events = QCheckBox(tr("Also list events"))
        self.events.setToolTip(tr("In a second table. Unknown events join the queue for review."))
        form = QFormLayout()
        form.setVerticalSpacing(4)
        form.addRow(tr("Folder"), row((self.folder, 1), self.pick_folder))
        form.addRow(tr("Model"), self.model)
        form.addRow(tr("Rate"), self.rate)
        form.addRow(tr("Signal"), self.signal)
        form.addRow(tr("Channel"), self.channel)
        form.addRow(tr("Scheduler"), self.scheduler)
        form.addRow(self.events)
        return form

    def _use(self, folder: Path) -> None:
        if folder != self._folder:
            self.rate.setValue(0)  # it was for other files
        self._folder = folder
        self.folder.setText(folder.name or str(folder))
        self.folder.setToolTip(tip(str(folder)))
        self._update_actions()

    def _update_actions(self) -> None:
        self.start.setEnabled(bool(self._folder and self._shelf.model) and not self._lane.busy)
        self.carry_on.setVisible(self._stopped is not None)

    def _ask_to_start(self) -> None:
        folder, model = self._folder, self._shelf.model
        assert folder
        assert model
        channel = self.channel.value() if self.channel.value() >= 0 else None
        source = Source(
            folder, self.signal.text().strip("/ ") or None, channel, self.rate.value() or None
        )
        spec = ScanSpec(
            (source,),
            model.path,
            threshold=self._shelf.threshold_of(model),
            finds_events=self.events.isChecked(),
            workspace=self._shelf.plant.folder if self.events.isChecked() else None,
            scheduler=self.scheduler.text().strip() or None,
        )
        stem = f"{folder.name}-verdicts"
        ask_to_export(self, stem, TABLE_SUFFIXES, lambda out: self._run(replace(spec, out=out)))

    def _carry_on(self) -> None:
        assert self._stopped
        self._run(replace(self._stopped, scheduler=self.scheduler.text().strip() or None))

    def _run(self, spec: ScanSpec) -> None:
        def on_abort() -> None:
            self._stopped = spec
            self._update_actions()
            self.results.show_words(
                tr(
                    "The scan stopped, and wrote no table. Carry on skips what it had judged, as "
                    "does a later scan of this folder with the same model into the same table."
                )
            )

        self._stopped = None
        self._page.banner.clear()
        self.results.show_words(tr("Scanning. You can go on working meanwhile."))
        self._lane.start(
            scan_folder,
            spec,
            self._on_done,
            on_abort=on_abort,
            title=tr("Scanning the folder"),
            in_child=True,
        )

    def _on_done(self, found: FolderScan) -> None:
        assert found.spec.out
        self.results.show_found(found)
        if any(m.path == found.spec.model and m.manifest.simulated for m in self._shelf.models):
            self._page.banner.show_notice(
                tr("This model learnt from simulated data, and knows nothing of a real machine.")
            )
        self._page.report_saved(found.spec.out)

    def _open(self, file: Path) -> None:
        """With the model and the choices that the folder was scanned with."""
        assert self.results.found
        spec = self.results.found.spec
        for model in self._shelf.models:
            if model.path == spec.model:
                self._shelf.use(model)
        self._on_file(replace(spec.sources[0], file=file))
