"""An asset at work: its plots or one of its events, above the alarms and the history."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from faultlens.core.text import sentence, tr
from faultlens.jobs.workspace.board import Watched, open_view
from faultlens.reports.event_wording import status_words
from faultlens.store.live_view import LiveView
from faultlens_desktop.pages.live.alarm_panel import AlarmPanel
from faultlens_desktop.pages.live.event_view import EventView
from faultlens_desktop.pages.live.history import EventTable, TrendPanel, log_table
from faultlens_desktop.pages.live.novelty import Novelty
from faultlens_desktop.pages.live.report_panel import ReportPanel
from faultlens_desktop.pages.live.screen import Screen
from faultlens_desktop.pages.live.spectra import Spectra
from faultlens_desktop.pages.live.workspace_panel import WorkspacePanel
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.parts import Button, Label, Panel, column, splitter, tabs

_WITH_DATA = "watching", "stopped", "catching_up"


def _next_steps(watched: Watched) -> list[str]:
    steps = [watched.state.detail] if watched.state.detail else []
    if not watched.asset.is_wanted:
        is_over = watched.state.state == "ended" and watched.asset.machine.feed.kind != "folder"
        steps.append(
            tr("Press Start to play it again.") if is_over else tr("Press Start to monitor it.")
        )
    return steps + [tr("Choose an event below to see its waveform.")] * bool(watched.latest)


class Desk(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._plant, self._opening = page.shelf.plant, page.lane()
        self._view_of: tuple[int, str] | None = None
        self._zone: ZoneInfo | None = None
        self.idle = Label(role="muted", wrap=True)
        self.idle.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.back = Button(tr("Back"), self._leave_the_event, "arrow-left", key="Esc")

    def build(self, page: Page) -> Iterator[None]:
        spectra = Spectra()
        yield
        novelty = Novelty()
        yield
        self.plots = Screen(spectra, novelty)
        yield
        self.evidence = EventView(page, self.back)
        yield
        self.alarms, self.events = AlarmPanel(page), EventTable(page)
        self.log = log_table(self._plant)
        yield
        self.trend, self.report = TrendPanel(page), ReportPanel(page)
        self.workspace = WorkspacePanel(page)
        yield
        self._blank, self._above = Panel(self.idle), QStackedWidget()
        for part in (self._blank, self.plots, self.evidence):
            self._above.addWidget(part)
        self.tabs = tabs(
            {
                tr("Alarms"): self.alarms,
                tr("Events"): self.events,
                tr("Trend"): self.trend,
                tr("Log"): self.log,
                tr("Report"): self.report,
                tr("Workspace"): self.workspace,
            }
        )
        self.setLayout(
            column(splitter("live", {self._above: 470, Panel(self.tabs): 200}, vertical=True))
        )
        self.events.chosen_changed.connect(self._on_event_chosen)

    def refresh(self, watched: Watched, status: str) -> None:
        assert self._plant.board
        self.plots.machine, self.plots.is_current = watched.asset.machine, status in _WITH_DATA
        words = status_words(status, watched.asset.machine.feed.is_replay)
        self.idle.setText(" ".join([sentence(words), *_next_steps(watched)]))
        self._follow_the_view(watched.asset.id, watched.state.view)
        is_rezoned, self._zone = self._zone != self._plant.board.zone, self._plant.board.zone
        self.alarms.refresh(watched, is_rezoned)
        self.trend.follow(watched.asset.id)
        self.report.asset_id = watched.asset.id
        self.workspace.refresh()
        self.events.follow(watched, is_rezoned)
        if is_rezoned or self._plant.board.journal != self.log.items:
            self.log.show_items(self._plant.board.journal)

    def _follow_the_view(self, asset_id: int, name: str) -> None:
        """An asset's last picture stays when its monitor stops."""
        if (asset_id, name) == self._view_of:
            return
        if self._view_of and self._view_of[0] != asset_id:
            self._on_view(None)
            self._leave_the_event()
        self._view_of = asset_id, name
        self._opening.drop()
        if name:
            self._opening.start(open_view, self._plant.folder / "live" / name, self._on_view)

    def _on_view(self, view: LiveView | None) -> None:
        self.plots.show_view(view)
        if self._above.currentWidget() is not self.evidence:
            self._leave_the_event()

    def _on_event_chosen(self) -> None:
        for stored in self.events.chosen:
            self.show_event(stored.id)

    def show_event(self, event_id: int) -> None:
        self.evidence.show_event(event_id)
        self._above.setCurrentWidget(self.evidence)

    def _leave_the_event(self) -> None:
        self.events.clearSelection()
        self._above.setCurrentWidget(self.plots if self.plots.view else self._blank)
