"""Help: the manual, the language, and a file for support."""

from datetime import date
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from faultlens import __version__
from faultlens.core.language import LANGUAGES, chosen_language
from faultlens.core.text import tr
from faultlens.jobs.support.diagnostics import DiagnosticsSpec, save_diagnostics
from faultlens.jobs.support.language import choose_language
from faultlens_desktop.app.manual import Manual, chapters, chapters_with
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.widgets.banner import Banner
from faultlens_desktop.widgets.file_dialogs import ask_to_save
from faultlens_desktop.widgets.parts import Button, Label, choice, column, row

_FILE = Qt.ItemDataRole.UserRole


class HelpWindow(QWidget):
    def __init__(self, parent: QWidget, jobs: Jobs, workspace: Path) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(tr("FaultLens help"))
        self.banner, self.manual, self._workspace = Banner(), Manual(), workspace
        self._lane, self._choosing = Lane(jobs, self.banner), Lane(jobs, self.banner)
        self.search = QLineEdit(placeholderText=tr("Search the manual"), clearButtonEnabled=True)
        self.contents, self.language = QListWidget(), choice(tr("Language"), 14)
        for name, title in chapters().items():
            self.contents.addItem(item := QListWidgetItem(title))
            item.setData(_FILE, name)
        self._no_hits = Label(tr("No chapter has these words."), "muted")
        self._no_hits.hide()
        for widget in (self.search, self.contents):
            widget.setFixedWidth(230)
        for code, name in {"": tr("As the system"), **LANGUAGES}.items():
            self.language.addItem(name, code)
        self.language.setCurrentIndex(self.language.findData(chosen_language()))
        hint = tr("Versions and the log, for support. They hold no plant data.")
        self.save = Button(tr("Save diagnostics…"), self._ask, "lifebuoy", hint=hint)
        # It is in both languages, for whoever cannot read the one that is spoken.
        footer = row(
            Label("Language · 语言"),
            self.language,
            None,
            Label(f"FaultLens {__version__}", "muted"),
            self.save,
        )
        body = row(column(self.search, self._no_hits, self.contents), (self.manual, 1))
        self.setLayout(column(self.banner, (body, 1), footer, margin=8))
        self.resize(1040, 660)
        self.contents.currentItemChanged.connect(self._turn)
        self.manual.anchorClicked.connect(self._mark_the_chapter)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        self.language.activated.connect(self._choose_language)

    def _items(self) -> list[QListWidgetItem]:
        return [self.contents.item(row) for row in range(self.contents.count())]

    def open_at(self, link: str) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self.manual.open_at(link)
        self._mark_the_chapter()

    def _mark_the_chapter(self) -> None:
        for item in self._items():
            if item.data(_FILE) == self.manual.chapter:
                self.contents.setCurrentItem(item)

    def _turn(self, item: QListWidgetItem | None) -> None:
        if item and item.data(_FILE) != self.manual.chapter:
            self.manual.open_at(item.data(_FILE))
            self.manual.find(self.search.text())

    def _narrow(self, words: str) -> None:
        having = chapters_with(words)
        self._no_hits.setVisible(not having)
        for item in self._items():
            item.setHidden(item.data(_FILE) not in having)
        if having and self.manual.chapter not in having:
            self.contents.setCurrentItem(next(own for own in self._items() if not own.isHidden()))
        self.manual.moveCursor(QTextCursor.MoveOperation.Start)
        self.manual.find(words)

    def _find_next(self) -> None:
        if not self.manual.find(self.search.text()):
            self._narrow(self.search.text())

    def _choose_language(self) -> None:
        """One write at a time, or an earlier choice might land last."""

        def on_done(saved: str) -> None:
            if saved == self.language.currentData():
                self.banner.show_notice(tr("The language changes when FaultLens is next started."))
            else:
                self._choose_language()

        if not self._choosing.busy:
            self._choosing.start(choose_language, self.language.currentData(), on_done)

    def _ask(self) -> None:
        def save(out: Path) -> None:
            self._lane.start(save_diagnostics, DiagnosticsSpec(out, self._workspace), on_done)

        def on_done(out: Path) -> None:
            self.banner.show_notice(tr("Saved {path}", path=out))

        ask_to_save(self, "ZIP", f"faultlens-diagnostics-{date.today()}.zip", save)
