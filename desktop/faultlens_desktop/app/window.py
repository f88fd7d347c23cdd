"""The main window: the rail, the pages and the job bar."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from faultlens.core.alarms import Alarm
from faultlens.core.text import tr
from faultlens.jobs.catalogue import EditCatalogueSpec
from faultlens.jobs.imports import holds_labels
from faultlens.jobs.marks import EditMarksSpec
from faultlens.jobs.workspace.standing import Standing
from faultlens.store import bundle_file
from faultlens.store.gas_model_file import GAS_SUFFIX
from faultlens.store.model_file import SUFFIX
from faultlens.store.workspace.database import usual_folder
from faultlens_desktop.app.annunciator import Annunciator
from faultlens_desktop.app.demo import open_demo
from faultlens_desktop.app.help_window import HelpWindow
from faultlens_desktop.app.job_bar import JobBar
from faultlens_desktop.app.rail import Rail
from faultlens_desktop.app.settings import Settings
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.pages.analysis.page import AnalysisPage
from faultlens_desktop.pages.archive.page import ArchivePage
from faultlens_desktop.pages.chargers.page import ChargersPage
from faultlens_desktop.pages.live.page import LivePage
from faultlens_desktop.pages.models.data_picker import TABLE_SUFFIXES
from faultlens_desktop.pages.models.page import ModelsPage
from faultlens_desktop.pages.overview import OverviewPage
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.review.page import ReviewPage
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.pages.transformers.page import TransformersPage
from faultlens_desktop.widgets.parts import column, row
from faultlens_resources import ICON


class MainWindow(QMainWindow):
    def __init__(self, workspace: Path | None = None) -> None:
        super().__init__()
        self.setWindowTitle("FaultLens")
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(ICON)))
        self.settings = Settings()
        THEME.apply(self.settings.dark)
        self.jobs = Jobs(self)
        self.shelf = Shelf(self.jobs, (workspace or usual_folder()).absolute(), self)
        self.shelf.plant.who = self.settings.operator
        self.archive, self.models = ArchivePage(self.shelf), ModelsPage(self.shelf)
        self.analysis, self.live = AnalysisPage(self.shelf), LivePage(self.shelf)
        self.overview, self.review = OverviewPage(self.shelf), ReviewPage(self.shelf)
        self.transformers, self.chargers = TransformersPage(self.shelf), ChargersPage(self.shelf)
        self.annunciator = Annunciator(self.shelf.plant, self.jobs)
        self._chapters: dict[Page, str] = {  # of the manual, in the order of the rail
            self.overview: "review.md#overview",
            self.live: "monitoring.md",
            self.review: "review.md#review",
            self.archive: "desktop.md#archive",
            self.models: "desktop.md#models",
            self.analysis: "analysis.md",
            self.transformers: "transformers.md",
            self.chargers: "chargers.md",
        }
        self.help: HelpWindow | None = None
        self.rail = Rail(list(self._chapters), self.turn_to, self._switch_theme, self._show_help)
        self.job_bar = JobBar(self.jobs)
        self._pages = QStackedWidget()
        for page in self.rail.buttons:
            self._pages.addWidget(page)
        layout = row(
            self.rail,
            (column((self._pages, 1), row((self.job_bar, 2), (self.annunciator, 3)), margin=8), 1),
        )
        layout.setSpacing(2)
        self.setCentralWidget(QWidget())
        self.centralWidget().setLayout(layout)
        self.resize(self.screen().availableSize().boundedTo(QSize(1366, 768)))
        self.settings.restore_layout(self)

        self.archive.demo_wanted.connect(self.open_demo)
        self.archive.signals.file_opened.connect(self.settings.add_recent_file)
        self.archive.recent.aboutToShow.connect(self._list_recent_files)
        self.archive.analysis_wanted.connect(lambda: self.turn_to(self.analysis))
        self.archive.signals.file_opened.connect(self._show_a_folder_as_a_trend)
        for wanted in (self.analysis.file_wanted, self.overview.file_wanted):
            wanted.connect(lambda: self.turn_to(self.archive))
            wanted.connect(self.archive.ask_for_files)
        self.annunciator.wanted.connect(self._show_alarm)
        self.overview.evidence_wanted.connect(self._show_evidence)
        self.overview.machine_wanted.connect(self._add_a_machine)
        for page in (self.overview, self.review):
            page.demo_wanted.connect(self._watch_the_demo)
        self.turn_to(self.overview)
        self.shelf.plant.follow()
        self.shelf.edit_catalogue(self.analysis.banner, EditCatalogueSpec())
        self.shelf.load_models(self.models.banner, use=self.settings.model)
        self.shelf.edit_marks(self.archive.banner, EditMarksSpec())

    @property
    def page(self) -> Page:
        page = self._pages.currentWidget()
        assert isinstance(page, Page)
        return page

    def turn_to(self, page: Page) -> None:
        self._pages.setCurrentWidget(page)
        self.rail.buttons[page].setChecked(True)
        page.setFocus()

    def open_demo(self) -> None:
        self.turn_to(self.archive)
        open_demo(self.archive, self.models)

    def open_files(self, files: Iterable[Path]) -> None:
        """Models are imported, labelled data is offered for training, and the rest is viewed."""
        for file in files:
            if file.suffix.casefold() == GAS_SUFFIX:
                self.turn_to(self.transformers)
                self.transformers.offer_model(file)
            elif self.page.takes(file):
                self.page.open_file(file)
            elif file.suffix.casefold() == SUFFIX:
                self.turn_to(self.models)
                self.models.library.import_file(file)
            elif file.suffix.casefold() == bundle_file.SUFFIX:
                self.turn_to(self.review)
                self.review.open_bundle(file)
            elif file.suffix.casefold() in TABLE_SUFFIXES or file.is_dir():
                self.archive.errands.start(holds_labels, file, partial(self._open_as, file))
            else:
                self._open_as(file, False)

    def _open_as(self, file: Path, is_labels: bool) -> None:
        if is_labels:
            self.turn_to(self.models)
            self.models.use_labels(file.absolute())
        else:
            self.turn_to(self.archive)
            self.archive.signals.open_file(file)

    def _show_a_folder_as_a_trend(self) -> None:
        if self.archive.info and self.archive.info.snapshots and not self.archive.is_importing:
            self.turn_to(self.analysis)
            self.analysis.show_the_trend()

    def _watch_the_demo(self) -> None:
        self.turn_to(self.live)
        self.live.start_the_demo()

    def _add_a_machine(self) -> None:
        self.turn_to(self.live)
        self.live.edit_asset(None)

    def _show_evidence(self, standing: Standing) -> None:
        if standing.kind == "transformer":
            self.turn_to(self.transformers)
            self.transformers.show_transformer(standing.id)
            return
        if standing.kind == "chargers":
            self.turn_to(self.chargers)
            self.chargers.show_fleet(standing.name)
            return
        is_live = standing.kind == "machine" and standing.grade != "review"
        page = self.live if is_live else self.review
        page.show_asset(standing.id)
        self.turn_to(page)
        if standing.alarms:
            self.live.show_alarm(standing.alarms[0])

    def _show_alarm(self, alarm: Alarm | None) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.activateWindow()
        self.turn_to(self.live)
        if alarm:
            self.live.show_alarm(alarm)

    def _show_help(self) -> None:
        self.help = self.help or HelpWindow(self, self.jobs, self.shelf.plant.folder)
        self.help.open_at(self._chapters[self.page])

    def _switch_theme(self) -> None:
        self.settings.dark = not THEME.is_dark
        THEME.apply(self.settings.dark)

    def _list_recent_files(self) -> None:
        menu = self.archive.recent
        menu.clear()
        for file in self.settings.recent_files:
            menu.addAction(
                str(file).replace("&", "&&"), partial(self.archive.signals.open_file, file)
            )
        menu.addSeparator()
        menu.addAction(tr("The simulated demo plant"), self.open_demo)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            self._accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self._accept_as_copy(event)
        urls = event.mimeData().urls()
        self.open_files(Path(url.toLocalFile()) for url in urls if url.isLocalFile())

    @staticmethod
    def _accept_as_copy(event: QDropEvent) -> None:
        """Told of a move, a file manager would delete the original."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        if self.help:
            self.help.close()
        self.settings.model = self.shelf.model.path if self.shelf.model else None
        self.settings.operator = self.shelf.plant.who
        self.settings.save_layout(self)
        self.jobs.shut_down()
        super().closeEvent(event)
