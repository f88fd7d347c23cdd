"""Scanning every recording in a folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from faultlens.core.recording import Source
from faultlens.core.text import tr
from faultlens.jobs.folder_scan import FolderScan, scan_folder
from faultlens.reports.table_file import TABLE_SUFFIXES
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.pages.archive.batch_form import BatchForm
from faultlens_desktop.pages.archive.batch_results import BatchResults
from faultlens_desktop.pages.archive.scanner import warn_of_a_simulated_model
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.file_dialogs import ask_to_export
from faultlens_desktop.widgets.parts import Button, IconButton, Label, Panel, column, row


class BatchPanel(Panel):
    """Every file may have a message, so they are listed in the panel and not in the banner."""

    def __init__(
        self, page: Page, on_file: Callable[[Source], None], on_close: Callable[[], None]
    ) -> None:
        super().__init__()
        self._page, self._shelf, self._on_file = page, page.shelf, on_file
        self._lane = Lane(page.shelf.jobs, self, self._update_actions)
        self._unwritten: Path | None = None  # the table of a scan that did not finish
        self.form, self.results = BatchForm(page.shelf), BatchResults()
        self.start = Button(tr("Scan…"), self._ask_to_start, "play", primary=True, key="Ctrl+R")
        self.carry_on = Button(tr("Carry on"), self._carry_on, "play-pause")
        self.close_button = IconButton("close", tr("Back to the signal"), on_close)
        self._no_model = Label(
            tr("It needs a model. Open a healthy recording and learn it as normal, or see Models."),
            "muted",
            wrap=True,
        )
        choices = QWidget()
        choices.setFixedWidth(340)
        actions = row(self.carry_on, (self.start, 1))
        choices.setLayout(column(self.form, actions, self._no_model, None))
        body = row(choices, (self.results, 1))
        body.setSpacing(16)
        self.fill(row(Label(tr("Scan a folder"), "title"), None, self.close_button), (body, 1))
        self.results.show_words(
            tr("No files scanned yet"),
            tr(
                "Every recording in the folder and below it is judged, on every core. "
                "The verdicts go to one table, and the strangest files are listed here first."
            ),
        )
        self.results.file_wanted.connect(self._open)
        self.form.folder_changed.connect(self._forget_the_unwritten)
        self._shelf.models_changed.connect(self._update_actions)
        self._update_actions()

    @property
    def busy(self) -> bool:
        return self._lane.busy

    def show_error(self, message: str) -> None:
        self._page.banner.show_error(message.partition("\n")[0])
        self.results.show_words(
            tr("The scan failed"),
            tr("It wrote no table. Mend the cause below, and then carry on."),
        )
        self.results.show_troubles(self.form.folder, message.splitlines(), ())

    def show_notice(self, message: str) -> None:
        """They come back with the result."""

    def _forget_the_unwritten(self) -> None:
        self._unwritten = None
        self._update_actions()

    def _update_actions(self) -> None:
        can_start = bool(self.form.folder and self._shelf.model) and not self.busy
        self.form.setEnabled(not self.busy)
        self.start.setEnabled(can_start)
        self.carry_on.setVisible(can_start and self._unwritten is not None)
        self._no_model.setVisible(self._shelf.model is None)

    def _ask_to_start(self) -> None:
        assert self.form.folder
        ask_to_export(self, f"{self.form.folder.name}-verdicts", TABLE_SUFFIXES, self._run)

    def _carry_on(self) -> None:
        assert self._unwritten
        self._run(self._unwritten)

    def _run(self, out: Path) -> None:
        self._unwritten = out
        self._page.banner.clear()
        self.results.show_words(
            tr("Scanning"),
            tr("You can go on working meanwhile. If you cancel, you can carry on later."),
        )
        self._lane.start(
            scan_folder,
            self.form.spec(out),
            self._on_done,
            on_abort=self._on_abort,
            title=tr("Scanning the folder"),
            in_child=True,
        )

    def _on_abort(self) -> None:
        self.results.show_words(
            tr("The scan stopped"),
            tr(
                "It wrote no table. Carry on skips what it had judged, as does a later scan "
                "of this folder with the same choices into the same table."
            ),
        )

    def _on_done(self, found: FolderScan) -> None:
        assert found.spec.out
        self._forget_the_unwritten()
        self.results.show_found(found)
        self._page.report_saved(found.spec.out)
        if found.failures:
            self._page.banner.show_error(self.results.failed.text())
        for model in self._shelf.models:
            if model.path == found.spec.model:
                warn_of_a_simulated_model(self._page, model, found.is_all_simulated)

    def _open(self, file: Path) -> None:
        """With the model and the choices that the folder was scanned with."""
        assert self.results.found
        spec = self.results.found.spec
        for model in self._shelf.models:
            if model.path == spec.model:
                self._shelf.use(model)
        self._on_file(replace(spec.sources[0], file=file))
