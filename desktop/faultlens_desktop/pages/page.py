"""What every page has."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from faultlens.core.recipe import Recipe
from faultlens.core.text import tr
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.banner import Banner

if TYPE_CHECKING:
    from faultlens.jobs.example_reading import Labels


class Page(QWidget):
    def __init__(self, shelf: Shelf, title: str) -> None:
        super().__init__()
        self.shelf, self.title = shelf, title
        self.banner = Banner()
        self.errands = self.lane()
        self.training = self.lane(self.update_actions)

    def build(self) -> Iterator[None]:
        """Make what takes long. At each yield, the window answers the user."""
        yield from ()

    def lane(self, on_change: Callable[[], None] = lambda: None) -> Lane:
        return Lane(self.shelf.jobs, self.banner, on_change)

    def update_actions(self) -> None:
        """Enable the buttons that make sense now."""

    def takes(self, file: Path) -> bool:
        """Whether a file that is dropped while this page shows is meant for it."""
        return False

    def open_file(self, file: Path) -> None:
        """One that it takes."""

    def report_saved(self, path: Path) -> None:
        self.banner.show_notice(tr("Saved {path}", path=path))

    def train(self, labels: "Labels", name: str, recipe: Recipe, next_step: str) -> None:
        from faultlens.jobs.train import LibraryTrainSpec, train_into_library  # not for start-up

        def on_done(path: Path) -> None:
            self.banner.show_notice(f"{tr('“{name}” is ready.', name=path.stem)} {next_step}")
            self.shelf.load_models(self.banner, use=path)

        self.banner.clear()
        self.training.start(
            train_into_library,
            LibraryTrainSpec(labels, name, recipe),
            on_done,
            on_event=self.shelf.loss_reported.emit,
            title=tr("Training"),
            in_child=True,
        )
