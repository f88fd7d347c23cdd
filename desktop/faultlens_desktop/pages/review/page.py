"""The Review page: an asset's queue, and the versions of its model."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from faultlens.core.text import tr
from faultlens.jobs.evidence.open_bundle import OpenBundleSpec, open_bundle
from faultlens.jobs.workspace.assets import AssetSpec, retire_asset
from faultlens.store.bundle_file import SUFFIX
from faultlens_desktop.pages.asset_page import AssetPage
from faultlens_desktop.pages.review.bench import Bench
from faultlens_desktop.pages.review.portrait_panel import PortraitPanel
from faultlens_desktop.pages.review.versions_panel import VersionsPanel
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.file_dialogs import ask_to_open
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, column, row, tabs
from faultlens_desktop.widgets.prompt import Prompt


class ReviewPage(AssetPage):
    demo_wanted = Signal()

    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf, tr("Review"))
        self.model = ElidedLabel(role="muted")
        self._body, self._controls = QStackedWidget(), QWidget()
        self.teach = Button(
            tr("Teach"),
            self._teach,
            "school-outline",
            primary=True,
            hint=tr("Train the next version from the labels"),
            key="Ctrl+T",
        )
        self.retire = Button(
            tr("Retire"), self._retire, hint=tr("Take it off the lists, and keep its history")
        )
        self.open = Button(tr("Open a bundle…"), self._ask_for_a_bundle, "folder-open-outline")
        demo = Button(
            tr("Watch the simulated demo plant"), self.demo_wanted.emit, "factory", primary=True
        )
        self._body.addWidget(
            Prompt(
                tr("Nothing to review yet"),
                tr("Unknown events from monitoring and from scans gather here, in groups."),
                demo,
            )
        )
        self._controls.setLayout(row(self.assets, (self.model, 1), self.retire, self.teach))
        header = row(Label(self.title, "title"), (self._controls, 100), None, self.open)
        header.setSpacing(10)
        self.setLayout(column(header, self.banner, (self._body, 1)))

    def build(self) -> Iterator[None]:
        yield from (portrait := PortraitPanel(self)).build()
        yield
        self.bench = Bench(self, portrait)
        yield
        self.versions = VersionsPanel(self)
        self.versions.switched.connect(self.bench.load)
        yield
        self.tabs = tabs({tr("Queue"): self.bench, tr("Versions"): self.versions})
        self._body.addWidget(self.tabs)

    def refresh(self) -> None:
        self._controls.setVisible(bool(watched := self.watched))
        self._body.setCurrentWidget(self.tabs if watched else self._body.widget(0))
        if watched:
            self.model.setText(watched.model or tr("No model"))
            self.retire.setVisible(watched.asset.kind != "machine")
            self.bench.follow(watched)
            self.versions.follow(watched.asset)

    def on_turned_to(self) -> None:
        if self.watched:
            self.bench.load()

    def update_actions(self) -> None:
        self.teach.setEnabled(not self.training.busy)

    def _teach(self) -> None:
        def show_versions(asset_id: int) -> None:
            self.show_asset(asset_id)
            self.tabs.setCurrentWidget(self.versions)

        self.versions.teach(then=show_versions)

    def _retire(self) -> None:
        assert self.watched
        plant = self.shelf.plant
        self.errands.start(
            retire_asset, AssetSpec(plant.folder, self.watched.asset.id, plant.who), lambda _: None
        )

    def _ask_for_a_bundle(self) -> None:
        ask_to_open(self, tr("Evidence bundle"), (SUFFIX,), self.open_bundle)

    def open_bundle(self, file: Path) -> None:
        def on_done(asset_id: int) -> None:
            self.tabs.setCurrentWidget(self.tabs.widget(0))
            show_only = self.bench.filters.show_only
            show_only.setCurrentIndex(show_only.findData("all"))
            self.show_asset(asset_id)

        spec = OpenBundleSpec(self.shelf.plant.folder, file, self.shelf.plant.who)
        self.errands.start(open_bundle, spec, on_done, title=tr("Evidence bundle"), in_child=True)
