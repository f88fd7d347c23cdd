"""The main window: the rail, the pages and the job bar, and the ways from one page to another."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QWidget

from faultlens.core.alarms import Alarm
from faultlens.core.text import tr
from faultlens.jobs.catalogue import EditCatalogueSpec
from faultlens.jobs.marks import EditMarksSpec
from faultlens.jobs.workspace.standing import Standing
from faultlens.store.workspace.database import usual_folder
from faultlens_desktop.app.annunciator import Annunciator
from faultlens_desktop.app.deck import BannerOf, Deck
from faultlens_desktop.app.job_bar import JobBar
from faultlens_desktop.app.rail import Rail
from faultlens_desktop.app.settings import Settings
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.parts import column, row
from faultlens_resources import ICON

if TYPE_CHECKING:
    from faultlens_desktop.app.help_window import HelpWindow
    from faultlens_desktop.pages.analysis.page import AnalysisPage
    from faultlens_desktop.pages.archive.page import ArchivePage
    from faultlens_desktop.pages.chargers.page import ChargersPage
    from faultlens_desktop.pages.live.page import LivePage
    from faultlens_desktop.pages.models.page import ModelsPage
    from faultlens_desktop.pages.overview import OverviewPage
    from faultlens_desktop.pages.review.page import ReviewPage
    from faultlens_desktop.pages.transformers.page import TransformersPage

AnyPage = TypeVar("AnyPage", bound=Page)


class _FromTheDeck(Generic[AnyPage]):
    """A page as an attribute of the window. Reading it makes the page."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, window: Any, owner: type) -> AnyPage:
        return cast(AnyPage, window.deck.page(self._name) if window else self)


class MainWindow(QMainWindow):
    overview: "_FromTheDeck[OverviewPage]" = _FromTheDeck()
    live: "_FromTheDeck[LivePage]" = _FromTheDeck()
    review: "_FromTheDeck[ReviewPage]" = _FromTheDeck()
    archive: "_FromTheDeck[ArchivePage]" = _FromTheDeck()
    models: "_FromTheDeck[ModelsPage]" = _FromTheDeck()
    analysis: "_FromTheDeck[AnalysisPage]" = _FromTheDeck()
    transformers: "_FromTheDeck[TransformersPage]" = _FromTheDeck()
    chargers: "_FromTheDeck[ChargersPage]" = _FromTheDeck()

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
        self.deck = Deck(self.shelf)
        self.annunciator = Annunciator(self.shelf.plant, self.jobs)
        self.help: HelpWindow | None = None
        self.rail = Rail(self.deck.entries, self._visit, self._switch_theme, self._show_help)
        self.job_bar = JobBar(self.jobs)
        footer = row((self.job_bar, 2), (self.annunciator, 3))
        layout = row(self.rail, (column((self.deck, 1), footer, margin=8), 1))
        layout.setSpacing(2)
        self.setCentralWidget(QWidget())
        self.centralWidget().setLayout(layout)
        self.resize(self.screen().availableSize().boundedTo(QSize(1366, 768)))
        self.settings.restore_geometry(self)

        self._dress()
        self.deck.made.connect(self._join)
        self.annunciator.wanted.connect(self._show_alarm)
        live = BannerOf(self.deck, "live")
        self.shelf.plant.failed.connect(lambda message: live.show_error(message))
        self.shelf.plant.noticed.connect(lambda message: live.show_notice(message))
        self.turn_to(self.overview)
        self.shelf.plant.follow()
        self.shelf.edit_catalogue(BannerOf(self.deck, "analysis"), EditCatalogueSpec())
        self.shelf.load_models(BannerOf(self.deck, "models"), use=self.settings.model)
        self.shelf.edit_marks(BannerOf(self.deck, "archive"), EditMarksSpec())

    def _join(self, name: str) -> None:
        """Connect a page that has just been made to the others."""
        self.settings.restore_splitters(self.deck.page(name))
        if name == "overview":
            self.overview.file_wanted.connect(self._ask_for_files)
            self.overview.evidence_wanted.connect(self._show_evidence)
            self.overview.machine_wanted.connect(self._add_a_machine)
            self.overview.demo_wanted.connect(self._watch_the_demo)
        elif name == "review":
            self.review.demo_wanted.connect(self._watch_the_demo)
        elif name == "archive":
            self.archive.demo_wanted.connect(self.open_demo)
            self.archive.signals.file_opened.connect(self.settings.add_recent_file)
            self.archive.recent.aboutToShow.connect(self._list_recent_files)
            self.archive.analysis_wanted.connect(lambda: self._visit("analysis"))
            self.archive.signals.file_opened.connect(self._show_a_folder_as_a_trend)
            self.shelf.marks_changed.emit()
        elif name == "models":
            self.shelf.models_changed.emit()
        elif name == "analysis":
            self.analysis.file_wanted.connect(self._ask_for_files)

    @property
    def page(self) -> Page:
        return self.deck.shown

    def turn_to(self, page: AnyPage) -> AnyPage:
        self.deck.turn_to(page)
        self.rail.buttons[page.objectName()].setChecked(True)
        page.setFocus()
        return page

    def _visit(self, name: str) -> None:
        self.deck.when_ready(name, self.turn_to)

    def open_demo(self) -> None:
        from faultlens_desktop.app.demo import open_demo

        open_demo(self.turn_to(self.archive), self.models)

    def open_files(self, files: Iterable[Path]) -> None:
        for file in files:
            from faultlens_desktop.app.opening import open_file

            open_file(self, file)

    def _ask_for_files(self) -> None:
        self.turn_to(self.archive).ask_for_files()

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
        from faultlens_desktop.app.help_window import HelpWindow

        self.help = self.help or HelpWindow(self, self.jobs, self.shelf.plant.folder)
        self._dress()
        self.help.open_at(self.deck.entries[self.page.objectName()].chapter)

    def _switch_theme(self) -> None:
        self.settings.dark = not THEME.is_dark
        THEME.apply(self.settings.dark)
        self._dress()
        THEME.dress(self.page)
        self.deck.prepare()

    def _dress(self) -> None:
        for part in filter(None, (self.rail, self.job_bar, self.annunciator, self.help)):
            THEME.dress(part)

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
