"""The pages, each made when it is first needed, so that the window opens at once."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget

from faultlens.core.context import Context
from faultlens.core.text import tr
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.shelf import Shelf

_BREATH_MS = 15  # between two steps of preparing, for whatever the user does


@dataclass(frozen=True)
class Entry:
    title: str
    icon: str
    chapter: str  # of the manual


def entries() -> dict[str, Entry]:
    """In the order of the rail. The page called "live" is `LivePage`, in `pages.live.page`."""
    return {
        "overview": Entry(tr("Overview"), "view-dashboard-outline", "review.md#overview"),
        "live": Entry(tr("Live"), "access-point", "monitoring.md"),
        "review": Entry(tr("Review"), "tag-search-outline", "review.md#review"),
        "archive": Entry(tr("Archive"), "waveform", "archive.md"),
        "models": Entry(tr("Models"), "brain", "models.md"),
        "analysis": Entry(tr("Analysis"), "chart-bell-curve", "analysis.md"),
        "transformers": Entry(tr("Transformers"), "transmission-tower", "transformers.md"),
        "chargers": Entry(tr("Chargers"), "ev-station", "chargers.md"),
    }


def _load(name: str, context: Context | None = None) -> Callable[[Shelf], Page]:
    module = import_module(f"faultlens_desktop.pages.{name}{'' if name == 'overview' else '.page'}")
    kind: Callable[[Shelf], Page] = getattr(module, f"{name.title()}Page")
    return kind


class Deck(QStackedWidget):
    made = Signal(str)

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self.entries, self._shelf = entries(), shelf
        self.pages: dict[str, Page] = {}  # those made so far
        self._loading, self._preparing = Lane(shelf.jobs, self), Lane(shelf.jobs, self)
        self._breath = QTimer(self, singleShot=True, interval=_BREATH_MS)
        self._breath.timeout.connect(self.prepare)

    @property
    def shown(self) -> Page:
        page = self.currentWidget()
        assert isinstance(page, Page)
        return page

    def show_error(self, message: str) -> None:
        self.shown.banner.show_error(message)

    def show_notice(self, message: str) -> None:
        self.shown.banner.show_notice(message)

    def page(self, name: str) -> Page:
        if name not in self.pages:
            self.pages[name] = page = _load(name)(self._shelf)
            page.setObjectName(name)
            self.addWidget(page)
            self.made.emit(name)
        return self.pages[name]

    def turn_to(self, page: Page) -> None:
        self._loading.drop()
        self.setCurrentWidget(page)

    def when_ready(self, name: str, then: Callable[[Page], object]) -> None:
        """A page's modules take too long to load on the GUI thread."""

        def go(_: object = None) -> None:
            then(self.page(name))

        if name in self.pages:
            go()
        else:
            self._loading.drop().start(_load, name, go)

    @property
    def is_prepared(self) -> bool:
        return len(self.pages) == len(self.entries)

    def prepare(self) -> None:
        """Make the other pages one by one, so that a first visit need not wait."""

        def make(_: object) -> None:
            self.page(name)
            self._breath.start()

        if name := next((name for name in self.entries if name not in self.pages), ""):
            self._preparing.start(_load, name, make)


@dataclass(frozen=True)
class BannerOf:
    """Takes messages for a page that may not be made yet."""

    deck: Deck
    name: str

    def show_error(self, message: str) -> None:
        self.deck.page(self.name).banner.show_error(message)

    def show_notice(self, message: str) -> None:
        self.deck.page(self.name).banner.show_notice(message)
