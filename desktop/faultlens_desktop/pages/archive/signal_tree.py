"""Open files, the signals in each, and their channels."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from faultlens.core.limits import MAX_CHANNELS
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.text import tr
from faultlens.reports.wording import signal_summary
from faultlens_desktop.widgets.parts import tip


class _Item(QTreeWidgetItem):
    """Choosing a file or a group chooses the likeliest signal in it."""

    def __init__(self, parent: QTreeWidget | QTreeWidgetItem, text: str, source: Source) -> None:
        super().__init__(parent, [text])
        self.source = source


class SignalTree(QTreeWidget):
    chosen = Signal(object)  # a Source that names only the file, signal and channel

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setAccessibleName(tr("Signals"))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._files: dict[Path, _Item] = {}
        self._signals: dict[Source, _Item] = {}
        self.currentItemChanged.connect(self._on_current)

    def _on_current(self, item: _Item | None) -> None:
        self.chosen.emit(item.source if item else None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())  # the boxes beneath come and go

    def add_file(self, file: Path, signals: tuple[SignalInfo, ...]) -> None:
        self._remove(file)
        top = self._files[file] = _Item(self, file.name, Source(file, signals[0].path))
        top.setToolTip(0, tip(str(file)))
        groups = {PurePosixPath(): top}
        for info in signals:
            path, source = PurePosixPath(info.path), Source(file, info.path)
            for group in reversed(path.parents):
                if group not in groups:
                    groups[group] = _Item(groups[group.parent], group.name, source)
            self._signals[source] = _Item(groups[path.parent], path.name, source)
            self._signals[source].setToolTip(0, tip(signal_summary(info)))
        self.choose(top.source)

    def choose(self, source: Source) -> bool:
        """False if that file is not open."""
        item: QTreeWidgetItem | None = self._signals.get(source.address)
        if item is not None:
            if source.channel is not None and source.channel < item.childCount():
                item = item.child(source.channel)
            self.setCurrentItem(item)
        return item is not None

    def show_channels(self, source: Source, info: SignalInfo) -> None:
        """Channels are listed once their signal is chosen, and again if its layout changes."""
        item = self._signals[source.address]
        wanted = info.channels if 1 < info.channels <= MAX_CHANNELS else 0
        if item.childCount() != wanted:
            with QSignalBlocker(self):
                self.setCurrentItem(item)
            item.takeChildren()
            for channel in range(wanted):
                _Item(item, info.channel_name(channel), replace(item.source, channel=channel))
            item.setExpanded(True)

    def close_current_file(self) -> None:
        if isinstance(item := self.currentItem(), _Item):
            self._remove(item.source.file)
            if self._files:
                self.choose(next(reversed(self._files.values())).source)
            else:
                self.chosen.emit(None)

    def _remove(self, file: Path) -> None:
        if (top := self._files.pop(file, None)) is not None:
            self._signals = {s: item for s, item in self._signals.items() if s.file != file}
            with QSignalBlocker(self):
                self.takeTopLevelItem(self.indexOfTopLevelItem(top))
                self.setCurrentIndex(QModelIndex())
