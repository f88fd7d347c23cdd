"""Why the chosen verdict is what it is, or how the chosen event arrived."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QPlainTextEdit

from faultlens.core.reasons import Reasons
from faultlens.core.text import tr
from faultlens.jobs.explain import ExplainSpec, explain
from faultlens.reports.reasons_wording import evidence, verdict_meaning
from faultlens_desktop.bridge.jobs import Jobs
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.plots.likeness import LikenessPlot
from faultlens_desktop.widgets.parts import ElidedLabel, IconButton, Label, Panel, choice, row

_PAUSE_MS = 400  # votes cost a process each, and an arrow key passes many verdicts in that time


class ReasonsPanel(Panel):
    """It opens when a verdict is chosen, and its messages stay inside it."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._lane = Lane(jobs, self)
        self._reasons: Reasons | None = None
        self._threshold = 0.0
        self._votes_due: ExplainSpec | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._ask_for_votes)
        self.plot, self.subject = LikenessPlot(), ElidedLabel(role="muted")
        self.channel = choice(tr("Channel"), 14)
        self.channel.activated.connect(lambda index: self.plot.show_reasons(self._reasons, index))
        self.words = QPlainTextEdit(readOnly=True)
        self.words.setAccessibleName(tr("Reasons"))
        self.words.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.close_button = IconButton("close", tr("Hide the reasons"), self.show_nothing)
        title = Label(tr("Why"), "heading")
        heading = row(title, (self.subject, 1), self.channel, self.close_button)
        self.fill(heading, (self.plot, 3), (self.words, 2))
        self.hide()

    def show_error(self, message: str) -> None:
        self._show_words([message])

    def show_notice(self, message: str) -> None:
        """The scan has said the same."""

    def show_nothing(self) -> None:
        self._drop()
        self._reasons = None
        self.hide()

    def tell(self, subject: str, lines: Sequence[str]) -> None:
        self._drop()
        self.subject.setText(subject)
        self._show_words(lines)
        self.show()

    def explain(self, subject: str, spec: ExplainSpec, has_members: bool) -> None:
        """An ensemble's votes take seconds to load, so the rest does not wait for them."""

        def on_reasons(reasons: Reasons) -> None:
            if has_members and reasons.levels_db is not None:
                self._votes_due = replace(spec, with_votes=True)
                self._pause.start()
            self.subject.setText(subject)
            self._show(reasons)

        self._drop()
        spec = replace(spec, with_votes=False)
        self._lane.start(explain, spec, on_reasons, on_abort=lambda: self.tell(subject, ()))

    def _drop(self) -> None:
        self._lane.drop()
        self._pause.stop()
        self._votes_due = None

    def _ask_for_votes(self) -> None:
        def on_votes(reasons: Reasons) -> None:
            self._reasons, self._votes_due = reasons, None
            self.show_threshold(self._threshold)

        assert self._votes_due
        self._lane.start(explain, self._votes_due, on_votes, in_child=True)

    def show_threshold(self, threshold: float) -> None:
        self._threshold = threshold
        if reasons := self._reasons:
            meaning = " ".join(verdict_meaning(reasons.scanned, threshold))
            lines = meaning, *evidence(reasons), tr("Asking the networks…") * bool(self._votes_due)
            self.words.setPlainText("\n".join(lines).strip())

    def _show_words(self, lines: Sequence[str]) -> None:
        self._reasons = None
        self.plot.hide()
        self.channel.hide()
        self.words.setPlainText("\n".join(lines))

    def _show(self, reasons: Reasons) -> None:
        self._reasons = reasons
        self.channel.clear()
        self.channel.addItems(reasons.channel_names)
        self.channel.setCurrentIndex(reasons.telling_channel)
        self.channel.setVisible(self.channel.count() > 1)
        self.plot.show_reasons(reasons, reasons.telling_channel)
        self.plot.setVisible(reasons.levels_db is not None)
        self.show_threshold(self._threshold)
        self.show()
