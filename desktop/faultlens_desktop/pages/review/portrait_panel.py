"""What the chosen events are like."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy

from faultlens.core.arrays import Integers
from faultlens.core.site_time import shown
from faultlens.core.text import listed, sentence, tr
from faultlens.jobs.review.portrait import Portrait, PortraitSpec, play_event, portrait
from faultlens.jobs.review.queue import Queue
from faultlens.jobs.workspace.board import Watched
from faultlens.reports import event_wording
from faultlens.reports.event_charts import timeline_chart, waveform_chart
from faultlens.reports.reasons_wording import differences
from faultlens.reports.review_wording import decision_words, map_chart
from faultlens_desktop.pages.page import Page
from faultlens_desktop.plots.analysis import AnalysisPlot
from faultlens_desktop.plots.chart import ChartPlot
from faultlens_desktop.plots.likeness import LikenessPlot
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, Panel, column, row, tip

_MOST_ON_THE_TIMELINE, _MOST_TRIED = 3000, 5000
_TICKS = 3


class PortraitPanel(Panel):
    evidence_wanted = Signal(bool)  # as a report, or else as a bundle

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._plant, self._lane, self._sounding = page.shelf.plant, page.lane(), page.lane()
        self.found: Portrait | None = None
        self.title, self.words = ElidedLabel(role="heading"), Label(wrap=True)
        self.words.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 4)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.play = Button(tr("Play"), self._play, "volume-high", hint="P")
        self.report = Button(tr("Report…"), lambda: self.evidence_wanted.emit(True), "file-pdf-box")
        self.bundle = Button(
            tr("Bundle…"), lambda: self.evidence_wanted.emit(False), "package-variant-closed"
        )
        self.exports = self.report, self.bundle
        self._spectrum_title, self._map_title = ElidedLabel(role="muted"), ElidedLabel(role="muted")

    def build(self) -> Iterator[None]:
        self.waveform, self.timeline = AnalysisPlot(), AnalysisPlot()
        yield
        self.spectrum, self.map = LikenessPlot(), ChartPlot()
        plots = {
            self.waveform: ElidedLabel(tr("Typical waveform"), "muted"),
            self.spectrum: self._spectrum_title,
            self.timeline: ElidedLabel(tr("When and where"), "muted"),
            self.map: self._map_title,
        }
        boxes = [(column(title, (plot, 1)), 1) for plot, title in plots.items()]
        for plot in plots:
            plot.setMinimumWidth(200)
            plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.fill(
            row((self.title, 1), self.play, *self.exports),
            self.words,
            (row(*boxes[:2]), 1),
            (row(*boxes[2:]), 1),
        )

    def clear(self) -> None:
        """So that one asset's event is never shown under another's name."""
        self._lane.drop()
        self.play.setEnabled(False)
        if self.title.text():
            self.found = None
            self.title.setText("")
            self.words.setText("")
            for plot in (self.waveform, self.timeline):
                plot.show_chart(None)
            self.spectrum.show_reasons(None, 0)
            self.map.show_chart(map_chart(None))

    def show_events(self, queue: Queue, rows: Integers, watched: Watched) -> None:
        assert self._plant.board
        some, zone = rows[:: 1 + len(rows) // _MOST_ON_THE_TIMELINE], self._plant.board.zone
        sensors = queue.sensors[some].tolist()
        self.timeline.show_chart(timeline_chart(queue.times[some], sensors, zone, "", _TICKS))
        self._spectrum_title.setText(
            tr("Spectrum, against the nearest class") if watched.model else tr("Spectrum")
        )
        self._map_title.setText(tr("Among the classes that the model knows"))
        self.title.setText(tr("Loading the event…"))
        self.words.setText("")
        self.found = None
        self.play.setEnabled(False)
        spec = PortraitSpec(self._plant.folder, queue.ids[rows[:_MOST_TRIED]].tolist())
        self._lane.drop().start(
            portrait, spec, self._show_whole, on_event=self._show, in_child=watched.needs_torch
        )

    def _show_whole(self, found: Portrait) -> None:
        self._show(found)
        if found.places is None:
            self._map_title.setText(tr("No map: it needs a waveform, and a model with examples"))

    def _show(self, found: Portrait) -> None:
        assert self._plant.board
        is_new, self.found, event = self.found is None, found, found.stored.event
        words = f"{event_wording.nature(event)} · {event.sensor}"
        self.title.setText(tr("Event {number}: {words}", number=found.stored.id, words=words))
        self.play.setEnabled(found.capture is not None)
        if is_new:
            self.waveform.show_chart(
                waveform_chart(event, found.capture, alone=True) if found.capture else None
            )
        self.spectrum.show_reasons(
            found.spectrum, found.spectrum.telling_channel if found.spectrum else 0
        )
        self.map.setEnabled(found.places is not None)
        self.map.show_chart(map_chart(found.places))
        marks = event_wording.provenance(event.simulated, event.replayed)
        when = f"{shown(event.time, self._plant.board.zone)} {marks}".strip()
        about = f"{when} · {event_wording.size_in_words(event)} · {event_wording.verdict(event)}"
        lines = [
            sentence(f"{own.who}: {decision_words(own.kind, own.text)}")
            for own in found.decisions[::-1]
        ]
        if found.is_known_now and event.status != "known":
            lines.append(tr("The version now in use knows this as “{name}”.", name=found.nearest))
        if found.spectrum and found.nearest:
            against = tr("Against “{name}”, the nearest class:", name=found.nearest)
            lines.append(sentence(f"{against} {listed(differences(found.spectrum), 'clauses')}"))
        lines += (
            event_wording.explanation(event, None)[:1]
            if event.character in ("pickup", "one_sensor")
            else []
        )
        lines += [tr("Its waveform is no longer kept.")] * (not found.capture)
        self.words.setText(f"{about}\n{' '.join(lines)}")
        self.words.setToolTip(tip("\n".join(lines)))

    def _play(self) -> None:
        if self.found and self.found.capture:
            self._sounding.drop().start(
                play_event, (self.found.stored.event, self.found.capture), lambda _: None
            )
