"""The look and the model that tables share."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QHideEvent, QPaintEvent
from PySide6.QtWidgets import QTableView

from faultlens_desktop.look.turns import Patience

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
# Qt asks every cell for many roles, and an enum is slow to look up.
TEXT, TIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
ICON, COLOUR = int(Qt.ItemDataRole.DecorationRole), int(Qt.ItemDataRole.ForegroundRole)
SHADE = int(Qt.ItemDataRole.BackgroundRole)


def make_plain(table: QTableView, name: str) -> None:
    table.setAccessibleName(name)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.horizontalHeader().setHighlightSections(False)


class PlainTable(QTableView):
    """It is slow to paint, since Qt asks Python about each cell many times."""

    def __init__(self, name: str) -> None:
        super().__init__()
        make_plain(self, name)
        self._patience = Patience(self, keeps_its_pixels=False)

    def hideEvent(self, event: QHideEvent) -> None:
        self._patience.forget()
        super().hideEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._patience.waits(self, event):
            super().paintEvent(event)


class Rows(QAbstractTableModel):
    """Items under a header. A subclass words the cells."""

    header: Sequence[str] = ()
    items: Sequence[Any] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = TEXT) -> Any:
        is_title = role == TEXT and orientation == Qt.Orientation.Horizontal
        return self.header[section] if is_title else None
