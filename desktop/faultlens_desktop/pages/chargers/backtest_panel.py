"""How the forecasts would have done."""

from collections.abc import Callable

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit

from faultlens.core.forecasts import Backtest
from faultlens.core.text import tr
from faultlens.reports.chargers import wording
from faultlens.reports.chargers.backtest_charts import backtest_charts
from faultlens_desktop.pages.figure_sheet import FigureSheet
from faultlens_desktop.widgets.parts import Button, Label, Panel, row

_EPOCH = QDate(1970, 1, 1)


class BacktestPanel(Panel):
    def __init__(self, compare: Callable[[], None], export: Callable[[], None]) -> None:
        super().__init__()
        self.first = QDateEdit()
        self.first.setCalendarPopup(True)
        self.first.setDisplayFormat("yyyy-MM-dd")
        self.first.setAccessibleName(tr("From"))
        self._from = Label(tr("From"))
        hint = tr("Beside the baseline, XGBoost alone and the published method")
        self.compare = Button(tr("Compare all methods"), compare, "scale-balance", hint=hint)
        self.export = Button(tr("Report…"), export, "file-pdf-box")
        self.words = Label(wrap=True)
        self.sheet = FigureSheet(self.words, chart_height=225, across=2)
        self.fill(row(self._from, self.first, self.compare, None, self.export), self.sheet)

    @property
    def first_day(self) -> int | None:
        return None if self.first.isHidden() else _EPOCH.daysTo(self.first.date())

    def show_backtest(self, backtest: Backtest | None) -> None:
        first_day = backtest.first_day if backtest else None
        for widget in (self._from, self.first):
            widget.setVisible(first_day is not None)
        if first_day is not None:
            self.first.setDate(_EPOCH.addDays(first_day))
        self.export.setEnabled(backtest is not None)
        if backtest:
            self.words.setText(f"{wording.backtest_span(backtest)} {wording.how_to_read_scores()}")
            self.sheet.show_figures([wording.score_table(backtest)], backtest_charts(backtest))
        else:
            self.words.setText(tr("No day's outcome is known yet, so there is nothing to score."))
            self.sheet.show_figures([])
