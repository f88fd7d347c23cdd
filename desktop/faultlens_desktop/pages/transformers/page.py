"""The Transformers page: samples in, and a ranked fleet out."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget

from faultlens.core.tables import TableSource
from faultlens.core.text import tr
from faultlens.jobs.dga.exports import ExportSpec, export_fleet, file_stems, write_reports
from faultlens.jobs.dga.register import Imported, demo_import, import_samples
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.pages.table_page import TablePage
from faultlens_desktop.pages.transformers.detail import Detail
from faultlens_desktop.pages.transformers.fleet_view import FleetView
from faultlens_desktop.pages.transformers.importer import Importer
from faultlens_desktop.pages.transformers.model_panel import ModelPanel
from faultlens_desktop.pages.transformers.study_panel import StudyPanel
from faultlens_desktop.widgets.file_dialogs import (
    ask_for_folder,
    ask_to_export,
    ask_to_save,
)
from faultlens_desktop.widgets.parts import Button, Label, column, row, tabs
from faultlens_desktop.widgets.prompt import Prompt


class TransformersPage(TablePage):
    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf, tr("Transformers"))

    def build(self) -> Iterator[None]:
        detail = Detail(self)
        yield
        self.fleet = FleetView(self, detail)
        yield
        self.importer = Importer(self)
        yield
        self.model, self.study = ModelPanel(self), StudyPanel(self)
        yield
        self.type = Button(tr("Type a sample"), self._type, "form-textbox")
        self.report = Button(tr("Report…"), self._report, "file-pdf-box")
        self.reports = Button(tr("All reports…"), self._report_all, "file-multiple-outline")
        self.export = Button(tr("Export the fleet…"), self._export, "tray-arrow-down")
        self.demo = Button(tr("Try a simulated fleet"), self._load_the_demo, "factory")
        self._lay_out()
        self.fleet.changed.connect(self.update_actions)
        self.importer.imported.connect(self._on_imported)
        self.importer.finished.connect(self.update_actions)
        self.model.model_changed.connect(self.fleet.reload)
        self.update_actions()

    def _lay_out(self) -> None:
        first = Button(
            tr("Import a laboratory's table…"), self._ask, "folder-open-outline", primary=True
        )
        detail = tr(
            "Drop a CSV, Excel or HDF5 table of dissolved gases here, paste its cells, or type a "
            "sample."
        )
        self._prompt, self._body = (
            Prompt(tr("No transformers yet"), detail, first, self.demo),
            QStackedWidget(),
        )
        for widget in (self._prompt, self.fleet, self.importer):
            self._body.addWidget(widget)
        self.tabs = tabs(
            {tr("Fleet"): self._body, tr("Model"): self.model, tr("Published method"): self.study}
        )
        inward, outward = (
            (self.open, self.paste, self.type),
            (self.report, self.reports, self.export),
        )
        header = row(Label(self.title, "title"), *inward, None, *outward)
        header.insertSpacing(1, 10)
        self.setLayout(column(header, self.banner, (self.tabs, 1)))
        self.setFocusProxy(self.fleet.table)

    def _look_again(self) -> None:
        self.fleet.look_again()

    def update_actions(self) -> None:
        has_fleet, portrait = (
            bool(self.fleet.fleet and self.fleet.fleet.latest),
            self.fleet.detail.portrait,
        )
        usual = self.fleet if has_fleet or self.fleet.is_typing else self._prompt
        self._body.setCurrentWidget(self.importer if self.importer.waiting else usual)
        self.type.setEnabled(not self.importer.waiting)
        self.report.setEnabled(portrait is not None)
        for button in (self.reports, self.export):
            button.setEnabled(has_fleet)

    def show_transformer(self, *ids: int) -> None:
        """Or the worst of several."""
        self.tabs.setCurrentWidget(self._body)
        self.fleet.close_form()
        self.fleet.reload(*ids)

    def offer_model(self, file: Path) -> None:
        self.model.offer(file.absolute())
        self.tabs.setCurrentWidget(self.model)

    def open_file(self, file: Path) -> None:
        if (panel := self.tabs.currentWidget()) in (self.model, self.study):
            (self.model if panel is self.model else self.study).cases.use_file(file)
        else:
            super().open_file(file)

    def _offer(self, source: TableSource) -> None:
        self.tabs.setCurrentWidget(self._body)
        self.importer.offer(source)
        self.update_actions()

    def _type(self) -> None:
        self.tabs.setCurrentWidget(self._body)
        self.fleet.open_form()

    def _load_the_demo(self) -> None:
        spec = demo_import(self.shelf.plant.folder, self.shelf.plant.who)
        self.errands.start(import_samples, spec, self._on_imported)

    def _on_imported(self, done: Imported) -> None:
        self.show_transformer(*done.transformer_ids)

    def _write(self, spec: ExportSpec) -> None:
        self.errands.start(
            write_reports, spec, self.report_saved, title=tr("Report"), in_child=True
        )

    def _report(self) -> None:
        portrait = self.fleet.detail.portrait
        assert portrait
        name = f"{next(file_stems([portrait.transformer.name]))}.pdf"
        ask_to_save(
            self,
            "PDF",
            name,
            lambda out: self._write(ExportSpec(portrait.assessment, [portrait.row], out)),
        )

    def _report_all(self) -> None:
        fleet = self.fleet.fleet
        assert fleet
        ask_for_folder(
            self,
            tr("A folder for the reports"),
            lambda out: self._write(ExportSpec(fleet.assessment, fleet.latest, out)),
        )

    def _export(self) -> None:
        def save(out: Path) -> None:
            assert fleet
            spec = ExportSpec(fleet.assessment, fleet.latest, out)
            self.errands.start(export_fleet, spec, self.report_saved, title=tr("Export"))

        fleet = self.fleet.fleet
        ask_to_export(self, "transformers", (".xlsx", ".csv"), save)
