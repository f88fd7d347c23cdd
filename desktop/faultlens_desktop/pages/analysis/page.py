"""The Analysis page: joins the waveform and the tools that work on its selection."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from faultlens.core.analysis import Band, Selection
from faultlens.core.limits import MAX_RPM
from faultlens.core.text import tr
from faultlens.jobs.analysis.export import ConvertSpec, convert
from faultlens.jobs.analysis.listen import listen
from faultlens_desktop.pages.analysis import tools
from faultlens_desktop.pages.analysis.band_boxes import BandBoxes
from faultlens_desktop.pages.analysis.level_tools import LevelsTool, TrendTool
from faultlens_desktop.pages.analysis.spectrum_tool import SpectrumTool
from faultlens_desktop.pages.analysis.tool import Tool
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.pages.signal_view import SignalView
from faultlens_desktop.widgets.file_dialogs import ask_to_export
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import (
    Button,
    ElidedLabel,
    Label,
    SimulatedBadge,
    choice,
    column,
    row,
    splitter,
    tabs,
)
from faultlens_desktop.widgets.prompt import Prompt


class AnalysisPage(Page):
    """It follows the signal only while it is in view."""

    file_wanted = Signal()

    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf, tr("Analysis"))
        self._shown: object = None
        self._playing = self.lane(self.update_actions)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_signal()

    def build(self) -> Iterator[None]:
        self.view = yield from SignalView.assembled(self)
        self.view.plot.setMinimumHeight(50)
        yield from self._make_tools()
        self._make_actions()
        self._lay_out()
        self.shelf.signal_changed.connect(self._show_signal)
        self.shelf.selection_changed.connect(self._show_signal)

    def _make_tools(self) -> Iterator[None]:
        self.bearing = tools.BearingTool(self, lambda: self.spectrum.redraw())
        yield
        self.spectrum = SpectrumTool(self, self.bearing.bearing)
        yield
        self.spectrogram = tools.SpectrogramTool(self)
        self.kurtogram = tools.KurtogramTool(self, self._filter_to)
        yield
        self.cepstrum, self.filtered = tools.CepstrumTool(self), tools.FilterTool(self)
        yield
        self.levels = LevelsTool(self, lambda: self.trend.redraw())
        self.trend = TrendTool(self, self.levels.zones, self.view.show_span)
        yield
        self.tools: list[Tool] = [self.spectrum, self.spectrogram, self.kurtogram, self.cepstrum]
        self.tools += [self.filtered, self.bearing, self.levels, self.trend]
        self.tabs = tabs({tool.name: tool for tool in self.tools})
        yield

    def _make_actions(self) -> None:
        self.summary, self.simulated = ElidedLabel(role="muted"), SimulatedBadge()
        self.channel = choice(tr("Channel"), 12)
        self.band = BandBoxes(tr("Filter"), self._show_signal)
        self.speed = NumberBox(tr("Speed"), MAX_RPM, " rpm", tr("not stated"))
        self.speed.setFixedWidth(100)
        self.listen = Button(tr("Listen"), self._listen, "volume-high", key="Ctrl+P")
        self.save = Button(tr("Save selection…"), self._save, "content-save-outline", key="Ctrl+S")
        self.channel.activated.connect(self.shelf.channel_wanted)
        self.speed.valueChanged.connect(self.shelf.speed_wanted)
        self.view.selection_changed.connect(lambda: self.shelf.select(self.view.selection))

    def _lay_out(self) -> None:
        named = Label(tr("Speed")), self.speed, Label(tr("Filter")), self.band
        self._actions = QWidget()
        self._actions.setLayout(row(self.channel, *named, self.listen, self.save))
        header = row(Label(self.title, "title"), self.simulated, (self.summary, 1), self._actions)
        header.setSpacing(10)
        button = Button(
            tr("Open a recording…"), self.file_wanted.emit, "folder-open-outline", primary=True
        )
        self._body = QStackedWidget()
        detail = tr("The tools work on the signal that is open on the Archive page.")
        self._body.addWidget(Prompt(tr("Nothing to analyse yet"), detail, button))
        self._body.addWidget(splitter("analysis", {self.view: 255, self.tabs: 425}, vertical=True))
        self.setLayout(column(header, self.banner, (self._body, 1)))

    @property
    def selection(self) -> Selection | None:
        chosen = self.shelf.selection
        return chosen and replace(chosen, passband_hz=self.band.band_hz(self.shelf.sample_rate_hz))

    def _show_signal(self) -> None:
        if not self.isVisible():
            return
        selection, info = self.selection, self.shelf.info
        self._body.setCurrentIndex(1 if selection else 0)
        self._actions.setVisible(selection is not None)
        self.summary.setText(selection.source.file.name if selection else "")
        self.simulated.setVisible(bool(info and info.simulated))
        whole = (
            selection
            and info
            and (selection.source.address, info.sample_rate_hz, info.shape, info.layout)
        )
        if whole != self._shown:
            self._shown = whole
            self.view.show_nothing()
            for box in (self.band.low, self.band.high):  # the band was for another signal
                box.show_value(0)
            selection = self.selection
            self.channel.clear()
            self.channel.addItems(
                list(map(info.channel_name, range(info.channels))) if info else []
            )
            self.channel.setVisible(self.channel.count() > 1)
        if selection and info:
            self.channel.setCurrentIndex(selection.source.channel or 0)
            self.speed.show_value(abs(info.rpm or 0))
            self.view.show_signal(selection.source, info)
            self.view.follow(self.shelf.span_s)
        for tool in self.tools:
            tool.show_selection(selection)

    def show_the_trend(self) -> None:
        self.tabs.setCurrentWidget(self.trend)

    def _filter_to(self, band_hz: Band) -> None:
        self.band.low.show_value(float(f"{band_hz[0]:.4g}"))
        self.band.high.show_value(min(float(f"{band_hz[1]:.4g}"), self.shelf.sample_rate_hz / 2))
        self._show_signal()
        self.tabs.setCurrentWidget(self.filtered)

    def update_actions(self) -> None:
        self.listen.setEnabled(not self._playing.busy)

    def _listen(self) -> None:
        assert self.selection
        self.banner.clear()
        self._playing.start(listen, self.selection, lambda _: None, title=tr("Listening"))

    def _save(self) -> None:
        def save(path: Path) -> None:
            self.errands.start(
                convert, ConvertSpec(selection, path), self.report_saved, title=tr("Exporting")
            )

        assert self.selection
        selection = self.selection
        self.banner.clear()
        name = tr("{file} selection", file=selection.source.file.stem)
        ask_to_export(self, name, (".wav", ".csv", ".h5", ".png", ".svg"), save)
