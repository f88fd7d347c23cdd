"""Any `Table` of a report."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from faultlens.reports.figures import Table
from faultlens_desktop.look.theme import THEME, faint
from faultlens_desktop.widgets.tables import make_plain

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_MOST_ROWS_SHOWN = 22
_ROOM = 10  # between columns, in pixels


class _Cells(QAbstractTableModel):
    table = Table("", (), ())

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.table.header[section] if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.table.rows[index.row()][index.column()]
        shades = self.table.shades if role == Qt.ItemDataRole.BackgroundRole else ()
        if shades and (shade := shades[index.row()][index.column()]):
            colour = THEME.colours.accent if shade > 0 else THEME.colours.unknown
            return faint(colour, 0.12 + 0.35 * abs(shade))
        return None


class FigureTable(QTableView):
    """As high as its rows, so that the page scrolls and not the table."""

    def __init__(self, name: str) -> None:
        super().__init__()
        make_plain(self, name)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.horizontalHeader().setResizeContentsPrecision(_MOST_ROWS_SHOWN)

    def show_table(self, table: Table) -> None:
        self._cells.beginResetModel()
        self._cells.table = table
        self._cells.endResetModel()
        self.setAccessibleName(table.title)
        self.resizeColumnsToContents()
        for number in range(len(table.header)):
            self.setColumnWidth(number, self.columnWidth(number) + _ROOM)
        rows = min(len(table.rows), _MOST_ROWS_SHOWN) + 1  # and room for a scroll bar
        header = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(header + rows * self.verticalHeader().defaultSectionSize())
