"""The waveform of the chosen signal, with its marks, its verdicts and the selected span."""

import math
from collections.abc import Generator
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QScrollBar

from faultlens.core.labels import marks_on
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.text import tr
from faultlens.reports.analysis.common import unit_words
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.signal_feed import LONG_VALUES, SignalFeed
from faultlens_desktop.pages.verdict_look import VisibleVerdicts
from faultlens_desktop.plots.bands import Band
from faultlens_desktop.plots.lanes import MOST_LANES
from faultlens_desktop.plots.overview import OverviewStrip
from faultlens_desktop.plots.waveform import TimeStrip, WaveformPlot
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import ElidedLabel, IconButton, Label, Panel, column, row

Span = tuple[float, float]

# A signal that is slow to read first shows its beginning, while its overview is built.
_FIRST_VIEW_VALUES = 2**23
_SHORTEST_VIEW_SAMPLES = 16


class SignalView(Panel):
    selection_changed = Signal()
    moment_clicked = Signal(float, object)  # time, and the channel if one was hit

    @classmethod
    def assembled(cls, page: Page) -> Generator[None, None, "SignalView"]:
        """In steps, since each plot takes a while to make."""
        plot = WaveformPlot()
        yield
        view = cls(page, plot)
        yield
        return view

    def __init__(self, page: Page, plot: WaveformPlot) -> None:
        super().__init__()
        self._shelf = page.shelf
        self._info: SignalInfo | None = None
        self._source: Source | None = None
        self._channels = range(0)
        self._rate, self._length_s = 1.0, 1.0
        self._record_s: float | None = None
        self.selection: Span | None = None
        self.plot, self.overview = plot, OverviewStrip()
        self.feed = SignalFeed(page, self.plot, self.overview)
        self._caption = ElidedLabel(role="muted")
        self._span_name = Label()
        self.first = NumberBox(tr("Start of the selection"), 1)
        self.last = NumberBox(tr("End of the selection"), 1)
        self.pages = QScrollBar(Qt.Orientation.Vertical)
        self.pages.setPageStep(1)
        self.pages.setAccessibleName(tr("Channels"))
        self.pages.hide()

        for box in (self.first, self.last):
            box.setFixedWidth(100)
            box.valueChanged.connect(self._on_typed)
        self.pages.valueChanged.connect(self._show_lanes)
        self.overview.moment_wanted.connect(self._centre_on)
        for key, share in ((Qt.Key.Key_PageUp, -0.9), (Qt.Key.Key_PageDown, 0.9)):
            QShortcut(key, self, partial(self._pan, share))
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
        plots = column((self.plot, 1), self.plot.strip, self.overview)
        plots.setSpacing(0)
        self.fill(tools, (row((plots, 1), self.pages), 1))

    def show_nothing(self) -> None:
        self._source = self._info = None
        self.feed.stop()
        self.pages.setValue(0)
        self.plot.lanes.set([], "")
        self.select(None, finished=False)
        self._draw_bands()

    def show_signal(self, source: Source, info: SignalInfo) -> None:
        """The view and the selection stay, unless nothing was being shown."""
        assert info.sample_rate_hz
        if (source, info) == (self._source, self._info):
            return
        is_new = self._source is None
        self._source, self._info, self._rate = source, info, info.sample_rate_hz
        pages = -(-info.channels // MOST_LANES) if source.channel is None else 1
        with QSignalBlocker(self.pages):
            self.pages.setMaximum(pages - 1)
        self.pages.setVisible(pages > 1)
        count = min(info.channels, MOST_LANES) if source.channel is None else 1
        if is_new:
            self._length_s = length_s = info.total_samples / self._rate
            self._record_s = info.record_samples / self._rate if info.is_stack else None
            self._span_name.setText(tr("Records") if info.is_stack else tr("Seconds"))
            self.plot.strip.count_in(self._record_s)
            self.plot.set_extent(length_s, _SHORTEST_VIEW_SAMPLES / self._rate)
            self.overview.set_extent(length_s)
            is_long = info.total_samples * count > LONG_VALUES
            self.plot.look_at(0, _FIRST_VIEW_VALUES / count / self._rate if is_long else length_s)
            self.select(None, finished=False)
        self._show_lanes()

    def _show_lanes(self) -> None:
        source, info = self._source, self._info
        if not (source and info):
            return
        first = self.pages.value() * MOST_LANES
        lanes = range(info.channels)[first : first + MOST_LANES]
        self._channels = (
            lanes if source.channel is None else range(source.channel, source.channel + 1)
        )
        units = {info.unit_of(channel) for channel in self._channels}
        is_alike = len(units) == 1
        unit = unit_words(units.pop()) if is_alike else tr("Each at its own scale")
        self.plot.lanes.set(list(map(info.channel_name, self._channels)), unit, is_alike)
        self.feed.show(source, info, self._channels)
        self._on_view_changed()

    def follow(self, span_s: Span | None) -> None:
        """Take a selection that was made elsewhere."""
        if span_s != self.selection:
            self.select(span_s, finished=False)
            start, stop = self.plot.visible_s
            if span_s and (
                span_s[0] < start or span_s[1] > stop or 50 * (span_s[1] - span_s[0]) < stop - start
            ):
                self._look_around(span_s)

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
        self._caption.setText("" if span_s else tr("Drag to select. Scroll to zoom."))
        start, stop = span_s or (0, self._length_s)
        decimals = max(0, math.ceil(math.log10(self._rate))) + 1  # enough to tell samples apart
        shown = [round(seconds, decimals) for seconds in (start, stop, self._length_s)]
        if record := self._record_s:
            shown = [
                round(start / record),
                *(round(s / record) - 1 for s in (stop, self._length_s)),
            ]
        for box, value in zip((self.first, self.last), shown, strict=False):
            with QSignalBlocker(box):
                box.setMaximum(shown[2])
                box.setValue(value)
        if finished:
            self.selection_changed.emit()

    def show_span(self, span_s: Span | None) -> None:
        """Select a span, and show it with as much again on either side."""
        self.select(span_s)
        self._look_around(span_s or (0, self._length_s))

    def _look_around(self, span_s: Span) -> None:
        start, stop = span_s
        self.plot.look_at(2 * start - stop, 2 * stop - start)

    def zoom_to_selection(self) -> None:
        self.plot.look_at(*(self.selection or (0, self._length_s)))

    def show_all(self) -> None:
        self.plot.look_at(0, self._length_s)

    def _on_typed(self) -> None:
        first, last = self.first.value(), self.last.value()
        if last < first or (last == first and not self._record_s):
            last = self.last.maximum()
        step = self._record_s or 1 / self._rate
        if self._record_s:
            self.select((first * step, (last + 1) * step))
        else:  # the boxes are rounded, so each end goes to its nearest sample
            self.select((round(first / step) * step, round(last / step) * step))

    def _on_dragged(self, start_s: float, stop_s: float, finished: bool) -> None:
        self.select((start_s, stop_s), finished)

    def _on_clicked(self, time_s: float, lane: int | None) -> None:
        if self._source:
            self.moment_clicked.emit(time_s, None if lane is None else self._channels[lane])

    def _centre_on(self, time_s: float) -> None:
        start, stop = self.plot.visible_s
        self.plot.look_at(time_s - (stop - start) / 2, time_s + (stop - start) / 2)

    def _pan(self, share: float) -> None:
        start, stop = self.plot.visible_s
        self._centre_on((start + stop) / 2 + share * (stop - start))

    def _on_view_changed(self) -> None:
        self.overview.show_view(self.plot.visible_s)
        self.feed.read()
        self._draw_bands()

    def _draw_bands(self) -> None:
        strip, lanes, shelf, source = [], [], self._shelf, self._source
        for mark in marks_on(source, shelf.marks) if source else ():
            span = mark.start_s or 0, mark.stop_s or self._length_s
            strip.append(Band(*span, "muted", (mark.label or "",), TimeStrip.MARKS))
        strip.sort(key=lambda band: band.start_s - band.stop_s)  # short marks lie on long ones
        if source and shelf.scanned and shelf.scanned_with:
            threshold = shelf.threshold_of(shelf.scanned_with)
            visible = VisibleVerdicts(shelf.scanned, threshold, self.plot.visible_s)
            strip += visible.bands(source.channel, TimeStrip.VERDICTS, in_full=True)
            if len(self._channels) > 1 and shelf.scanned.per_channel:
                for lane, channel in enumerate(self._channels):
                    lanes += visible.bands(channel, lane, in_full=False)
        self.plot.strip.bands.show_bands(strip)
        self.plot.bands.show_bands(lanes)
