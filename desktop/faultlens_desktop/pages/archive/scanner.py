"""Runs a scan, and puts its verdicts on the shelf as they arrive."""

import time
from collections.abc import Callable
from dataclasses import replace

from faultlens.core.events import Event
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.text import tr
from faultlens.core.verdicts import ALL_CHANNELS, Scanned, Verdicts
from faultlens.jobs.explain import ExplainSpec
from faultlens.jobs.models import ModelEntry
from faultlens.jobs.scan import ScanSpec, ScanSummary, scan
from faultlens_desktop.pages.page import Page

_SHORTEST_PAUSE_S = 0.2
_PAUSE_PER_REDRAW = 20  # as verdicts pile up, redraws slow down and so must come less often


def warn_of_a_simulated_model(page: Page, model: ModelEntry, is_data_simulated: bool) -> None:
    if model.manifest.simulated and not is_data_simulated:
        page.banner.show_notice(
            tr("This model learnt from simulated data, and knows nothing of a real machine.")
        )


class Scanner:
    def __init__(self, page: Page, on_events: Callable[[list[Event]], None]) -> None:
        self._on_events = on_events
        self._page, self._shelf = page, page.shelf
        self._lane = page.lane(self._on_lane)
        self._model: ModelEntry | None = None
        self._waiting: list[Scanned] = []
        self._publish_at = 0.0
        self.stopped_early = False
        self.events: list[Event] = []
        self.source: Source | None = None  # as it was scanned

    @property
    def busy(self) -> bool:
        return self._lane.busy

    def clear(self) -> None:
        self._waiting, self.events, self.stopped_early = [], [], False
        self._lane.drop()
        self._shelf.show_scan(None, None)
        self._on_events([])

    def clear_if_outdated(self, source: Source) -> None:
        """Verdicts depend on the unit and sensitivity, and on the speed if the model knows any."""
        if self.source and self._model:
            same = replace(source, channel=self.source.channel, layout=self.source.layout)
            same = replace(same, sample_rate_hz=self.source.sample_rate_hz)
            if not self._model.manifest.speeds_rpm:
                same = replace(same, rpm=self.source.rpm)
            if same != self.source:
                self.source = None
                self.clear()

    def start(self, source: Source, info: SignalInfo, model: ModelEntry) -> None:
        """The channel in view limits the scan only if the model is for a single channel."""
        expects = model.manifest.expects
        if expects.per_channel or expects.channels == info.channels:
            source = replace(source, channel=None)
        self.clear()
        self.source, self._model, self._publish_at = source, model, 0.0
        warn_of_a_simulated_model(self._page, model, info.simulated)
        spec = ScanSpec(
            (source,),
            model.path,
            threshold=self._shelf.threshold_of(model),
            workspace=self._shelf.plant.folder,
            as_timeline=True,
        )
        self._lane.start(
            scan,
            spec,
            self._on_done,
            on_event=self._on_part,
            on_abort=self._on_abort,
            title=tr("Scanning"),
            in_child=model.needs_torch,
        )

    def _on_part(self, part: Scanned | Event) -> None:
        if isinstance(part, Event):
            self.events.append(part)
        else:
            self._waiting.append(part)
        if (began := time.monotonic()) > self._publish_at:
            self._publish()
            now = time.monotonic()
            self._publish_at = now + max(_SHORTEST_PAUSE_S, _PAUSE_PER_REDRAW * (now - began))

    def _publish(self) -> None:
        parts, self._waiting = self._waiting, []
        if parts:
            earlier = [self._shelf.scanned] if self._shelf.scanned else []
            verdicts = Verdicts.joined([part.verdicts for part in earlier + parts])
            model = self._shelf.scanned_with or self._model
            self._shelf.show_scan(replace(parts[0], verdicts=verdicts), model)
        self._on_events(self.events)

    def _on_done(self, summary: ScanSummary) -> None:
        for failure in summary.failures:
            self._page.banner.show_error(failure)

    def to_explain(self, verdict: int) -> ExplainSpec | None:
        """None if the model that gave the verdict is no longer in the library."""
        scanned, model, source = self._shelf.scanned, self._shelf.scanned_with, self.source
        assert scanned
        assert source
        one = scanned.only(slice(verdict, verdict + 1))
        if (channel := int(one.verdicts.channels[0])) != ALL_CHANNELS:
            source = replace(source, channel=channel)
        at_s = int(one.verdicts.starts[0]) / one.sample_rate_hz
        alike = (entry for entry in self._shelf.models if entry.scores_like(model))
        return next((ExplainSpec(source, entry.path, at_s, verdict=one) for entry in alike), None)

    def _on_abort(self) -> None:
        self.stopped_early = True
        self._shelf.scan_changed.emit()

    def _on_lane(self) -> None:
        self._publish()
        self._page.update_actions()
