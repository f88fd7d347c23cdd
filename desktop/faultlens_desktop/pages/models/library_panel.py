"""The list of models, with import, export and removal."""

from pathlib import Path

from PySide6.QtCore import QFile, Qt
from PySide6.QtWidgets import QListWidget

from faultlens.core.text import tr
from faultlens.jobs.models import CopyModelSpec, copy_model, import_model
from faultlens.store.model_file import SUFFIX
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.file_dialogs import ask_to_open, ask_to_save
from faultlens_desktop.widgets.parts import Button, IconButton, Label, Panel, row


class LibraryPanel(Panel):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._shelf = page, page.shelf
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Your models"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._on_row)
        self._hint = Label(tr("None yet. Train one below, or import one."), "muted", wrap=True)
        self.import_button = Button(tr("Import…"), self.ask_to_import, "tray-arrow-up")
        self.export = Button(tr("Export…"), self._export, "tray-arrow-down")
        self.remove = IconButton("delete-outline", tr("Move this model to the bin"), self._remove)
        heading = row(Label(tr("Your models"), "heading"), None, self.remove)
        self.fill(heading, self._hint, self.list, row(self.import_button, self.export))
        self._shelf.models_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        shelf = self._shelf
        names = [entry.name for entry in shelf.models]
        self.list.blockSignals(True)
        if names != [self.list.item(i).text() for i in range(self.list.count())]:
            self.list.clear()
            self.list.addItems(names)
        self.list.setCurrentRow(shelf.models.index(shelf.model) if shelf.model else -1)
        self.list.blockSignals(False)
        self._hint.setVisible(not names)
        self.export.setEnabled(shelf.model is not None)
        self.remove.setEnabled(bool(shelf.model and shelf.model.path not in shelf.shipped_models))

    def _on_row(self, index: int) -> None:
        if index >= 0:
            self._shelf.use(self._shelf.models[index])

    def ask_to_import(self) -> None:
        ask_to_open(self, tr("FaultLens models"), (SUFFIX,), self.import_file, several=True)

    def import_file(self, file: Path) -> None:
        self._page.banner.clear()
        self._page.errands.start(
            import_model, file, self.use_new, title=tr("Importing"), in_child=True
        )

    def use_new(self, path: Path) -> None:
        self._shelf.load_models(self._page.banner, use=path)

    def _export(self) -> None:
        model = self._shelf.model
        assert model

        def save(path: Path) -> None:
            spec = CopyModelSpec(model.path, path, self._shelf.threshold_of(model))
            self._page.errands.start(copy_model, spec, self._page.report_saved)

        ask_to_save(self, tr("FaultLens models"), model.path.name, save)

    def _remove(self) -> None:
        model, banner = self._shelf.model, self._page.banner
        assert model
        if QFile(str(model.path)).moveToTrash():
            self._shelf.forget(model)
            banner.show_notice(tr("“{name}” is in the bin.", name=model.name))
        else:
            banner.show_error(tr("{file}: cannot be moved to the bin.", file=model.path))
        self._shelf.load_models(banner, use=None)
