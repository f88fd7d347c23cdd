"""The pages, each made when it is first needed, so that the window opens at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from faultlens.core.context import Context
from faultlens.core.text import tr
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.steps import Steps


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


def _load_the_reader(spec: None, context: Context) -> None:
    """At leisure, or it would slow the painting of the first recording."""
    import_module("faultlens.io.hdf5.recording")


class Deck(QStackedWidget):
    """Modules load in a job, and widgets are made a step at a time, between the user's clicks."""

    made = Signal(str)

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self.entries, self._shelf = entries(), shelf
        self.pages: dict[str, Page] = {}  # those made so far
        self._begun: dict[str, Iterator[None]] = {}
        self._awaited: dict[str, Callable[[Page], object]] = {}  # the user's latest wish alone
        self._loading, self._preparing = Lane(shelf.jobs, self), Steps(self)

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
        while name not in self.pages:
            self._take_a_step(name)
        return self.pages[name]

    def turn_to(self, page: Page) -> None:
        self._awaited = {}
        self.setCurrentWidget(page)

    def when_ready(self, name: str, then: Callable[[Page], object]) -> None:
        if name in self.pages:
            then(self.pages[name])
        else:
            self._awaited = {name: then}
            self.prepare()

    @property
    def is_prepared(self) -> bool:
        return len(self.pages) == len(self.entries)

    def prepare(self) -> None:
        """Make the other pages, so that no visit has to wait."""
        if not self._preparing.isActive():
            self._preparing.take(self._prepare())

    def _prepare(self) -> Iterator[None]:
        yield
        while self._prepare_a_little():
            yield

    def _prepare_a_little(self) -> bool:
        """Whether there may be more to do at once."""

        def begin(_: object) -> None:
            self._begun.setdefault(name, self._steps(name))
            self.prepare()

        name = next((own for own in (*self._awaited, *self.entries) if own not in self.pages), "")
        if ready := [own for own in self._awaited if own in self.pages]:
            self._awaited.pop(ready[0])(self.pages[ready[0]])
        elif name in self._begun:
            self._take_a_step(name)
        else:
            if name and not self._loading.busy:
                self._loading.start(_load, name, begin)
            return False
        return True

    def _take_a_step(self, name: str) -> None:
        steps = self._begun.pop(name, None) or self._steps(name)
        for _ in islice(steps, 1):
            self._begun[name] = steps

    def _steps(self, name: str) -> Iterator[None]:
        page, colours = _load(name)(self._shelf), THEME.colours
        page.setObjectName(name)
        yield
        yield from page.build()
        yield
        self.addWidget(page)
        yield
        page.ensurePolished()
        yield
        if THEME.colours is not colours:
            yield from THEME.refresh(page)
        self.pages[name] = page
        self.made.emit(name)
        if self.is_prepared:
            self._loading.start(_load_the_reader, None, lambda _: None)


@dataclass(frozen=True)
class BannerOf:
    """Takes messages for a page that may not be made yet."""

    deck: Deck
    name: str

    def show_error(self, message: str) -> None:
        self.deck.page(self.name).banner.show_error(message)

    def show_notice(self, message: str) -> None:
        self.deck.page(self.name).banner.show_notice(message)
