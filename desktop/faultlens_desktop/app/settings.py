"""What the window remembers between runs."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter, QWidget

from faultlens.core.home import home

_FORMAT_VERSION = 1
_RECENT_FILES = 10


class Settings:
    def __init__(self) -> None:
        self._store = QSettings(str(home() / "desktop.ini"), QSettings.Format.IniFormat)
        self._store.setValue("format_version", _FORMAT_VERSION)

    @property
    def dark(self) -> bool:
        return str(self._store.value("theme")) != "light"

    @dark.setter
    def dark(self, dark: bool) -> None:
        self._store.setValue("theme", "dark" if dark else "light")

    @property
    def model(self) -> Path | None:
        return Path(str(name)) if (name := self._store.value("model")) else None

    @model.setter
    def model(self, path: Path | None) -> None:
        self._store.setValue("model", str(path or ""))

    @property
    def operator(self) -> str:
        return str(self._store.value("operator") or "")

    @operator.setter
    def operator(self, name: str) -> None:
        self._store.setValue("operator", name)

    @property
    def recent_files(self) -> list[Path]:
        names = self._store.value("recent", [], list)
        return [Path(name) for name in names] if isinstance(names, list) else []

    def add_recent_file(self, file: Path) -> None:
        files = list(dict.fromkeys([file, *self.recent_files]))[:_RECENT_FILES]
        self._store.setValue("recent", list(map(str, files)))

    def save_layout(self, window: QWidget) -> None:
        self._store.setValue("layout/window", window.saveGeometry())
        for splitter in window.findChildren(QSplitter):
            if splitter.property("moved"):
                self._store.setValue(f"layout/{splitter.objectName()}", splitter.saveState())
        self._store.sync()

    def restore_geometry(self, window: QWidget) -> None:
        if isinstance(geometry := self._store.value("layout/window"), QByteArray):
            window.restoreGeometry(geometry)

    def restore_splitters(self, page: QWidget) -> None:
        for splitter in page.findChildren(QSplitter):
            if isinstance(
                state := self._store.value(f"layout/{splitter.objectName()}"), QByteArray
            ):
                splitter.restoreState(state)
            splitter.splitterMoved.connect(lambda *_, own=splitter: own.setProperty("moved", True))
