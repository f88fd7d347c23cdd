"""The Chargers page: logs in, and the chargers to visit out."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QSpinBox, QStackedWidget

from faultlens.core.fleet import DEFAULT_HORIZON_DAYS, METHODS, Fleet
from faultlens.core.limits import MAX_HORIZON_DAYS
from faultlens.core.tables import TableSource
from faultlens.core.text import tr
from faultlens.jobs.chargers import importing, kept
from faultlens.jobs.chargers.demo import DemoSpec, keep_demo_fleet
from faultlens.jobs.chargers.files import FleetFiles
from faultlens.jobs.chargers.forecasting import Outputs, Plan, write_outputs
from faultlens.reports.chargers import wording
from faultlens.store.workspace.fleets import Import, KeptFleet
from faultlens_desktop.pages.chargers.backtest_panel import BacktestPanel
from faultlens_desktop.pages.chargers.data_panel import DataPanel
from faultlens_desktop.pages.chargers.importer import Importer
from faultlens_desktop.pages.chargers.ranking import Ranking
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.pages.table_page import TablePage
from faultlens_desktop.widgets.file_dialogs import ask_to_export, ask_to_open, ask_to_save
from faultlens_desktop.widgets.parts import Button, Label, SimulatedBadge, choice, column, row, tabs
from faultlens_desktop.widgets.prompt import Prompt
from faultlens_desktop.widgets.steps import Steps


class ChargersPage(TablePage):
    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf, tr("Chargers"))
        self.view: kept.FleetView | None = None
        self._fleets: list[KeptFleet] = []
        self._wanted, self._forecasts_next = "", False
        self._listing, self._loading = self.lane(), self.lane()
        self._working, self._showing = self.lane(self.update_actions), Steps(self)

    def build(self) -> Iterator[None]:
        self.importer = Importer(self)
        yield from self.importer.add_previews()
        yield
        self.ranking = Ranking(self)
        yield
        yield from self.ranking.detail.add_strips()
        self.backtest = BacktestPanel(self._compare, self._export_backtest)
        self.data = DataPanel(
            self._use_ticked_faults, self._ask_for_faults, self._undo, self._remove
        )
        yield
        self.fleets, self.simulated = choice(tr("Fleet"), 14), SimulatedBadge()
        self.method = choice(tr("Method"), 17)
        self.method.setToolTip(tr("The method that forecasts. The first is the best measured."))
        for method in METHODS:
            self.method.addItem(wording.method_name(method), method)
        self.horizon = QSpinBox(minimum=1, maximum=MAX_HORIZON_DAYS, value=DEFAULT_HORIZON_DAYS)
        self.horizon.setAccessibleName(tr("Days ahead"))
        self._days_ahead = Label(tr("Days ahead"))
        self.forecast = Button(tr("Forecast"), self._forecast, "play", primary=True)
        self.work_list = Button(tr("Work list…"), self._export_work_list, "tray-arrow-down")
        self.demo = Button(tr("Try a simulated fleet"), self.open_demo, "factory")
        yield
        self._lay_out()
        self.fleets.activated.connect(lambda: self.show_fleet(self.fleets.currentText()))
        self.importer.finished.connect(lambda: self._on_imported(self.importer.added_to))
        self.update_actions()

    def _lay_out(self) -> None:
        first = Button(tr("Import an alarm log…"), self._ask, "folder-open-outline", primary=True)
        detail = tr(
            "Drop an alarm, status or OCPP log here. Weather, work orders and a list of chargers "
            "can follow."
        )
        self._prompt = Prompt(tr("No chargers yet"), detail, first, self.demo)
        self._unforecast = Prompt(
            tr("No forecast yet"), tr("It needs a log and its faults, which are under Data.")
        )
        self._week, self._body = QStackedWidget(), QStackedWidget()
        self.tabs = tabs(
            {tr("To visit"): self._week, tr("Backtest"): self.backtest, tr("Data"): self.data}
        )
        for stack, widgets in (
            (self._week, (self._unforecast, self.ranking)),
            (self._body, (self._prompt, self.tabs, self.importer)),
        ):
            for widget in widgets:
                stack.addWidget(widget)
        inward = self.fleets, self.open, self.paste, self.simulated
        self._outward = self.method, self._days_ahead, self.horizon, self.forecast, self.work_list
        header = row(Label(self.title, "title"), *inward, None, *self._outward)
        header.insertSpacing(1, 10)
        self.setLayout(column(header, self.banner, (self._body, 1)))

    @property
    def _address(self) -> kept.Address:
        assert self.view
        return kept.Address(self.shelf.plant.folder, self.view.kept.name)

    def _offer_controls(self) -> None:
        view = None if self.importer.waiting else self.view
        for widget in (self.fleets, *self._outward):
            widget.setVisible(bool(view))
        self.simulated.setVisible(bool(view and view.kept.simulated))

    def update_actions(self) -> None:
        view, is_free = self.view, not self._working.busy
        self._offer_controls()
        self._week.setCurrentWidget(self.ranking if view and view.study else self._unforecast)
        usual = self.tabs if view else self._prompt
        self._body.setCurrentWidget(self.importer if self.importer.waiting else usual)
        self.horizon.setEnabled(bool(view and isinstance(view.data, Fleet)))
        for button in (self.forecast, self.backtest.compare, self.data.use):
            button.setEnabled(is_free and bool(view and view.data))
        for control in (self.demo, self.data.remove, self.data.load, self.data.imports):
            control.setEnabled(is_free)
        self.data.offer_undo()
        self.work_list.setEnabled(bool(view and view.study))

    def show_fleet(self, name: str, then_forecast: bool = False) -> None:
        self._wanted, self._forecasts_next = name, then_forecast
        self._name_the_fleet()
        if self._showing.isActive():
            self._showing.stop()
            self.update_actions()
        self._listing.drop()
        self._loading.drop()
        self._look_again()

    def _name_the_fleet(self) -> None:
        """The one that the buttons act on, even while another is being read."""
        if self.view:
            self.fleets.setCurrentIndex(self.fleets.findText(self.view.kept.name))

    def _look_again(self) -> None:
        if not (self._listing.busy or self._loading.busy or self._showing.isActive()):
            self._listing.start(kept.list_fleets, self.shelf.plant.folder, self._on_fleets)

    def _on_fleets(self, fleets: list[KeptFleet]) -> None:
        if [own.name for own in fleets] != [own.name for own in self._fleets]:
            self.fleets.clear()
            self.fleets.addItems([own.name for own in fleets])
            self._name_the_fleet()
        self._fleets = fleets
        wanted = min(fleets, key=lambda own: own.name != self._wanted, default=None)
        if wanted is None:
            self.view = None
            self.update_actions()
        elif self._forecasts_next or not self.view or self.view.kept != wanted:
            address = kept.Address(self.shelf.plant.folder, wanted.name)
            self._loading.start(kept.view_fleet, address, self._on_view)

    def _on_view(self, view: kept.FleetView) -> None:
        self._showing.take(self._show(view))

    def _show(self, view: kept.FleetView) -> Iterator[None]:
        self.view, self._wanted = view, view.kept.name
        self._name_the_fleet()
        self.data.show_view(view)
        self.backtest.show_backtest(view.study.backtest if view.study else None)
        if view.study:
            forecast = view.study.forecast
            self.method.setCurrentIndex(self.method.findData(forecast.method))
            self.horizon.setValue(forecast.horizon_days or DEFAULT_HORIZON_DAYS)
            self.ranking.show_view(view)
        yield
        self._offer_controls()
        yield
        self.update_actions()
        is_due, self._forecasts_next = self._forecasts_next, False
        if is_due and view.data and not view.kept.is_current:
            self._start(Plan(), tr("Forecasting"))
        elif view.study and not view.kept.is_current and not self._working.busy:
            self.banner.show_notice(tr("The data has changed since this forecast. Forecast again."))

    def _start(self, plan: Plan, title: str) -> None:
        assert self.view
        if isinstance(self.view.data, Fleet) and not self.view.kept.faults:
            self.tabs.setCurrentWidget(self.data)
            self.banner.show_notice(tr("Tick the events that are faults, or load a list of them."))
            return
        plan = replace(plan, method=self.method.currentData(), horizon_days=self.horizon.value())
        if not plan.compare:
            self.tabs.setCurrentWidget(self._week)
        self._working.drop().start(
            kept.refresh_forecast,
            kept.KeptForecastSpec(self._address, plan),
            lambda _: self.show_fleet(self._wanted),
            title=title,
            in_child=True,
        )

    def _forecast(self) -> None:
        self.banner.clear()
        self._start(Plan(), tr("Forecasting"))

    def _compare(self) -> None:
        self.banner.clear()
        self._start(Plan(first_day=self.backtest.first_day, compare=True), tr("Backtest"))

    def open_demo(self) -> None:
        spec, title = DemoSpec(self.shelf.plant.folder), tr("Simulated fleet")
        self._working.start(keep_demo_fleet, spec, self.show_fleet, title=title, in_child=True)

    def _offer(self, source: TableSource) -> None:
        if not self.importer.waiting:
            names = [own.name for own in self._fleets if not own.simulated]
            self.importer.list_fleets(sorted(names, key=lambda name: name != self._wanted))
        self.importer.offer(source)
        self.update_actions()

    def _on_imported(self, name: str) -> None:
        self.update_actions()
        if name:
            self.show_fleet(name, then_forecast=True)

    def _set_faults(self, file: Path | None, faults: tuple[str, ...] = ()) -> None:
        self.banner.clear()
        spec = importing.ImportSpec(
            self._address, FleetFiles((), file), faults, self.shelf.plant.who
        )
        self._working.start(importing.import_files, spec, lambda done: self._on_imported(done[0]))

    def _use_ticked_faults(self) -> None:
        if faults := self.data.faults:
            self._set_faults(None, faults)
        else:
            self.banner.show_error(tr("Tick at least one event."))

    def _ask_for_faults(self) -> None:
        ask_to_open(self, tr("Text"), (".txt",), self._set_faults)

    def _undo(self, entry: Import) -> None:
        def on_done(done: tuple[str, Import]) -> None:
            self.banner.show_notice(wording.undone(*done))
            self._on_imported(done[0])

        self.banner.clear()
        spec = importing.UndoSpec(self._address, entry.id, self.shelf.plant.who)
        title, is_large = tr("Undoing the import"), entry.part == "log"
        self._working.start(importing.undo_import, spec, on_done, title=title, in_child=is_large)

    def _remove(self) -> None:
        self.banner.clear()
        spec = self._address, self.shelf.plant.who
        self._working.start(kept.remove_fleet, spec, lambda _: self.show_fleet(""))

    def _export(self, path: Path, outputs: Outputs) -> None:
        assert self.view
        assert self.view.study
        study = replace(self.view.study, history=None)
        self.errands.start(
            write_outputs,
            (study, replace(outputs, visits=self.ranking.visits.value())),
            lambda _: self.report_saved(path),
            title=tr("Export"),
            in_child=True,
        )

    def _export_work_list(self) -> None:
        ask_to_export(
            self,
            "work-list",
            (".xlsx", ".pdf", ".csv"),
            lambda path: self._export(path, Outputs(work_lists=(path,))),
        )

    def _export_backtest(self) -> None:
        ask_to_save(
            self, "PDF", "backtest.pdf", lambda path: self._export(path, Outputs(report=path))
        )
