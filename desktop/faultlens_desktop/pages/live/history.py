"""What has been: an asset's latest events and its trend, and who did what."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from faultlens.core.arrays import Floats
from faultlens.core.events import StoredEvent
from faultlens.core.site_time import shown
from faultlens.core.text import tr
from faultlens.jobs.workspace.board import Watched
from faultlens.jobs.workspace.history import ItemSpec, RecentSpec, recent_events, trend_outline
from faultlens.reports import event_wording
from faultlens.reports.figures import Chart
from faultlens.reports.review_wording import decision_words
from faultlens.reports.trend_chart import trend_chart
from faultlens.store.workspace.journal import Entry
from faultlens_desktop.pages.event_look import event_look
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.plant import Plant
from faultlens_desktop.plots.analysis import AnalysisPlot
from faultlens_desktop.widgets.parts import Label, choice, column, row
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
        self.lack = Label(tr("No event yet. Bursts and lasting changes are listed here."), "muted")
        self.lack.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.viewport().setLayout(column(self.lack))
        self._asset_id = 0
        self._latest: StoredEvent | None = None
        self._last_action: Sequence[Entry] = ()

    def _words(self, stored: StoredEvent) -> Cells:
        assert self._plant.board
        event, zone = stored.event, self._plant.board.zone
        marks = event_wording.provenance(event.simulated, event.replayed)
        review = decision_words(stored.decision, stored.decided), stored.notes
        notes = " · ".join(
            filter(None, [*review, tr("during planned work") * event.inhibited, marks])
        )
        what = event_wording.nature(event), event.sensor, event_wording.size(event), notes
        return Cells(
            (event_wording.verdict(event), shown(event.time, zone), *what), *event_look(event)
        )

    def follow(self, watched: Watched, is_rezoned: bool) -> None:
        """What anyone does, such as labelling or restoring, may change the earlier events too."""
        assert self._plant.board
        self.lack.setVisible(watched.latest is None)
        if watched.asset.id != self._asset_id:
            self._lane.drop()
            self._asset_id, self._latest = watched.asset.id, None
            self.show_items([])
        elif is_rezoned:
            self.show_items(self.items)
        now = watched.latest, self._plant.board.journal[:1]
        if now != (self._latest, self._last_action) and not self._lane.busy:
            known = self.items[1:] if now[1] == self._last_action else ()
            self._latest, self._last_action = now
            spec = RecentSpec(self._plant.folder, self._asset_id, known)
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
        self.measure.addItems([tr("Highest RMS"), tr("Share unknown")])
        self.lack = Label(role="muted", wrap=True)
        self.lack.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row((self.plot, 1), (self.lack, 1), column(self.measure, self.span, None)))
        timer = QTimer(self, interval=_TREND_MS)
        for signal in (timer.timeout, self.span.activated, self.measure.activated):
            signal.connect(self._load)
        timer.start()

    def follow(self, asset_id: int) -> None:
        if asset_id != self._asset_id:
            self._asset_id = asset_id
            self._show(None, "")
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
            of_unknown, zone = bool(self.measure.currentIndex()), self._plant.board.zone
            lack = (
                tr("No window has been judged in this span. That takes a model.")
                if len(outline)
                else tr("There is no trend yet. Monitoring adds a point every 10 s.")
            )
            self._show(trend_chart(outline, of_unknown, watched.state.unit, zone), lack)

    def _show(self, chart: Chart | None, lack: str) -> None:
        self.plot.show_chart(chart)
        self.plot.setVisible(chart is not None)
        self.lack.setText(lack)
        self.lack.setVisible(chart is None)
