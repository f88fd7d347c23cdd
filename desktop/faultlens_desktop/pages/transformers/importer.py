"""A table's preview, from which it is imported."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit

from faultlens.core.tables import TableSource
from faultlens.core.text import tr
from faultlens.io.gas_headers import sample_table
from faultlens.jobs.dga.diagnose import GasTable, preview_gases
from faultlens.jobs.dga.register import Imported, ImportSpec, import_samples
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.table_importer import TableImporter
from faultlens_desktop.widgets.column_preview import ColumnPreview
from faultlens_desktop.widgets.parts import Label, row


class Importer(TableImporter):
    imported = Signal(object)

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.columns = ColumnPreview(sample_table())
        self.transformer = QLineEdit(placeholderText=tr("as the table names them"))
        self.transformer.setAccessibleName(tr("All are samples of"))
        self.transformer.setMinimumWidth(220)
        self.blanks = QCheckBox(tr("A blank gas is below detection"))
        self.blanks.setToolTip(tr("Otherwise a blank was not measured"))
        self.with_removed = QCheckBox(tr("Bring back removed samples"))
        choices = row(
            Label(tr("All are samples of")), self.transformer, self.blanks, self.with_removed, None
        )
        self.fill(
            self.title,
            (self.columns, 1),
            self.problem,
            row((choices, 1), self.cancel, self.confirm),
        )
        self.columns.source_changed.connect(self._read)

    def _begin(self, source: TableSource) -> None:
        self.transformer.clear()
        for box in (self.blanks, self.with_removed):
            box.setChecked(False)
        self.columns.begin(source)

    def _read(self) -> None:
        self._preview(self.columns, preview_gases, self.columns.source)

    @property
    def _is_ready(self) -> bool:
        return bool(self.columns.preview and not self.columns.preview.problem)

    def _import(self) -> None:
        table = GasTable(self.columns.source, self.transformer.text(), self.blanks.isChecked())
        plant = self._page.shelf.plant
        self._page.banner.clear()
        spec = ImportSpec(
            plant.folder, table, plant.who, with_removed=self.with_removed.isChecked()
        )
        self._importing.start(import_samples, spec, self._on_done, title=tr("Importing"))

    def _on_done(self, done: Imported) -> None:
        self._page.banner.show_notice(done.words)
        self.imported.emit(done)
        self._next()
