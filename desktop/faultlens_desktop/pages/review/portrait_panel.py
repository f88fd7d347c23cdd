"""What the chosen events are like."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from faultlens.core.arrays import Integers
from faultlens.core.site_time import shown
from faultlens.core.text import sentence, tr
from faultlens.jobs.review.portrait import Portrait, PortraitSpec, play_event, portrait
from faultlens.jobs.review.queue import Queue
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


class PortraitPanel(Panel):
    def __init__(self, page: Page, *buttons: Button) -> None:
        super().__init__()
        self._page, self._plant, self._lane = page, page.shelf.plant, page.lane()
        self._sounding = page.lane()
        self.found: Portrait | None = None
        self.title, self.words = ElidedLabel(role="heading"), Label(wrap=True)
        self.words.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 4)
        self.waveform, self.timeline, self.spectrum, self.map = (
            AnalysisPlot(),
            AnalysisPlot(),
            LikenessPlot(),
            ChartPlot(),
        )
        self.play = Button(tr("Play"), self._play, "volume-high", hint="P")
        titles = (
            tr("Typical waveform"),
            tr("Spectrum, against the nearest class"),
            tr("When and where"),
            tr("Latent map"),
        )
        self._titles = [ElidedLabel(title, "muted") for title in titles]
        plots = self.waveform, self.spectrum, self.timeline, self.map
        boxes = [
            (column(title, (plot, 1)), 1) for title, plot in zip(self._titles, plots, strict=True)
        ]
        for plot in plots:
            plot.setMinimumWidth(200)
            plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.fill(
            row((self.title, 1), self.play, *buttons),
            self.words,
            (row(*boxes[:2]), 1),
            (row(*boxes[2:]), 1),
        )

    def show_events(self, queue: Queue, rows: Integers, needs_torch: bool) -> None:
        assert self._plant.board
        some = rows[:: 1 + len(rows) // _MOST_ON_THE_TIMELINE]
        self.timeline.show_chart(
            timeline_chart(
                queue.times[some], [queue.sensors[row] for row in some], self._plant.board.zone, ""
            )
        )
        self.found = None
        self.play.setEnabled(False)
        spec = PortraitSpec(self._plant.folder, np.asarray(queue.ids[rows[:_MOST_TRIED]]).tolist())
        self._lane.drop().start(
            portrait, spec, self._show, on_event=self._show, in_child=needs_torch
        )

    def _show(self, found: Portrait) -> None:
        assert self._plant.board
        is_new, self.found, event = self.found is None, found, found.stored.event
        when, marks = (
            shown(event.time, self._plant.board.zone),
            event_wording.provenance(event.simulated, event.replayed),
        )
        words = f"{marks} {when} · {event_wording.event_line(event)}".strip()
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
        lines = [
            f"{own.who}: {decision_words(own.kind, own.text)}" for own in found.decisions[::-1]
        ]
        if found.is_known_now and event.status != "known":
            lines.append(tr("The version now in use knows this as “{name}”.", name=found.nearest))
        if found.spectrum and found.nearest:
            against = tr("Against “{name}”, the nearest class:", name=found.nearest)
            lines.append(sentence(f"{against} {'; '.join(differences(found.spectrum))}"))
        lines += (
            event_wording.explanation(event, (), 0)[:1]
            if event.character in ("pickup", "one_sensor")
            else []
        )
        lines += [tr("Its waveform is no longer kept.")] * (not found.capture)
        self.words.setText(" ".join(lines))
        self.words.setToolTip(tip("\n".join(lines)))

    def _play(self) -> None:
        if self.found and self.found.capture:
            self._sounding.drop().start(
                play_event, (self.found.stored.event, self.found.capture), lambda _: None
            )
