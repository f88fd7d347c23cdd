"""A page that takes tables in, and shows what the workspace holds of them."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication

from faultlens.core.tables import TABLE_SUFFIXES, TableSource
from faultlens.core.text import tr
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.file_dialogs import ask_to_open
from faultlens_desktop.widgets.parts import Button

_LOOK_AGAIN_MS = 2000  # the command line, or an editor, may have changed what is shown


class TablePage(Page):
    def __init__(self, shelf: Shelf, title: str) -> None:
        super().__init__(shelf, title)
        self.open = Button(tr("Import…"), self._ask, "folder-open-outline")
        hint = tr("Cells, with their header")
        self.paste = Button(tr("Paste"), self._paste, "content-paste", hint=hint, key="Ctrl+V")
        self._timer = QTimer(self, interval=_LOOK_AGAIN_MS)
        self._timer.timeout.connect(lambda: self._look_again() if self.isVisible() else None)
        self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._look_again()

    def takes(self, file: Path) -> bool:
        return file.suffix.casefold() in TABLE_SUFFIXES

    def open_file(self, file: Path) -> None:
        self._offer_file(file)

    def _offer_file(self, file: Path) -> None:
        self._offer(TableSource(file.absolute()))

    def _ask(self) -> None:
        ask_to_open(self, tr("Tables"), TABLE_SUFFIXES, self._offer_file, several=True)

    def _paste(self) -> None:
        if (cells := QApplication.clipboard().text()).strip():
            self._offer(TableSource(Path(tr("Pasted cells")), cells))
        else:
            self.banner.show_error(tr("Copy the cells first, with their header."))

    def _look_again(self) -> None:
        raise NotImplementedError

    def _offer(self, source: TableSource) -> None:
        raise NotImplementedError
