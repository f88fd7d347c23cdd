"""Choosing labelled data: the user's marks, a table or stack, or a folder of classes."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from faultlens.core.recording import Source
from faultlens.core.text import tr
from faultlens.io.archives import SUFFIXES
from faultlens.jobs.example_reading import Labels
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.pages.signal_boxes import rate_box
from faultlens_desktop.widgets.file_dialogs import ask_for_folder, ask_to_open
from faultlens_desktop.widgets.parts import IconButton, choice, row, tip

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


class DataPicker(QWidget):
    changed = Signal()

    def __init__(self, shelf: Shelf, name: str) -> None:
        super().__init__()
        self._shelf = shelf
        self._paths: list[Path] = []
        self.box = choice(name, 12)
        self.box.addItem("")
        self.box.currentIndexChanged.connect(self._on_choice)
        self.rate = rate_box()
        self.box.currentIndexChanged.connect(lambda: self.rate.setValue(0))  # it was for other data
        self.pick_file = IconButton(
            "file-table-outline",
            tr("Choose a labels table or a labelled stack"),
            self.ask_for_file,
        )
        folder_hint = tr("Choose a folder with a subfolder for each class")
        self.pick_folder = IconButton(
            "folder-outline", folder_hint, lambda: ask_for_folder(self, folder_hint, self.use)
        )
        self.setLayout(row((self.box, 1), self.pick_file, self.pick_folder))
        shelf.marks_changed.connect(self._on_choice)
        self._on_choice()

    def ask_for_file(self) -> None:
        ask_to_open(self, tr("Labels"), TABLE_SUFFIXES + SUFFIXES, self.use)

    def _on_choice(self) -> None:
        self.box.setItemText(0, tr("Your marks ({count})", count=len(self._shelf.marks)))
        self.box.setToolTip(tip(str(self._path)) if self._path else "")
        self.rate.setEnabled(self._path is not None)
        self.changed.emit()

    @property
    def _path(self) -> Path | None:
        index = self.box.currentIndex()
        return self._paths[index - 1] if index > 0 else None

    def follow(self, other: "DataPicker") -> None:
        """Take the other's data, unless something is chosen here already."""
        if other._path and not self._path:
            self.use(other._path)
            self.rate.setValue(other.rate.value())

    def use(self, path: Path) -> None:
        if path not in self._paths:
            self._paths.append(path)
            self.box.addItem(
                f"{path.parent.name}/{path.name}" if path.stem == "labels" else path.name
            )
        self.box.setCurrentIndex(self._paths.index(path) + 1)

    @property
    def labels(self) -> Labels:
        """Empty, and so false, until there is something to use."""
        if self._path:
            return Source(self._path, sample_rate_hz=self.rate.value() or None)
        return tuple(self._shelf.marks)

    @property
    def suggested_name(self) -> str:
        if self._path is None:
            return tr("From my marks")
        return self._path.parent.name if self._path.stem == "labels" else self._path.stem
