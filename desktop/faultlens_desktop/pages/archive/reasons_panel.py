"""Why the chosen verdict is what it is."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from faultlens.core.reasons import Reasons
from faultlens.core.text import tr
from faultlens.jobs.explain import ExplainSpec, explain
from faultlens.reports.reasons_wording import evidence, verdict_meaning
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.plots.likeness import LikenessPlot
from faultlens_desktop.widgets.parts import IconButton, Label, Panel, choice, row


class ReasonsPanel(Panel):
    """It opens when a verdict is chosen, and its messages stay inside it."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._lane = Lane(jobs, self)
        self._reasons: Reasons | None = None
        self._threshold = 0.0
        self.plot = LikenessPlot()
        self.channel = choice(tr("Channel"), 14)
        self.channel.activated.connect(lambda index: self.plot.show_reasons(self._reasons, index))
        self.words = QPlainTextEdit(readOnly=True)
        self.words.setAccessibleName(tr("Reasons"))
        self.words.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.close_button = IconButton("close", tr("Hide the reasons"), self.show_nothing)
        heading = row(Label(tr("Why"), "heading"), None, self.channel, self.close_button)
        self.fill(heading, (self.plot, 3), (self.words, 2))
        self.hide()

    def show_error(self, message: str) -> None:
        self._show(None)
        self.words.setPlainText(message)

    def show_notice(self, message: str) -> None:
        """The scan has said the same."""

    def show_nothing(self) -> None:
        self._lane.drop()
        self._show(None)
        self.hide()

    def explain(self, spec: ExplainSpec | None, in_child: bool) -> None:
        self.show()
        self._lane.drop()
        if in_child:  # it takes seconds, in which the last verdict's reasons must not stand
            self.show_error(tr("Asking the networks…"))
        if spec:
            self._lane.start(explain, spec, self._show, in_child=in_child)
        else:
            self.show_error(tr("The model that gave this verdict has been removed. Scan again."))

    def show_threshold(self, threshold: float) -> None:
        self._threshold = threshold
        if reasons := self._reasons:
            meaning = " ".join(verdict_meaning(reasons.scanned, threshold))
            self.words.setPlainText("\n".join([meaning, *evidence(reasons)]))

    def _show(self, reasons: Reasons | None) -> None:
        self._reasons, channel = reasons, reasons.telling_channel if reasons else 0
        self.channel.clear()
        self.channel.addItems(reasons.channel_names if reasons else ())
        self.channel.setCurrentIndex(channel)
        self.channel.setVisible(self.channel.count() > 1)
        self.plot.show_reasons(reasons, channel)
        self.words.clear()
        self.show_threshold(self._threshold)
