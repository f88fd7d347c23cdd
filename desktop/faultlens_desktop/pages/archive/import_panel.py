"""Choosing a file's signal, rate, unit and sensitivity, with a preview of what they give."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from faultlens.core.analysis import Selection
from faultlens.core.errors import InputError
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.text import tr
from faultlens.jobs.analysis.export import trace
from faultlens.jobs.imports import Opened
from faultlens.reports.figures import Analysis
from faultlens.reports.wording import rate_origin, signal_summary
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.pages.archive.signal_form import SignalForm
from faultlens_desktop.plots.analysis import AnalysisPlot
from faultlens_desktop.widgets.banner import Banner
from faultlens_desktop.widgets.parts import Button, Label, Panel, choice, column, row

_PREVIEW_SAMPLES = 20_000
_MOST_LISTED = 500


class ImportPanel(Panel):
    """What was chosen for like files is filled in, but never taken without a word."""

    def __init__(
        self, jobs: Jobs, on_open: Callable[[Source, bool], None], on_cancel: Callable[[], None]
    ) -> None:
        super().__init__()
        self._lane, self._on_open = Lane(jobs, self), on_open
        self._signals: tuple[SignalInfo, ...] = ()
        self.source: Source | None = None
        self.title, self.why = Label(role="title", wrap=True), Label(role="muted", wrap=True)
        self.detail, self.preview = Label(wrap=True), AnalysisPlot()
        self.banner = Banner()
        self.signal, self.form = choice(tr("Signal"), 12), SignalForm()
        self.form.rows.insertRow(0, tr("Signal"), self.signal)
        self.remember = QCheckBox(tr("Remember for files of this kind"))
        self.remember.setChecked(True)
        self.open = Button(tr("Open"), self._open, "check", primary=True)
        self.as_it_is = Button(tr("Leave it as it is"), on_cancel)
        choices = QWidget()
        choices.setFixedWidth(330)
        choices.setLayout(
            column(self.form, self.remember, row(self.as_it_is, (self.open, 1)), None)
        )
        body = row(choices, (column(self.detail, (self.preview, 1)), 1))
        body.setSpacing(16)
        self.fill(self.title, self.why, self.banner, (body, 1))
        self.signal.activated.connect(self._on_signal)
        self.form.edited.connect(self._try)
        self.form.refused.connect(self.show_error)

    def show_error(self, message: str) -> None:
        self.banner.show_error(message)

    def show_notice(self, message: str) -> None:
        """Opening the file says the same."""

    def ask(self, opened: Opened, source: Source, is_remembered: bool, can_be_left: bool) -> None:
        own = [info for info in opened.signals[_MOST_LISTED:] if info.path == source.signal]
        self._signals, self.source = (*opened.signals[:_MOST_LISTED], *own), None
        self.title.setText(tr("Import {file}", file=opened.file.name))
        self.why.setText(
            tr("These are your choices for the last file of this kind. Check that they still hold.")
            if is_remembered
            else tr("Say what the file does not. The file itself is never changed.")
        )
        self.signal.clear()
        self.signal.addItems([info.path for info in self._signals])
        self.as_it_is.setVisible(can_be_left)
        self._try(replace(source, channel=None))
        (self.open if self.open.isEnabled() else self.form.rate).setFocus()

    def _on_signal(self, index: int) -> None:
        assert self.source
        self._try(replace(self.source, signal=self._signals[index].path, layout=None))

    def _try(self, source: Source) -> None:
        index = [info.path for info in self._signals].index(source.signal or "")
        try:
            info = self._signals[index].overruled_by(source)
        except InputError as error:
            self._try(self.source or source.address)
            self.show_error(f"{source.file.name}: {error}")
            return
        self.source, rate = source, info.sample_rate_hz
        self.banner.clear()
        self.signal.setCurrentIndex(index)
        self.form.show_signal(source, info)
        self.open.setEnabled(bool(rate))
        mend = tr("{origin}. Give the rate in the Rate box.", origin=rate_origin(info))
        self.detail.setText(signal_summary(info) if rate else f"{signal_summary(info)}\n{mend}")

        def on_done(found: Analysis) -> None:
            across = found.chart.x if rate else replace(found.chart.x, name=tr("Sample number"))
            self.preview.show_chart(replace(found.chart, x=across))

        start = Selection(
            replace(source, sample_rate_hz=rate or 1), None, _PREVIEW_SAMPLES / (rate or 1)
        )
        self.preview.show_chart(None)
        self._lane.drop().start(trace, start, on_done)

    def _open(self) -> None:
        assert self.source
        self._on_open(self.source, self.remember.isChecked())
