"""A table of things that come and go, which keeps the user's choice as they do."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    Signal,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from faultlens_desktop.look.theme import THEME
from faultlens_desktop.widgets.parts import tip
from faultlens_desktop.widgets.tables import COLOUR, ICON, TEXT, TIP, Index, PlainTable, Rows

Item = TypeVar("Item")


@dataclass(frozen=True)
class Cells:
    texts: Sequence[str]
    icon: str = ""
    colour: str = ""  # the name of one of the theme's, for the first cell


class _Rows(Rows):
    """Words only the rows that are looked at."""

    def __init__(self, header: Sequence[str], words: Callable[[Any], Cells]) -> None:
        super().__init__()
        self.header, self._words = header, words
        self.worded: dict[int, Cells] = {}

    def data(self, index: Index, role: int = TEXT) -> Any:
        if role not in (TEXT, TIP, ICON, COLOUR):
            return None
        if (row := index.row()) not in self.worded:
            self.worded[row] = self._words(self.items[row])
        cells, column = self.worded[row], index.column()
        if role == TEXT:
            return cells.texts[column]
        if role == TIP:
            return tip(cells.texts[column])
        if column or not cells.icon:
            return None
        colour = getattr(THEME.colours, cells.colour or "text")
        return THEME.icon(cells.icon, colour) if role == ICON else QColor(colour)


class RowTable(PlainTable, Generic[Item]):
    chosen_changed = Signal()  # by the user

    def __init__(
        self,
        name: str,
        widths: dict[str, int],
        words: Callable[[Item], Cells],
        key: Callable[[Item], Hashable] = id,
        several: bool = False,
    ) -> None:
        """Widths are in characters, and a column of 0 takes what is left."""
        super().__init__(name)
        self._key, self._rows, self._is_filling = key, _Rows(list(widths), words), False
        self.setModel(self._rows)
        # Sharing the table's, the header would ask about every chosen row whenever it is painted.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self._rows, self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        modes = QTableView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if several else modes.SingleSelection)
        for column, characters in enumerate(widths.values()):
            self.setColumnWidth(column, characters * self.fontMetrics().horizontalAdvance("0"))
            if not characters:
                self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(self._on_selection)

    def _on_selection(self) -> None:
        if not self._is_filling:
            self.chosen_changed.emit()

    @property
    def items(self) -> Sequence[Item]:
        return self._rows.items

    @property
    def chosen_rows(self) -> list[int]:
        spans: Any = self.selectionModel().selection()
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    @property
    def chosen(self) -> list[Item]:
        return [self.items[row] for row in self.chosen_rows]

    def show_items(
        self, items: Sequence[Item], keep: bool = True, choose: Item | None = None
    ) -> None:
        keys = set(map(self._key, self.chosen)) if keep else set()
        keys = keys if choose is None else {self._key(choose)}
        scrolled, self._is_filling = self.verticalScrollBar().value(), True
        self._rows.beginResetModel()
        self._rows.items, self._rows.worded = items, {}
        self._rows.endResetModel()
        rows = [row for row, item in enumerate(items) if self._key(item) in keys] if keys else []
        if rows:
            flag, selection = QItemSelectionModel.SelectionFlag, QItemSelection()
            for row in rows:
                selection.select(self._rows.index(row, 0), self._rows.index(row, 0))
            self.setAutoScroll(False)
            self.selectionModel().setCurrentIndex(self._rows.index(rows[0], 0), flag.NoUpdate)
            self.selectionModel().select(selection, flag.Select | flag.Rows)
            self.setAutoScroll(True)
        self.verticalScrollBar().setValue(scrolled if keep else 0)
        if rows and choose is not None:
            self.scrollTo(self._rows.index(rows[0], 0))
        self._is_filling = False
