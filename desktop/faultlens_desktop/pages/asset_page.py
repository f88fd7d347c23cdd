"""A page that shows one of the workspace's assets at a time."""

from PySide6.QtGui import QShowEvent

from faultlens.core.text import tr
from faultlens.jobs.workspace.board import Watched
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.parts import choice


class AssetPage(Page):
    def __init__(self, shelf: Shelf, title: str, kind: str | None = None) -> None:
        super().__init__(shelf, title)
        self._kind, self._chosen_id = kind, 0
        self._listed: list[tuple[int, str]] = []
        self.assets = choice(tr("Asset"), 18)
        self.assets.activated.connect(lambda index: self.show_asset(self._listed[index][0]))
        shelf.plant.changed.connect(self.refresh_if_shown)

    @property
    def _offered(self) -> list[Watched]:
        return [own for own in self.shelf.plant.assets if self._kind in (None, own.asset.kind)]

    @property
    def watched(self) -> Watched | None:
        offered = self._offered
        return next(
            (own for own in offered if own.asset.id == self._chosen_id),
            offered[0] if offered else None,
        )

    def show_asset(self, asset_id: int) -> None:
        self._chosen_id = asset_id
        self.refresh_if_shown()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_if_shown()
        if not event.spontaneous():
            self.on_turned_to()

    def refresh_if_shown(self) -> None:
        if not self.isVisible():
            return
        if (listed := [(own.asset.id, own.asset.name) for own in self._offered]) != self._listed:
            self._listed = listed
            self.assets.clear()
            self.assets.addItems([name for _, name in listed])
        if watched := self.watched:
            self.assets.setCurrentIndex(listed.index((watched.asset.id, watched.asset.name)))
        self.refresh()

    def refresh(self) -> None:
        """Show the workspace as it now is."""

    def on_turned_to(self) -> None:
        """Take up what happened while another page was shown."""
