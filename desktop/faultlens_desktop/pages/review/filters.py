"""Which of an asset's events the queue shows."""

import time
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from faultlens.core.text import tr
from faultlens.jobs.review.queue import QueueSpec
from faultlens_desktop.widgets.parts import choice, row

_FINEST = 4


class Filters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._fineness = 0
        self.show_only, self.period = choice(tr("Events to show"), 14), choice(tr("Period"), 9)
        self.search = QLineEdit()
        for name, show in (
            (tr("To review"), "waiting"),
            (tr("Reviewed"), "reviewed"),
            (tr("Known to the model"), "known"),
            (tr("All"), "all"),
        ):
            self.show_only.addItem(name, show)
        for name, days in (
            (tr("All time"), 0),
            (tr("Last day"), 1),
            (tr("Last week"), 7),
            (tr("Last month"), 31),
        ):
            self.period.addItem(name, days)
        self.search.setPlaceholderText(tr("Search sensors, files, classes and notes"))
        self.search.setClearButtonEnabled(True)
        for signal in (self.show_only.activated, self.period.activated, self.search.returnPressed):
            signal.connect(lambda *_: self.changed.emit())
        self.search.textChanged.connect(lambda text: None if text else self.changed.emit())
        self.setLayout(row(self.show_only, self.period, (self.search, 1)))

    def regroup(self, step: int) -> None:
        self._fineness = max(-_FINEST, min(_FINEST, self._fineness + step))
        self.changed.emit()

    def spec(self, workspace: Path, asset_id: int) -> QueueSpec:
        since = time.time() - days * 86_400 if (days := self.period.currentData()) else 0
        show, search = self.show_only.currentData(), self.search.text()
        return QueueSpec(workspace, asset_id, show, search, since, self._fineness)
