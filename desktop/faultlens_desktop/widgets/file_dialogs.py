"""Asking for files without blocking the event loop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from faultlens.core.text import tr

OnPath = Callable[[Path], object]


def _ask(dialog: QFileDialog, mode: QFileDialog.FileMode, then: OnPath) -> None:
    dialog.setFileMode(mode)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.filesSelected.connect(lambda names: [then(Path(name)) for name in names])
    dialog.resize(860, 520)  # Qt's own dialog, on Linux, would cut its columns short
    dialog.open()


def _filter(kind: str, suffixes: tuple[str, ...]) -> str:
    return f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


def ask_to_open(
    parent: QWidget, kind: str, suffixes: tuple[str, ...], then: OnPath, several: bool = False
) -> None:
    filters = f"{_filter(kind, suffixes)};;{_filter(tr('All files'), ('',))}"
    mode = QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile
    _ask(QFileDialog(parent, tr("Open"), "", filters), mode, then)


def ask_for_folder(parent: QWidget, title: str, then: OnPath) -> None:
    _ask(QFileDialog(parent, title), QFileDialog.FileMode.Directory, then)


def ask_to_save(parent: QWidget, kind: str, name: str, then: OnPath) -> None:
    suffix = Path(name).suffix
    dialog = QFileDialog(parent, tr("Export"), "", _filter(kind, (suffix,)))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    _ask(dialog, QFileDialog.FileMode.AnyFile, then)


def ask_to_export(parent: QWidget, stem: str, suffixes: tuple[str, ...], then: OnPath) -> None:
    """The kind that is chosen gives the suffix, unless one is typed."""
    kinds = {_filter(suffix[1:].upper(), (suffix,)): suffix for suffix in suffixes}
    dialog = QFileDialog(parent, tr("Export"), "", ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffixes[0])
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
    dialog.selectFile(stem.replace(".", "_"))
    _ask(dialog, QFileDialog.FileMode.AnyFile, then)
