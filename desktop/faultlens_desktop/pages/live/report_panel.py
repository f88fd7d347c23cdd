"""A fault review, or an evidence bundle, of an asset over a period."""

from datetime import date, datetime, time, timedelta
from functools import partial
from math import inf

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QDateEdit, QWidget

from faultlens.core.text import tr
from faultlens_desktop.pages.evidence_actions import ask_for_evidence
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.parts import Button, Label, column, row


class ReportPanel(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self.asset_id, today = page, 0, QDate.currentDate()
        self.days, self.whole = (
            (QDateEdit(today.addDays(-7)), QDateEdit(today)),
            QCheckBox(tr("All time")),
        )
        self.whole.setChecked(True)
        for day in self.days:
            day.setDisplayFormat("yyyy-MM-dd")
            day.setEnabled(False)
            self.whole.toggled.connect(day.setDisabled)
        self.report = Button(tr("Report as PDF…"), partial(self._ask, True), "file-pdf-box")
        self.bundle = Button(
            tr("Evidence bundle…"), partial(self._ask, False), "package-variant-closed"
        )
        about = Label(
            tr(
                "A report has the period's alarms, verdicts and most telling waveforms. "
                "A bundle is one file with events, waveforms, labels and models, for another "
                "workstation to review."
            ),
            "muted",
            True,
        )
        period = self.whole, Label(tr("From")), self.days[0], Label(tr("to")), self.days[1]
        choices = row(*period, self.report, self.bundle, None)
        choices.setSpacing(12)
        self.setLayout(column(choices, about, None))

    def _ask(self, as_report: bool) -> None:
        assert self._page.shelf.plant.board
        zone, (first, last) = (
            self._page.shelf.plant.board.zone,
            (date(*own.date().getDate()) for own in self.days),
        )
        since, until = (
            datetime.combine(day, time(), zone).timestamp() for day in (first, last + timedelta(1))
        )
        period = (-inf, inf) if self.whole.isChecked() else (since, until - 1e-3)
        ask_for_evidence(self._page, as_report, self.asset_id, period=period)
