"""The main window: the rail, the pages and the job bar."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QWidget

from faultlens.jobs.catalogue import EditCatalogueSpec
from faultlens.jobs.marks import EditMarksSpec
from faultlens.store.workspace.database import usual_folder
from faultlens_desktop.app import routes
from faultlens_desktop.app.annunciator import Annunciator
from faultlens_desktop.app.deck import BannerOf, Deck
from faultlens_desktop.app.job_bar import JobBar
from faultlens_desktop.app.rail import Rail
from faultlens_desktop.app.settings import Settings
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.look.turns import TURNS
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.parts import column, row
from faultlens_desktop.widgets.steps import Steps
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
        self._turning, self._helping, self._restyling = Steps(self), Steps(self), Steps(self)
        self.rail = Rail(self.deck.entries, self.visit, self._switch_theme, self._show_help)
        self.job_bar = JobBar(self.jobs, self.shelf.plant)
        footer = row((self.job_bar, 2), (self.annunciator, 3))
        layout = row(self.rail, (column((self.deck, 1), footer, margin=8), 1))
        layout.setSpacing(2)
        self.setCentralWidget(QWidget())
        self.centralWidget().setLayout(layout)
        self.resize(self.screen().availableSize().boundedTo(QSize(1366, 768)))
        self.settings.restore_geometry(self)

        self.deck.made.connect(self._join)
        self.annunciator.wanted.connect(partial(routes.show_alarm, self))
        QShortcut(QKeySequence("Ctrl+O"), self, partial(routes.ask_for_what_the_page_takes, self))
        live = BannerOf(self.deck, "live")
        self.shelf.plant.failed.connect(lambda message: live.show_error(message))
        self.shelf.plant.noticed.connect(lambda message: live.show_notice(message))
        self.turn_to(self.overview)
        self.shelf.plant.follow()
        self.shelf.edit_catalogue(BannerOf(self.deck, "analysis"), EditCatalogueSpec())
        self.shelf.load_models(BannerOf(self.deck, "models"), use=self.settings.model)
        self.shelf.edit_marks(BannerOf(self.deck, "archive"), EditMarksSpec())

    def _join(self, name: str) -> None:
        self.settings.restore_splitters(self.deck.page(name))
        routes.join(self, name)

    @property
    def page(self) -> Page:
        return self.deck.shown

    @property
    def is_idle(self) -> bool:
        return not (self.jobs.running or any(own.isActive() for own in self.findChildren(Steps)))

    def turn_to(self, page: AnyPage) -> AnyPage:
        self.deck.turn_to(page)
        self.rail.buttons[page.objectName()].setChecked(True)
        page.setFocus()
        return page

    def visit(self, name: str, then: Callable[[], object] = lambda: None) -> None:
        """Turn to a page without stalling, even if it is not made yet."""

        def arrive(page: Page) -> None:
            self._turning.take(self._put_off_painting())
            self.turn_to(page)
            then()

        self.deck.when_ready(name, arrive)

    def _put_off_painting(self) -> Iterator[None]:
        """Laying a page out is one step, and painting it is another."""
        self.setUpdatesEnabled(False)
        yield
        self._paint_again()

    def _paint_again(self) -> None:
        self.setUpdatesEnabled(True)
        self.repaint()  # Qt dropped its request for what changed meanwhile, and makes no other

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with TURNS.take():  # Qt paints all that has changed in one go
            return super().event(event)

    def open_demo(self) -> None:
        from faultlens_desktop.app.demo import open_demo

        open_demo(self.turn_to(self.archive), self.models)

    def open_files(self, files: Iterable[Path]) -> None:
        for file in files:
            from faultlens_desktop.app.opening import open_file  # not for a start with none

            open_file(self, file)

    def _show_help(self) -> None:
        self._helping.take(self._open_the_help(self.deck.entries[self.page.objectName()].chapter))

    def _open_the_help(self, chapter: str) -> Iterator[None]:
        from faultlens_desktop.app.help_window import HelpWindow

        yield
        self.help = self.help or HelpWindow(self, self.jobs, self.shelf.plant.folder)
        yield
        self.help.open_at(chapter)

    def _switch_theme(self) -> None:
        self.settings.dark = not self.settings.dark
        self._restyling.take(self._restyle())

    def _restyle(self) -> Iterator[None]:
        hidden = [page for page in self.deck.pages.values() if page is not self.page]
        self.setUpdatesEnabled(False)  # so that nobody sees half of each theme
        THEME.apply(self.settings.dark)
        yield
        yield from THEME.refresh(self, without=hidden)
        yield
        self._paint_again()
        for page in hidden:
            yield
            yield from THEME.refresh(page)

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
