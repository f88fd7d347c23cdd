"""One event's evidence: all its channels, the order of arrival, and the region on the map."""

from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from faultlens.core.analysis import Waveform
from faultlens.core.events import Capture, StoredEvent
from faultlens.core.site_time import shown
from faultlens.core.text import sentence, tr
from faultlens.jobs.workspace.exports import WaveformSpec, export_waveform
from faultlens.jobs.workspace.history import ItemSpec, evidence
from faultlens.reports import event_wording
from faultlens.reports.analysis.common import unit_words
from faultlens.reports.review_wording import finding
from faultlens.signal.extremes import Extremes
from faultlens_desktop.pages.evidence_actions import ask_for_evidence
from faultlens_desktop.pages.page import Page
from faultlens_desktop.plots.live import StackPlot
from faultlens_desktop.plots.sensor_map import SensorMap
from faultlens_desktop.widgets.file_dialogs import ask_to_save
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, Panel, column, row

_COLUMNS = 2500


class EventView(Panel):
    def __init__(self, page: Page, *buttons: Button) -> None:
        super().__init__()
        self._page, self._plant, self._lane = page, page.shelf.plant, page.lane()
        self.stored: StoredEvent | None = None
        self.title, self.words = ElidedLabel(role="heading"), Label(role="muted", wrap=True)
        self.plot, self.maps = StackPlot(tr("Time (ms)")), [SensorMap(1), SensorMap(2)]
        self.plot.view.setMouseEnabled(x=True, y=False)
        self.save = Button(tr("Waveform…"), self._save, "tray-arrow-down")
        self.report = Button(tr("Report…"), self._report, "file-pdf-box")
        self._map_box = QWidget()
        self._map_box.setLayout(column(*self.maps))
        self.fill(
            row((self.title, 1), self.report, self.save, *buttons),
            (row((self.plot, 5), (self._map_box, 2)), 1),
            self.words,
        )

    def show_event(self, event_id: int) -> None:
        self._lane.drop().start(evidence, ItemSpec(self._plant.folder, event_id), self._on_evidence)

    def _on_evidence(self, found: tuple[StoredEvent, Capture | None]) -> None:
        self.stored, capture = found
        event, board = self.stored.event, self._plant.board
        when = shown(event.time, board.zone) if board else ""
        marks = event_wording.provenance(event.simulated, event.replayed)
        words = f"{when} · {event_wording.verdict(event)} {marks}"
        self.title.setText(tr("Event {number}: {words}", number=self.stored.id, words=words))
        what = event_wording.nature(event), event.sensor, event_wording.size_in_words(event)
        lines = [sentence(" · ".join([*what, *[tr("during planned work")] * event.inhibited]))]
        lines += event_wording.explanation(event, capture)
        if self.stored.decision:
            lines.append(finding(self.stored))
        if self.stored.model_version:
            lines.append(
                tr("Judged by version {number} of the model.", number=self.stored.model_version)
            )
        lines += [tr("Its waveform is no longer kept.")] * (not capture)
        self.words.setText(" ".join(lines))
        self.save.setEnabled(capture is not None)
        has_map = bool(capture and event.arrivals and any(capture.positions_m))
        self._map_box.setVisible(has_map)
        self.plot.lanes.set(list(capture.names) if capture else [], unit_words(event.unit))
        if capture:
            self._draw(capture)
            for each in self.maps if has_map else ():
                each.show_event(event, capture)

    def _draw(self, capture: Capture) -> None:
        samples, per_ms = np.concatenate(list(capture.samples), 1), capture.sample_rate_hz / 1000
        found = Extremes(len(samples), samples.shape[1], _COLUMNS)
        found.add(samples, 0)
        start = -capture.lead / per_ms
        self.plot.look_at(start, start + samples.shape[1] / per_ms)
        self.plot.lanes.show(
            Waveform(start, found.per_column / per_ms, found.lows, found.highs, found.gaps)
        )

    def _report(self) -> None:
        if self.stored:
            ask_for_evidence(self._page, True, self.stored.asset_id, [self.stored.id])

    def _save(self) -> None:
        assert self.stored
        event_id = self.stored.id

        def save(path: Path) -> None:
            spec = WaveformSpec(self._plant.folder, event_id, path)
            self._page.errands.start(export_waveform, spec, self._page.report_saved)

        ask_to_save(self, tr("Archive"), f"event-{event_id}.h5", save)
