"""Choosing a table of cases whose faults are known."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from faultlens.core.tables import TABLE_SUFFIXES, Preview, TableSource
from faultlens.core.text import tr
from faultlens.io.gas_headers import case_table
from faultlens.jobs.dga.cases import CasesSpec, preview_cases
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.column_preview import ColumnPreview
from faultlens_desktop.widgets.file_dialogs import ask_to_open
from faultlens_desktop.widgets.parts import Button, ElidedLabel, column, row

_PREVIEW_HEIGHT = 150


class CasesPicker(QWidget):
    changed = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._reading = page.lane(self.changed.emit)
        self.choose = Button(tr("Choose cases…"), self._ask, "table")
        hint = tr(
            "A table with the five key gases, and a label such as NF, PD, D1, D2, T1, T2 or T3"
        )
        self.words, self.columns = (
            ElidedLabel(hint, "muted"),
            ColumnPreview(case_table(), has_dates=False),
        )
        self.blanks = QCheckBox(tr("A blank gas is below detection"))
        self.columns.setFixedHeight(_PREVIEW_HEIGHT)
        self.columns.hide()
        self.columns.source_changed.connect(self._read)
        self.setLayout(column(row(self.choose, (self.words, 1), self.blanks), self.columns))

    @property
    def cases(self) -> CasesSpec | None:
        source, preview = self.columns.source, self.columns.preview
        if self._reading.busy or not preview or preview.problem:
            return None
        reading = source.sheet, source.columns, source.decimal_mark, self.blanks.isChecked()
        return CasesSpec((source.file,), *reading)

    def _ask(self) -> None:
        ask_to_open(self, tr("Tables"), TABLE_SUFFIXES, self.use_file)

    def use_file(self, file: Path) -> None:
        self.words.setText(file.name)
        self.columns.begin(TableSource(file.absolute()))

    def _read(self) -> None:
        self._reading.drop().start(preview_cases, self.columns.source, self._show)

    def _show(self, preview: Preview) -> None:
        self.columns.show_preview(preview)
        self.columns.show()
        self.words.setText(f"{self.columns.source.file.name} {preview.problem}".strip())
        self.changed.emit()
