"""Any `Table` of a report."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QTableView

from faultlens.reports.figures import Table
from faultlens_desktop.look.theme import THEME, faint
from faultlens_desktop.widgets.tables import SHADE, TEXT, Index, Rows, make_plain

_MOST_ROWS_SHOWN = 22
_ROOM = 10  # between columns, in pixels


class _Cells(Rows):
    shades: Sequence[Sequence[float]] = ()

    def data(self, index: Index, role: int = TEXT) -> Any:
        if role == TEXT:
            return self.items[index.row()][index.column()]
        if role == SHADE and self.shades and (shade := self.shades[index.row()][index.column()]):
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
        self._cells.header, self._cells.items = table.header, table.rows
        self._cells.shades = table.shades
        self._cells.endResetModel()
        self.setAccessibleName(table.title)
        self.resizeColumnsToContents()
        for number in range(len(table.header)):
            self.setColumnWidth(number, self.columnWidth(number) + _ROOM)
        rows = min(len(table.rows), _MOST_ROWS_SHOWN) + 1  # and room for a scroll bar
        header = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(header + rows * self.verticalHeader().defaultSectionSize())
