"""The list of the user's marks, in every file."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from faultlens.core.labels import Labelled
from faultlens.core.text import tr
from faultlens.jobs.marks import EditMarksSpec, ExportMarksSpec, export_marks
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.file_dialogs import ask_to_save
from faultlens_desktop.widgets.parts import IconButton, Label, Panel, row, tip


def _describe(mark: Labelled) -> str:
    span = tr("whole") if mark.start_s is None else f"{mark.start_s:.6g}–{mark.stop_s:.6g} s"
    channel = "" if mark.source.channel is None else tr("channel {n}", n=mark.source.channel)
    return " · ".join(filter(None, (mark.label, span, channel, mark.source.file.name)))


class MarksPanel(Panel):
    mark_chosen = Signal(object)

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._shelf = page, page.shelf
        self._removed: list[tuple[Labelled, ...]] = []
        self.list = QListWidget()
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setAccessibleName(tr("Your marks"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._on_click)
        self.list.itemSelectionChanged.connect(self._update_actions)
        self.undo = IconButton("undo", tr("Bring back the removed marks"), self._undo, "Ctrl+Z")
        self.remove = IconButton("delete-outline", tr("Remove the chosen marks"), self._remove)
        self.export = IconButton("tray-arrow-down", tr("Export as a labels table"), self._export)
        self._hint = Label(
            tr("Drag over the waveform, name a class and press Mark."), "muted", True
        )
        heading = row(Label(tr("Your marks"), "heading"), None, self.undo, self.remove, self.export)
        self.fill(heading, self._hint, self.list)
        self._shelf.marks_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.list.clear()
        for mark in self._shelf.marks:
            QListWidgetItem(_describe(mark), self.list).setToolTip(tip(str(mark.source.file)))
        self.list.scrollToBottom()
        self._hint.setVisible(not self._shelf.marks)
        self._update_actions()

    def _update_actions(self) -> None:
        self.undo.setEnabled(bool(self._removed))
        self.remove.setEnabled(bool(self.list.selectedItems()))
        self.export.setEnabled(bool(self._shelf.marks))

    def _on_click(self, item: QListWidgetItem) -> None:
        self.mark_chosen.emit(self._shelf.marks[self.list.row(item)])

    def add(self, mark: Labelled) -> None:
        for old in self._shelf.marks:
            if old.place == mark.place and old.label != mark.label:
                self._removed.append((old,))
                self._page.banner.show_notice(
                    tr("This replaces the mark “{label}”. Ctrl+Z brings it back.", label=old.label)
                )
        self._shelf.edit_marks(self._page.banner, EditMarksSpec(add=(mark,)))

    def _remove(self) -> None:
        chosen = tuple(self._shelf.marks[index.row()] for index in self.list.selectedIndexes())
        self._removed.append(chosen)
        self._shelf.edit_marks(self._page.banner, EditMarksSpec(remove=chosen))

    def _undo(self) -> None:
        self._shelf.edit_marks(self._page.banner, EditMarksSpec(add=self._removed.pop()))
        self._update_actions()

    def _export(self) -> None:
        def save(path: Path) -> None:
            spec = ExportMarksSpec(tuple(self._shelf.marks), path)
            self._page.errands.start(export_marks, spec, self._page.report_saved)

        ask_to_save(self, tr("CSV table"), "labels.csv", save)
