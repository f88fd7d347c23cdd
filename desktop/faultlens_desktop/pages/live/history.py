"""What has been: an asset's latest events and its trend, and who did what."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from faultlens.core.arrays import Floats
from faultlens.core.events import StoredEvent
from faultlens.core.site_time import shown
from faultlens.core.text import tr
from faultlens.jobs.workspace.board import (
    ItemSpec,
    RecentSpec,
    Watched,
    recent_events,
    trend_outline,
)
from faultlens.reports import event_wording
from faultlens.reports.trend_chart import trend_chart
from faultlens.store.workspace.journal import Entry
from faultlens_desktop.pages.event_look import event_look
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.plant import Plant
from faultlens_desktop.plots.analysis import AnalysisPlot
from faultlens_desktop.widgets.parts import choice, column, row
from faultlens_desktop.widgets.row_table import Cells, RowTable

_TREND_MS = 10_000


class EventTable(RowTable[StoredEvent]):
    def __init__(self, page: Page) -> None:
        widths = {
            tr("Verdict"): 30,
            tr("When"): 24,
            tr("What"): 22,
            tr("Where"): 22,
            tr("Peak"): 18,
            tr("Notes"): 0,
        }
        super().__init__(tr("Events"), widths, self._words, lambda stored: stored.id)
        self._plant, self._lane = page.shelf.plant, page.lane()
        self._asset_id = self._latest_id = 0

    def _words(self, stored: StoredEvent) -> Cells:
        assert self._plant.board
        event, zone = stored.event, self._plant.board.zone
        marks = event_wording.provenance(event.simulated, event.replayed)
        notes = f"{marks} {tr('during planned work') * event.inhibited}".strip()
        what = event_wording.nature(event), event.sensor, event_wording.size(event), notes
        return Cells(
            (event_wording.verdict(event), shown(event.time, zone), *what), *event_look(event)
        )

    def follow(self, watched: Watched, is_rezoned: bool) -> None:
        latest_id = watched.latest.id if watched.latest else 0
        if watched.asset.id != self._asset_id or latest_id < self._latest_id:  # as after a restore
            self._lane.drop()
            self._asset_id, self._latest_id = watched.asset.id, 0
            self.show_items([])
        elif is_rezoned:
            self.show_items(self.items)
        if latest_id > self._latest_id and not self._lane.busy:
            self._latest_id = latest_id
            spec = RecentSpec(self._plant.folder, self._asset_id, self.items)
            self._lane.start(recent_events, spec, self.show_items)


def log_table(plant: Plant) -> RowTable[Entry]:
    def words(entry: Entry) -> Cells:
        assert plant.board
        when = shown(entry.time, plant.board.zone)
        return Cells(
            (when, entry.who, event_wording.action_word(entry.action), entry.asset, entry.detail)
        )

    widths = {tr("When"): 24, tr("Who"): 16, tr("What"): 22, tr("Asset"): 22, tr("Details"): 0}
    return RowTable(tr("Log"), widths, words, lambda entry: entry)


class TrendPanel(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._plant, self._lane, self._asset_id = page.shelf.plant, page.lane(), 0
        self.plot = AnalysisPlot()
        self.span, self.measure = choice(tr("Span"), 8), choice(tr("Measure"), 10)
        for name, hours in (
            (tr("Hour"), 1),
            (tr("Day"), 24),
            (tr("Week"), 168),
            (tr("Month"), 744),
            (tr("All"), 1e7),
        ):
            self.span.addItem(name, 3600 * hours)
        self.span.setCurrentIndex(1)
        self.measure.addItems([tr("Highest RMS"), tr("Unknown")])
        self.setLayout(row((self.plot, 1), column(self.measure, self.span, None)))
        timer = QTimer(self, interval=_TREND_MS)
        for signal in (timer.timeout, self.span.activated, self.measure.activated):
            signal.connect(self._load)
        timer.start()

    def follow(self, asset_id: int) -> None:
        if asset_id != self._asset_id:
            self._asset_id = asset_id
            self.plot.show_chart(None)
            self._load()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        if self._asset_id and self.isVisible() and self._plant.board:
            spec = ItemSpec(self._plant.folder, self._asset_id, self.span.currentData())
            self._lane.drop().start(trend_outline, spec, self._draw)

    def _draw(self, outline: Floats) -> None:
        watched = next((own for own in self._plant.assets if own.asset.id == self._asset_id), None)
        if self._plant.board and watched:
            self.plot.show_chart(
                trend_chart(
                    outline,
                    bool(self.measure.currentIndex()),
                    watched.state.unit,
                    self._plant.board.zone,
                )
            )
