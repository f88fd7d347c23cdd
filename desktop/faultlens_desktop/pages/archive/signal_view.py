"""The waveform of the chosen signal, with its marks, its verdicts and the selected span."""

import math
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollBar

from faultlens.core.examples import marks_on
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.text import tr
from faultlens.jobs.waveform import Waveform, WaveformSpec, waveform
from faultlens_desktop.pages.archive.verdict_look import VisibleVerdicts
from faultlens_desktop.pages.page import Page
from faultlens_desktop.plots.bands import Band
from faultlens_desktop.plots.waveform import MOST_LANES, TimeStrip, WaveformPlot
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import ElidedLabel, IconButton, Label, Panel, column, row

Span = tuple[float, float]

_FIRST_VIEW_SAMPLES = 2**25  # more than this, and the first view shows the beginning
_SHORTEST_VIEW_SAMPLES = 16
_SCROLL_STEPS = 10**8
_SETTLE_MS = 25


class SignalView(Panel):
    selection_changed = Signal()
    moment_clicked = Signal(float, object)  # time, and the channel if one was hit

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._shelf, self._reading = page.shelf, page.lane()
        self._source: Source | None = None
        self._channels = range(0)
        self._rate, self._length_s = 1.0, 1.0
        self._record_s: float | None = None
        self.selection: Span | None = None
        self.plot = WaveformPlot()
        self._caption = ElidedLabel(role="muted")
        self._span_name = Label()
        self.first = NumberBox(tr("Start of the selection"), 1)
        self.last = NumberBox(tr("End of the selection"), 1)
        self._scroll = QScrollBar(Qt.Orientation.Horizontal)
        self._settled = QTimer(self, singleShot=True, interval=_SETTLE_MS)

        for box in (self.first, self.last):
            box.setFixedWidth(88)
            box.valueChanged.connect(self._on_typed)
        self._settled.timeout.connect(self._read)
        self._scroll.valueChanged.connect(self._on_scrolled)
        self.plot.view_changed.connect(self._on_view_changed)
        self.plot.span_dragged.connect(self._on_dragged)
        self.plot.moment_clicked.connect(self._on_clicked)
        for changed in (self._shelf.marks_changed, self._shelf.scan_changed):
            changed.connect(self._draw_bands)
        self._shelf.threshold_changed.connect(self._draw_bands)

        tools = row(
            (self._caption, 1),
            self._span_name,
            self.first,
            Label(tr("to")),
            self.last,
            IconButton("selection-off", tr("Select the whole signal"), self.select_all, "Esc"),
            IconButton(
                "magnify-scan", tr("Zoom to the selection"), self.zoom_to_selection, "Ctrl+="
            ),
            IconButton("arrow-expand-horizontal", tr("Show all"), self.show_all, "Ctrl+0"),
        )
        plots = column((self.plot, 1), self.plot.strip, self._scroll)
        plots.setSpacing(0)
        self.fill(tools, (plots, 1))

    def show_nothing(self) -> None:
        self._source = None
        self._reading.drop()
        self.plot.set_lanes([], "")
        self._caption.setText("")
        self.select(None, finished=False)
        self._draw_bands()

    def show_signal(self, source: Source, info: SignalInfo) -> None:
        """The view and the selection stay, unless nothing was being shown."""
        assert info.sample_rate_hz
        is_new = self._source is None
        self._source, self._rate = source, info.sample_rate_hz
        self._reading.drop()
        first = source.channel or 0
        count = min(info.channels, MOST_LANES) if source.channel is None else 1
        self._channels = range(first, first + count)
        self.plot.set_lanes(
            list(map(info.channel_name, self._channels)), info.unit or tr("file units")
        )
        if source.channel is None and count < info.channels:
            caption = tr("The first {count} channels. Choose others in the tree.", count=count)
        else:
            caption = tr("Drag to select. Scroll to zoom.")
        self._caption.setText(caption)
        if is_new:
            self._length_s = length_s = info.total_samples / self._rate
            self._record_s = info.record_samples / self._rate if info.is_stack else None
            self._span_name.setText(tr("Records") if info.is_stack else tr("Seconds"))
            self.plot.strip.count_in(self._record_s)
            self.plot.set_extent(length_s, _SHORTEST_VIEW_SAMPLES / self._rate)
            self.plot.look_at(0, min(length_s, _FIRST_VIEW_SAMPLES / count / self._rate))
            self.select(None, finished=False)
        self._on_view_changed()

    def select_all(self) -> None:
        self.select(None)

    def select(self, span_s: Span | None, finished: bool = True) -> None:
        """Spans snap to samples, and in a stack to whole records."""
        if span_s:
            step = self._record_s or 1 / self._rate
            steps = round(self._length_s / step)
            first = min(max(0, math.floor(span_s[0] / step + 1e-6)), steps - 1)
            last = min(max(first + 1, math.ceil(span_s[1] / step - 1e-6)), steps)
            span_s = round(first * step, 12), round(last * step, 12)
        self.selection = span_s
        self.plot.show_selection(span_s)
        start, stop = span_s or (0, self._length_s)
        shown = start, stop, self._length_s
        if record := self._record_s:
            shown = (
                round(start / record),
                round(stop / record) - 1,
                round(self._length_s / record) - 1,
            )
        for box, value in zip((self.first, self.last), shown, strict=False):
            with QSignalBlocker(box):
                box.setMaximum(shown[2])
                box.setValue(value)
        if finished:
            self.selection_changed.emit()

    def show_span(self, span_s: Span | None) -> None:
        """Select a span, and show it with as much again on either side."""
        self.select(span_s)
        start, stop = span_s or (0, self._length_s)
        self.plot.look_at(2 * start - stop, 2 * stop - start)

    def zoom_to_selection(self) -> None:
        self.plot.look_at(*(self.selection or (0, self._length_s)))

    def show_all(self) -> None:
        self.plot.look_at(0, self._length_s)

    def _on_typed(self) -> None:
        first, last = self.first.value(), self.last.value()
        if last < first or (last == first and not self._record_s):
            last = self.last.maximum()
        record = self._record_s
        self.select((first * record, (last + 1) * record) if record else (first, last))

    def _on_dragged(self, start_s: float, stop_s: float, finished: bool) -> None:
        self.select((start_s, stop_s), finished)

    def _on_clicked(self, time_s: float, lane: int | None) -> None:
        if self._source:
            self.moment_clicked.emit(time_s, None if lane is None else self._channels[lane])

    def _on_scrolled(self, position: int) -> None:
        start, stop = self.plot.visible_s
        moved = position / _SCROLL_STEPS * self._length_s
        self.plot.look_at(moved, moved + stop - start)

    def _on_view_changed(self) -> None:
        start, stop = (round(s / self._length_s * _SCROLL_STEPS) for s in self.plot.visible_s)
        page = min(max(1, stop - start), _SCROLL_STEPS)
        self._scroll.blockSignals(True)
        self._scroll.setRange(0, _SCROLL_STEPS - page)
        self._scroll.setPageStep(page)
        self._scroll.setSingleStep(max(1, page // 10))
        self._scroll.setValue(min(start, _SCROLL_STEPS))
        self._scroll.blockSignals(False)
        if not self._settled.isActive():
            self._settled.start()

    def _read(self) -> None:
        if self._source:
            start, stop = self.plot.visible_s
            columns = max(600, self.plot.width())
            spec = WaveformSpec(self._source, self._channels, max(0, start), stop, columns)
            self._reading.drop().start(waveform, spec, self._draw, on_event=self._draw)
            self._draw_bands()

    def _draw(self, traces: Waveform) -> None:
        self.plot.show_traces(traces.times_s, traces.values)

    def _draw_bands(self) -> None:
        strip, lanes, shelf, source = [], [], self._shelf, self._source
        for mark in marks_on(source, shelf.marks) if source else ():
            span = mark.start_s or 0, mark.stop_s or self._length_s
            strip.append(Band(*span, "muted", (mark.label or "",), TimeStrip.MARKS))
        strip.sort(key=lambda band: band.start_s - band.stop_s)  # short marks lie on long ones
        if source and shelf.scanned and shelf.scanned_with:
            threshold = shelf.threshold_of(shelf.scanned_with)
            visible = VisibleVerdicts(shelf.scanned, threshold, self.plot.visible_s)
            strip += visible.bands(source.channel, TimeStrip.VERDICTS, with_normal=True)
            if len(self._channels) > 1 and shelf.scanned.per_channel:
                for lane, channel in enumerate(self._channels):
                    lanes += visible.bands(channel, lane, with_normal=False)
        self.plot.strip.bands.show_bands(strip)
        self.plot.bands.show_bands([replace(band, words=band.words[:1]) for band in lanes])
