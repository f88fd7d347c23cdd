"""The top of a table, with a choice of role above each column."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QTableWidget, QTableWidgetItem, QWidget

from faultlens.core.tables import Preview, TableKind, TableSource
from faultlens.core.text import tr
from faultlens_desktop.widgets.parts import Label, choice, column, row
from faultlens_desktop.widgets.steps import Steps
from faultlens_desktop.widgets.tables import make_plain

_MOST_COLUMNS, _COLUMNS_A_STEP = 80, 12


class ColumnPreview(QWidget):
    """Its owner answers `source_changed` with a fresh `Preview` of `source`."""

    source_changed = Signal()

    def __init__(self, kind: TableKind, has_dates: bool = True) -> None:
        super().__init__()
        self._kind, self.source = kind, TableSource(Path())
        self.preview: Preview | None = None
        self.roles: list[QComboBox] = []
        self._filling = Steps(self)
        self.sheet, self.dates = choice(tr("Sheet"), 18), choice(tr("Dates"), 22)
        self.decimal = choice(tr("Decimal mark"), 20)
        for text, order in (
            (tr("As the table shows"), None),
            (tr("Day first: 31/12/2025"), "day-first"),
            (tr("Month first: 12/31/2025"), "month-first"),
            (tr("Year first: 25/12/31"), "year-first"),
        ):
            self.dates.addItem(text, order)
        marks = {
            tr("As the table shows"): None,
            tr("Point: 1,250.5"): ".",
            tr("Comma: 1.250,5"): ",",
        }
        for text, mark in marks.items():
            self.decimal.addItem(text, mark)
        self.sheet.activated.connect(
            lambda: self._change(sheet=self.sheet.currentData(), columns={})
        )
        self.dates.activated.connect(lambda: self._change(date_order=self.dates.currentData()))
        self.decimal.activated.connect(
            lambda: self._change(decimal_mark=self.decimal.currentData())
        )
        self.table, self._sheet_name = QTableWidget(), Label(tr("Sheet"))
        make_plain(self.table, tr("The table's first rows"))
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        choices = row(
            *((Label(tr("Dates")), self.dates) if has_dates else ()),
            Label(tr("Decimal mark")),
            self.decimal,
            self._sheet_name,
            self.sheet,
            None,
        )
        self.setLayout(column(choices, (self.table, 1)))

    def begin(self, source: TableSource) -> None:
        self.source, self.preview = source, None
        self.dates.setCurrentIndex(0)
        self.decimal.setCurrentIndex(0)
        self._filling.take(iter(()))
        self.table.setColumnCount(0)
        self.source_changed.emit()

    def _change(self, **changes: object) -> None:
        self.source = replace(self.source, **changes)  # type: ignore[arg-type]
        self.source_changed.emit()

    def _assign(self, number: int, box: QComboBox, _: int) -> None:
        assert self.preview
        key = box.currentData()
        header = self.preview.header[number]
        # By its header, the choice also holds on sheets whose columns are in another order.
        name = (
            header if header and list(self.preview.header).count(header) == 1 else f"#{number + 1}"
        )
        freed = {role: "" for role, own in self.preview.columns.items() if own == number}
        self._change(columns={**self.source.columns, **freed, **({key: name} if key else {})})

    def show_preview(self, preview: Preview) -> None:
        self.preview, self.roles = preview, []
        self.sheet.clear()
        self.sheet.addItem(tr("All that have the columns"), None)
        for name in preview.sheets:
            self.sheet.addItem(name, name)
        self.sheet.setCurrentIndex(max(0, self.sheet.findData(self.source.sheet)))
        for widget in (self.sheet, self._sheet_name):
            widget.setVisible(len(preview.sheets) > 1)
        self._filling.take(self._fill(preview))

    def _fill(self, preview: Preview) -> Iterator[None]:
        role_of = {number: key for key, number in preview.columns.items()}
        shown = sorted({*range(min(len(preview.header), _MOST_COLUMNS)), *role_of})
        self.table.clearContents()
        self.table.setColumnCount(len(shown))
        self.table.setRowCount(1 + len(preview.rows))
        self.table.setHorizontalHeaderLabels([preview.header[n] or f"#{n + 1}" for n in shown])
        for place, number in enumerate(shown):
            if place and place % _COLUMNS_A_STEP == 0:
                yield
            box = choice(tr("The column's role"), 9)
            box.addItem(tr("not used"), "")
            for role in self._kind.roles:
                box.addItem(role.title, role.key)
            box.setCurrentIndex(box.findData(role_of.get(number, "")))
            box.activated.connect(partial(self._assign, number, box))
            self.roles.append(box)
            self.table.setCellWidget(0, place, box)
            for line, cells in enumerate(preview.rows, 1):
                self.table.setItem(line, place, QTableWidgetItem(cells[number][:60]))
            self.table.resizeColumnToContents(place)
            self.table.setRowHeight(0, box.sizeHint().height())
