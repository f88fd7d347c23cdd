"""The spectrum of the selection."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from faultlens.core.recording import SignalInfo, Source
from faultlens.core.text import tr, tr_count
from faultlens.jobs.spectrum import Spectrum, SpectrumSpec, spectrum
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.plots.spectrum import SpectrumPlot
from faultlens_desktop.widgets.parts import ElidedLabel, Panel, row

_MOST_FRAMES = 256


class SpectrumPanel(Panel):
    """A span with no spectrum is no fault of the user's, so its messages stay in the panel."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._lane = Lane(jobs, self)
        self.plot = SpectrumPlot()
        self.title = ElidedLabel(tr("Spectrum"), "heading")
        self._detail = ElidedLabel(role="muted")
        self.logarithmic = QCheckBox(tr("Log scale"))
        self.logarithmic.toggled.connect(self.plot.set_logarithmic)
        self.logarithmic.setChecked(True)
        self.fill(row((self.title, 1), self.logarithmic), (self.plot, 1), self._detail)

    def show_error(self, message: str) -> None:
        self.plot.clear_spectrum()
        self._detail.setText(message)

    def show_notice(self, message: str) -> None:
        self._detail.setText(message)

    def show_nothing(self) -> None:
        self._lane.drop()
        self.title.setText(tr("Spectrum"))
        self.show_error("")

    def show_span(
        self, source: Source, info: SignalInfo, channel: int, span_s: tuple[float, float] | None
    ) -> None:
        def on_done(result: Spectrum) -> None:
            self.plot.show_spectrum(result.frequencies_hz, result.values, info.unit or tr("raw"))
            self.title.setText(tr("Spectrum of {channel}", channel=info.channel_name(channel)))
            detail = tr_count(
                "{count} frame, lines {hz:.4g} Hz apart",
                "Average of {count} frames, lines {hz:.4g} Hz apart",
                result.frames,
                hz=result.frequencies_hz[1],
            )
            self._detail.setText(f"{detail}. {self._detail.text()}".strip())

        self._detail.setText("")
        start, stop = span_s or (None, None)
        spec = SpectrumSpec(
            replace(source, channel=channel), start_s=start, stop_s=stop, most_frames=_MOST_FRAMES
        )
        self._lane.drop().start(spectrum, spec, on_done)
