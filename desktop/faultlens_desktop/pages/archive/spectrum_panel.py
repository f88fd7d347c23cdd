"""The spectrum of the selection, at a glance."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from faultlens.core.analysis import Selection, Spectrum
from faultlens.core.text import tr
from faultlens.jobs.analysis.spectrum import SpectrumSpec, spectrum
from faultlens.reports.analysis.spectrum import SpectrumLook, spectrum_analysis
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.plots.analysis import AnalysisPlot
from faultlens_desktop.widgets.parts import ElidedLabel, IconButton, Panel, row

_MOST_FRAMES = 64


class SpectrumPanel(Panel):
    """A span with no spectrum is no fault of the user's, so its messages stay in the panel."""

    def __init__(self, jobs: Jobs, on_more: Callable[[], None]) -> None:
        super().__init__()
        self._lane = Lane(jobs, self)
        self.found: Spectrum | None = None
        self._selection: Selection | None = None
        self._notice = ""
        self.plot = AnalysisPlot()
        self.title = ElidedLabel(tr("Spectrum"), "heading")
        self._detail = ElidedLabel(role="muted")
        self.logarithmic = QCheckBox(tr("Log scale"))
        self.logarithmic.setChecked(True)
        self.logarithmic.toggled.connect(self._draw)
        self.more = IconButton("open-in-new", tr("Analyse the selection"), on_more)
        below = row((self._detail, 1), self.logarithmic)
        self.fill(row((self.title, 1), self.more), (self.plot, 1), below)

    def show_error(self, message: str) -> None:
        self.found = None
        self.plot.show_chart(None)
        self._detail.setText(message)

    def show_notice(self, message: str) -> None:
        self._notice = message

    def show_nothing(self) -> None:
        self._selection = None
        self._lane.drop()
        self.title.setText(tr("Spectrum"))
        self.show_error("")

    def show_selection(self, selection: Selection, channel_name: str) -> None:
        def on_done(found: Spectrum) -> None:
            self.found = found
            self.title.setText(tr("Spectrum of {channel}", channel=channel_name))
            self._draw()

        if selection != self._selection:
            self._selection, self._notice = selection, ""
            spec = SpectrumSpec(selection, most_frames=_MOST_FRAMES)
            self._lane.drop().start(spectrum, spec, on_done)

    def _draw(self) -> None:
        if self.found:
            look = SpectrumLook(scale="log" if self.logarithmic.isChecked() else "linear")
            analysis = spectrum_analysis(self.found, look)
            self.plot.show_chart(analysis.chart)
            self._detail.setText(". ".join(filter(None, (analysis.findings[-1], self._notice))))
