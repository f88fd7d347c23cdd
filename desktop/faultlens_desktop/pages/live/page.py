"""The Live page: choosing an asset, starting it, and saying truly what state it is in."""

import time
from collections.abc import Iterator

from PySide6.QtWidgets import QStackedWidget, QWidget

from faultlens.core.alarms import Alarm
from faultlens.core.assets import Asset
from faultlens.core.site_time import shown
from faultlens.core.text import tr
from faultlens.jobs.workspace.assets import AssetSpec, start_asset, start_the_demo, stop_asset
from faultlens.jobs.workspace.board import Watched
from faultlens.reports.event_wording import age, status_words
from faultlens_desktop.pages.asset_page import AssetPage
from faultlens_desktop.pages.event_look import status_look
from faultlens_desktop.pages.live.asset_editor import AssetEditor
from faultlens_desktop.pages.live.backups import ask_to_back_up, ask_to_restore
from faultlens_desktop.pages.live.desk import Desk
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.parts import (
    Button,
    ElidedLabel,
    Label,
    SimulatedBadge,
    StateLabel,
    column,
    row,
)
from faultlens_desktop.widgets.prompt import Prompt

_OLD_S = 5  # data that is older has its age shown


class LivePage(AssetPage):
    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf, tr("Live"), kind="machine")
        self._plant, self._is_editing = shelf.plant, False
        self.state, self.note = StateLabel(), ElidedLabel(role="muted")
        self.simulated, self.frozen = SimulatedBadge(), Label(tr("View frozen"), "badge")
        self.freeze = Button(
            tr("Freeze"), self._freeze, "pause", hint=tr("Monitoring goes on"), key="Ctrl+F"
        )
        self.run = Button(tr("Start"), self._start_or_stop, primary=True)
        self.edit = Button(tr("Edit…"), lambda: self.edit_asset(self.watched), "pencil-outline")
        self.add = Button(tr("Add…"), lambda: self.edit_asset(None), "plus")
        self.first = Button(
            tr("Add a machine…"), lambda: self.edit_asset(None), "plus", primary=True
        )
        self.demo = Button(tr("Watch the simulated demo plant"), self.start_the_demo, "factory")
        self.back_up = Button(tr("Back up…"), lambda: ask_to_back_up(self))
        restore = Button(tr("Restore a backup…"), lambda: ask_to_restore(self))
        detail = tr("Watch a folder, a growing HDF5 file or an MQTT topic, or replay an archive.")
        self._prompt = Prompt(
            tr("No machine is monitored yet"), detail, self.first, self.demo, self.back_up, restore
        )
        self._body, self._controls = QStackedWidget(), QWidget()
        self._body.addWidget(self._prompt)
        marks = self.state, self.simulated, self.frozen, (self.note, 1)
        self._controls.setLayout(
            row(self.assets, *marks, self.freeze, self.edit, self.add, self.run)
        )
        header = row(Label(self.title, "title"), (self._controls, 100), None)
        header.setSpacing(10)
        self.setLayout(column(header, self.banner, (self._body, 1)))
        self.frozen.hide()

    def build(self) -> Iterator[None]:
        self.desk = Desk(self)
        yield from self.desk.build(self)
        self.desk.alarms.evidence_wanted.connect(self.show_alarm)
        self._body.addWidget(self.desk)
        yield
        self.editor = AssetEditor(self, self._on_edited)
        self._body.addWidget(self.editor)

    def show_asset(self, asset_id: int) -> None:
        if self.frozen.isVisibleTo(self._controls):
            self._freeze()
        super().show_asset(asset_id)

    def show_alarm(self, alarm: Alarm) -> None:
        self.show_asset(alarm.asset_id or self._chosen_id)
        table = self.desk.alarms.table
        self.desk.tabs.setCurrentWidget(self.desk.alarms)
        for number in (n for n, own in enumerate(table.items) if own.id == alarm.id):
            table.selectRow(number)
        if alarm.largest_event:
            self.desk.show_event(alarm.largest_event)

    def refresh(self) -> None:
        watched = self.watched
        self._controls.setVisible(watched is not None and not self._is_editing)
        self._body.setCurrentWidget(
            self.editor if self._is_editing else self.desk if watched else self._prompt
        )
        self.back_up.setVisible(self._plant.board is not None)  # it may hold transformers
        if not watched:
            return
        status, feed = self._plant.status_of(watched), watched.asset.machine.feed
        self.state.show_state(
            status_words(status, feed.is_replay), *status_look(status, feed.is_replay)
        )
        self.desk.refresh(watched, status)
        self.simulated.setVisible(feed.kind == "demo" or watched.state.simulated)
        if (note := self._note(watched)) != self.note.text():
            self.note.setText(note)
        self.freeze.setEnabled(self.desk.plots.view is not None or self.desk.plots.is_frozen)
        self.run.setText(tr("Stop") if watched.asset.is_wanted else tr("Start"))

    def _note(self, watched: Watched) -> str:
        assert self._plant.board
        zone, data_at, parts = self._plant.board.zone, watched.state.data_at, [watched.state.detail]
        if watched.inhibit:
            until = shown(watched.inhibit.until, zone)
            parts.append(
                tr("Planned work until {time}: {reason}", time=until, reason=watched.inhibit.reason)
            )
        if data_at and watched.asset.machine.feed.is_replay:
            parts.append(tr("Recorded {time}", time=shown(data_at, zone)))
        elif data_at and time.time() - data_at > _OLD_S:
            parts.append(tr("Last data {age}", age=age(time.time() - data_at)))
        return " · ".join(filter(None, [*parts, watched.model or tr("No model")]))

    def _freeze(self) -> None:
        self.desk.plots.is_frozen = is_frozen = not self.desk.plots.is_frozen
        self.frozen.setVisible(is_frozen)

    def _start_or_stop(self) -> None:
        assert self.watched
        asset, again = self.watched.asset, self.watched.state.state == "ended"
        spec = AssetSpec(
            self._plant.folder,
            asset.id,
            self._plant.who,
            again and asset.machine.feed.kind != "folder",
        )
        self.banner.clear()
        self.errands.start(stop_asset if asset.is_wanted else start_asset, spec, lambda _: None)

    def start_the_demo(self) -> None:
        self.errands.start(
            start_the_demo,
            AssetSpec(self._plant.folder, 0, self._plant.who),
            self.show_asset,
            title=tr("Demo plant"),
            in_child=True,
        )

    def edit_asset(self, watched: Watched | None) -> None:
        self._is_editing = True
        self.banner.clear()
        self.refresh_if_shown()
        self.editor.edit(watched)

    def _on_edited(self, asset: Asset | None) -> None:
        self._is_editing = False
        self.show_asset(asset.id if asset else self._chosen_id)
