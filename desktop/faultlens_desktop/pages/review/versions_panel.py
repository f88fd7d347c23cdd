"""An asset's model versions: old against new, approving, and rolling back."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from faultlens.core.assets import Asset
from faultlens.core.site_time import shown
from faultlens.core.text import listed, sentence, tr
from faultlens.jobs.review.versions import (
    VersionSpec,
    approve,
    export_version,
    list_versions,
    roll_back,
    teach_asset,
)
from faultlens.reports import review_wording
from faultlens.store.model_file import SUFFIX
from faultlens.store.workspace.versions import ON_TORCH, Version
from faultlens_desktop.pages.page import Page
from faultlens_desktop.plots.chart import ChartPlot
from faultlens_desktop.widgets.figure_table import FigureTable
from faultlens_desktop.widgets.file_dialogs import ask_to_save
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, Panel, column, row
from faultlens_desktop.widgets.row_table import Cells, RowTable


class VersionsPanel(QWidget):
    switched = Signal()  # another version is in use

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._plant, self._lane = page, page.shelf.plant, page.lane()
        self._asset: Asset | None = None
        widths = {tr("Version"): 8, tr("State"): 16, tr("Made"): 0}
        self.list = RowTable[Version](
            tr("Versions"), widths, self._words, lambda version: version.id
        )
        self.list.chosen_changed.connect(self._show)
        self.approve = Button(
            tr("Approve"), self._approve, "check", primary=True, key="Ctrl+Return"
        )
        self.roll_back = Button(tr("Roll back"), self._roll_back, "undo")
        self.export = Button(tr("Export…"), self._export, "tray-arrow-down")
        self.title, self.findings = ElidedLabel(role="heading"), Label(wrap=True)
        self.table, self.curves = (
            FigureTable(tr("Old against new")),
            [ChartPlot(legend_above=True) for _ in range(2)],
        )
        self._captions = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self._comparison, scrolling = QWidget(), QScrollArea(widgetResizable=True)
        scrolling.setWidget(self.table)
        sides = [
            (column(caption, (plot, 1)), 1)
            for caption, plot in zip(self._captions, self.curves, strict=True)
        ]
        key = tr(
            "At the upright line, the version's own threshold, classes that it knows should be low "
            "and the others high."
        )
        self._comparison.setLayout(
            column((scrolling, 2), (row(*sides), 3), Label(key, "muted", wrap=True))
        )
        left = Panel((self.list, 1), row(self.approve, self.roll_back, self.export))
        self.setLayout(
            row((left, 2), (Panel(self.title, self.findings, (self._comparison, 100), None), 4))
        )

    def _words(self, version: Version) -> Cells:
        assert self._asset
        assert self._plant.board
        state = review_wording.version_state(version.id == self._asset.model_id, version.was_used)
        return Cells((str(version.number), state, shown(version.made_at, self._plant.board.zone)))

    @property
    def _spec(self) -> VersionSpec:
        assert self._asset
        number = self.list.chosen[0].number if self.list.chosen else None
        return VersionSpec(self._plant.folder, self._asset.id, number, self._plant.who)

    def follow(self, asset: Asset) -> None:
        before, self._asset = self._asset, asset
        if before and before.id != asset.id:  # or Approve would act on another asset's number
            self.list.show_items([])
            self._show()
        if not before or (before.id, before.model_id) != (asset.id, asset.model_id):
            self.load()

    def load(self, choose: int | None = None) -> None:
        def on_done(versions: list[Version]) -> None:
            self.list.show_items(versions)
            if versions and (choose or not self.list.chosen):
                self.list.selectRow(
                    next((n for n, own in enumerate(versions) if own.id == choose), 0)
                )
            self._show()

        self._lane.drop().start(list_versions, self._spec, on_done)

    def _show(self) -> None:
        assert self._asset
        version, in_use = next(iter(self.list.chosen), None), self._asset.model_id or 0
        change = version.change if version else None
        self.approve.setEnabled(bool(version and version.id != in_use))
        self.export.setEnabled(version is not None)
        self.roll_back.setEnabled(
            any(own.replaced_id and own.id == in_use for own in self.list.items)
        )
        self._comparison.setVisible(change is not None)
        known = (
            tr(
                "Version {number} knows {classes}",
                number=version.number,
                classes=listed(version.classes),
            )
            if version
            else ""
        )
        self.title.setText(known or tr("There is no model yet"))
        if not (version and change):
            self.findings.setText(
                tr(
                    "Label some events and press Teach. You will see old against new here before "
                    "anything changes."
                )
            )
            return
        table = review_wording.change_table(change)
        self.findings.setText(
            " ".join([sentence(table.title), *review_wording.change_findings(change)])
        )
        self.table.show_table(table)
        for plot, caption, side, number in zip(
            self.curves,
            self._captions,
            (change.old, change.new),
            (version.against, version.number),
            strict=True,
        ):
            plot.setVisible(side is not None)
            caption.setText(
                tr("Rejection curve of version {number}", number=number) if side else ""
            )
            if side:
                plot.show_chart(review_wording.side_chart("", side))

    def teach(self, then: Callable[[int], None]) -> None:
        spec = self._spec

        def on_done(version: Version) -> None:
            then(spec.asset_id)  # another may have been chosen meanwhile
            self.load(version.id)

        self._page.banner.clear()
        self._page.training.start(teach_asset, spec, on_done, title=tr("Teaching"), in_child=True)

    def _approve(self) -> None:
        def on_done(approved: tuple[Version, int]) -> None:
            if approved[1]:
                self._page.banner.show_notice(review_wording.recognised(approved[1]))
            self.switched.emit()

        self._page.training.start(
            approve,
            self._spec,
            on_done,
            on_event=partial(self._on_in_use, self._asset),
            on_abort=self.switched.emit,
            title=tr("Approving"),
            in_child=self.list.chosen[0].method in ON_TORCH,
        )

    def _roll_back(self) -> None:
        def on_done(version: Version) -> None:
            self._on_in_use(asset, version)
            self.switched.emit()

        asset = self._asset
        self._page.errands.start(roll_back, self._spec, on_done)

    def _on_in_use(self, asset: Asset | None, version: Version) -> None:
        page = self._page
        page.banner.clear()
        page.banner.show_notice(tr("Version {number} is now in use.", number=version.number))
        if asset and asset.kind == "scans":  # the Archive page takes its models from the library
            spec = VersionSpec(self._plant.folder, asset.id, version.number)
            page.errands.start(
                export_version, spec, lambda path: page.shelf.load_models(page.banner, use=path)
            )

    def _export(self) -> None:
        spec, version = self._spec, self.list.chosen[0]

        def save(path: Path) -> None:
            self._page.errands.start(
                export_version, replace(spec, out=path), self._page.report_saved
            )

        ask_to_save(self, tr("Models"), f"model-v{version.number}{SUFFIX}", save)
