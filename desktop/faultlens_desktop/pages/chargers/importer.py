"""A table's preview, from which it is added to a fleet."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QStackedWidget

from faultlens.core.tables import TableSource
from faultlens.core.text import tr
from faultlens.io.charger_headers import Part, table_kind
from faultlens.jobs.chargers.files import MERGES, FleetFiles, faults_in
from faultlens.jobs.chargers.guessing import likeliest_part, preview_table
from faultlens.jobs.chargers.importing import ImportSpec, import_files
from faultlens.jobs.chargers.kept import Address
from faultlens.reports.chargers import wording
from faultlens.store.workspace.fleets import Import
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.table_importer import TableImporter
from faultlens_desktop.widgets.column_preview import ColumnPreview
from faultlens_desktop.widgets.parts import Label, choice, row

_FAULTS = "faults"
_MOST_SHOWN, _LONGEST_SHOWN = 24, 100


class Importer(TableImporter):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.added_to = ""  # the fleet, if any
        self.kind, self.fleet = choice(tr("It holds"), 28), choice(tr("Add to the fleet"), 20, True)
        self._previews = QStackedWidget()
        self.kind.activated.connect(self._begin_preview)
        self.fill(
            row((self.title, 1), Label(tr("It holds")), self.kind),
            (self._previews, 100),
            self.problem,
            None,
            row(Label(tr("Add to the fleet")), self.fleet, None, self.cancel, self.confirm),
        )

    def add_previews(self) -> Iterator[None]:
        for part in MERGES:
            yield
            self.kind.addItem(wording.part_name(part), part)
            self._previews.addWidget(columns := ColumnPreview(table_kind(part)))
            columns.source_changed.connect(self._read)
        self.kind.addItem(tr("The events that are faults"), _FAULTS)

    @property
    def columns(self) -> ColumnPreview:
        shown = self._previews.currentWidget()
        assert isinstance(shown, ColumnPreview)
        return shown

    def list_fleets(self, fleets: Sequence[str]) -> None:
        """The first is the likeliest."""
        self.added_to = ""
        self.fleet.clear()
        self.fleet.addItems(fleets or [tr("Chargers")])

    def _begin(self, source: TableSource) -> None:
        self._previews.hide()
        self._read_with(likeliest_part, source, self._on_part)

    def _on_part(self, part: Part | None) -> None:
        otherwise = _FAULTS if self.waiting[0].file.suffix.casefold() == ".txt" else "log"
        self.kind.setCurrentIndex(self.kind.findData(part or otherwise))
        self._begin_preview()

    def _begin_preview(self) -> None:
        is_table = self.kind.currentData() != _FAULTS
        self._reading.drop()
        self._previews.setVisible(is_table)
        self.problem.clear()
        if is_table:
            self._previews.setCurrentIndex(self.kind.currentIndex())
            self.columns.begin(self.waiting[0])
        else:
            files = FleetFiles((), self.waiting[0].file)
            self._reading.start(faults_in, files, self._show_faults)
        self._update()

    def _show_faults(self, faults: tuple[str, ...]) -> None:
        lines = [f"• {name[:_LONGEST_SHOWN]}" for name in faults[:_MOST_SHOWN]]
        if len(faults) > _MOST_SHOWN:
            lines.append(tr("…and {count} more.", count=len(faults) - _MOST_SHOWN))
        about = tr("Each line names an event. They replace the fleet's faults.")
        self.problem.setText("\n".join([about, *lines]))

    def _read(self) -> None:
        part = self.kind.currentData()
        hint = tr("Columns with no role are inputs too.") * (part == "table")
        self._preview(self.columns, preview_table, (part, self.columns.source), hint)

    @property
    def _is_ready(self) -> bool:
        preview = self.columns.preview
        return self.kind.currentData() == _FAULTS or bool(preview and not preview.problem)

    def _update(self) -> None:
        super()._update()
        self.kind.setEnabled(not self._importing.busy)

    def _import(self) -> None:
        part, plant = self.kind.currentData(), self._page.shelf.plant
        files = (
            FleetFiles((), self.waiting[0].file)
            if part == _FAULTS
            else FleetFiles(((part, self.columns.source),))
        )
        spec = ImportSpec(Address(plant.folder, self.fleet.currentText()), files, who=plant.who)
        self._importing.start(
            import_files, spec, self._on_done, title=tr("Importing"), in_child=part == "log"
        )

    def _on_done(self, done: tuple[str, list[Import]]) -> None:
        self.added_to = done[0]
        self._page.banner.show_notice(wording.imported(*done))
        self._next()
