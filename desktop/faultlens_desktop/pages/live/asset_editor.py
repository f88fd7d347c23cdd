"""Everything about one machine: source, model, sensors, speed, bearings, group and limits."""

from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from faultlens.core.assets import Asset, Machine, Sensor
from faultlens.core.errors import InputError
from faultlens.core.stream import Stream
from faultlens.core.text import tr
from faultlens.jobs.workspace.assets import (
    AssetSpec,
    SaveAssetSpec,
    retire_asset,
    save_asset,
    sensors_of,
)
from faultlens.jobs.workspace.board import Watched
from faultlens_desktop.pages.live.fields import Field, Fields
from faultlens_desktop.pages.live.limits_form import LimitsForm
from faultlens_desktop.pages.live.sensor_table import SensorTable
from faultlens_desktop.pages.live.source_form import SourceForm
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.parts import Button, Label, Panel, choice, column, row

_KEEP, _NONE = "keep", "none"


class AssetEditor(QWidget):
    def __init__(self, page: Page, on_end: Callable[[Asset | None], None]) -> None:
        super().__init__()
        self._page, self._plant, self._on_end = page, page.shelf.plant, on_end
        self._asset: Asset | None = None
        self.name, self.source, self.sensors = QLineEdit(), SourceForm(), SensorTable()
        self.model = choice(tr("Model"), 14)
        self.source.form.insertRow(0, tr("Name"), self.name)
        self.source.form.addRow(tr("Model"), self.model)
        self.fetch = Button(tr("Read from the source"), self._fetch)
        self.about = Fields(Field("rpm", tr("Speed (rpm)"), tr("as the source says")))
        self.group, self.bearings = choice(tr("Machine group"), 14), QListWidget()
        self.bearings.setMaximumHeight(4 * self.fontMetrics().height() + 16)
        self.about.form.addRow(tr("Machine group"), self.group)
        self.about.form.addRow(tr("Bearings"), self.bearings)
        self.limits = LimitsForm()
        self.save = Button(tr("Save"), self._save, "check", primary=True)
        self.cancel = Button(tr("Cancel"), lambda: on_end(None))
        self.retire = Button(
            tr("Retire"), self._retire, hint=tr("Take it off the lists, and keep its history")
        )
        panels = (
            Panel(Label(tr("Asset"), "heading"), self.source, None),
            Panel(
                row(Label(tr("Sensors"), "heading"), None, self.fetch),
                (self.sensors, 1),
                self.about,
            ),
            Panel(
                Label(tr("Alarm limits"), "heading"),
                Label(tr("Levels are in the signal's unit."), "muted"),
                self.limits,
                None,
            ),
        )
        self.setLayout(
            column(
                (row(*((panel, 1) for panel in panels)), 1),
                row(self.retire, None, self.cancel, self.save),
            )
        )

    def edit(self, watched: Watched | None) -> None:
        self._asset = asset = watched.asset if watched else None
        machine, shelf = asset.machine if asset else Machine(), self._page.shelf
        self.name.setText(asset.name if asset else "")
        self.source.show_settings(machine.feed)
        self.sensors.show_sensors(machine.sensors)
        self.about.show_values(machine)
        self.limits.show_limits(machine.limits)
        self.retire.setVisible(asset is not None)
        self._models: list[Path | str] = [_KEEP, _NONE] if watched and watched.model else [_NONE]
        self._models += [entry.path for entry in shelf.models]
        names = {_KEEP: watched.model if watched else "", _NONE: tr("None: bursts alone")}
        self.model.clear()
        self.model.addItems(
            [own.stem if isinstance(own, Path) else names[own] for own in self._models]
        )
        self._groups = list(dict.fromkeys([None, machine.zones, *shelf.catalogue.zones]))
        self.group.clear()
        self.group.addItems([zones.name if zones else tr("none") for zones in self._groups])
        self.group.setCurrentIndex(self._groups.index(machine.zones))
        self._bearings = list(dict.fromkeys([*machine.bearings, *shelf.catalogue.bearings]))
        self.bearings.clear()
        for bearing in self._bearings:
            state = (
                Qt.CheckState.Checked if bearing in machine.bearings else Qt.CheckState.Unchecked
            )
            QListWidgetItem(bearing.name, self.bearings).setCheckState(state)
        self.name.setFocus()

    def _machine(self) -> Machine | None:
        self._page.banner.clear()
        ticked = (
            b
            for n, b in enumerate(self._bearings)
            if self.bearings.item(n).checkState() == Qt.CheckState.Checked
        )
        try:
            return Machine().changed(
                feed=self.source.settings(),
                sensors=self.sensors.sensors(),
                bearings=list(ticked),
                zones=self._groups[self.group.currentIndex()],
                limits=self.limits.limits(),
                **self.about.values(),
            )
        except InputError as error:
            self._page.banner.show_error(str(error))
            return None

    def _fetch(self) -> None:
        def on_done(stream: Stream) -> None:
            assert machine
            rows = zip_longest(machine.sensors, stream.names, stream.positions_m)
            self.sensors.show_sensors(
                [
                    Sensor(
                        name=(own and own.name) or name or "",
                        position_m=(own and own.position_m) or at,
                    )
                    for own, name, at in rows
                ]
            )

        if machine := self._machine():
            self._page.errands.start(sensors_of, machine, on_done)

    def _save(self) -> None:
        if machine := self._machine():
            chosen, asset_id = (
                self._models[self.model.currentIndex()],
                self._asset.id if self._asset else None,
            )
            model = chosen if isinstance(chosen, Path) else None
            spec = SaveAssetSpec(
                self._plant.folder,
                asset_id,
                self.name.text(),
                machine,
                model,
                chosen == _NONE,
                self._plant.who,
            )
            self._page.errands.start(save_asset, spec, self._on_end)

    def _retire(self) -> None:
        assert self._asset
        spec = AssetSpec(self._plant.folder, self._asset.id, self._plant.who)
        self._page.errands.start(retire_asset, spec, self._on_end)
