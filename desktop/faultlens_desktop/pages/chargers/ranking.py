"""The ranked lists, with those already failing apart from those that are quiet."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from faultlens.core.forecasts import MOST_VISITS, USUAL_VISITS, Outlook
from faultlens.core.labels import class_key
from faultlens.core.text import listed, terminal_width, tr
from faultlens.jobs.chargers.kept import FleetView
from faultlens.reports.chargers import wording
from faultlens.reports.estimates import chance
from faultlens_desktop.pages.chargers.detail import Detail, look_of
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.parts import ElidedLabel, Label, Panel, column, row, splitter
from faultlens_desktop.widgets.row_table import Cells, RowTable

Ranked = tuple[int, Outlook]
_CHARGER, _SITE, _LAST_FAULT = 2, 3, 4  # columns


class Ranking(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._view: FleetView | None = None
        self.detail = Detail(page)
        self.headline, self.notes = ElidedLabel(role="heading"), Label(role="muted", wrap=True)
        self.visits = QSpinBox(minimum=1, maximum=MOST_VISITS, value=USUAL_VISITS)
        self.visits.setAccessibleName(tr("Visits a week"))
        self.caught = ElidedLabel()
        self.search = QLineEdit(placeholderText=tr("Find a charger or site"))
        self.search.setAccessibleName(tr("Find a charger or site"))
        self.search.setFixedWidth(24 * self.fontMetrics().horizontalAdvance("0"))
        widths = {
            tr("Risk"): 9,
            tr("Visit"): 6,
            tr("Charger"): 21,
            tr("Site"): 12,
            tr("Last fault"): 13,
            tr("Why"): 0,
        }
        self.failing, self.quiet = (
            RowTable[Ranked](name, widths, self._words, lambda own: own[1].charger)
            for name in (tr("Already failing"), tr("Quiet now, by risk"))
        )
        self._titles = {table: Label(role="heading") for table in (self.failing, self.quiet)}
        self._panels = {table: Panel(title, table) for table, title in self._titles.items()}
        lists = splitter("charger-lists", dict.fromkeys(self._panels.values(), 250), vertical=True)
        self.setLayout(
            column(
                row((self.headline, 1), self.search),
                row(Label(tr("Visits a week")), self.visits, (self.caught, 1)),
                (splitter("chargers", {lists: 720, self.detail: 540}), 1),
                self.notes,
                margin=6,
            )
        )
        for table in self._titles:
            table.chosen_changed.connect(partial(self._on_chosen, table))
        self.visits.valueChanged.connect(self._fill)
        self.search.textChanged.connect(self._fill)

    def _words(self, item: Ranked) -> Cells:
        assert self._view
        assert self._view.study
        rank, outlook = item
        _, icon, colour = look_of(outlook, self._view.study.forecast.is_at_risk(outlook))
        texts = (
            chance(outlook.risk),
            str(rank) if rank <= self.visits.value() else "",
            outlook.charger,
            outlook.site,
            wording.last_fault(outlook),
            listed(wording.reasons(outlook), "clauses"),
        )
        return Cells(texts, icon, colour)

    def show_view(self, view: FleetView) -> None:
        assert view.study
        self._view, forecast = view, view.study.forecast
        self.headline.setText(wording.headline(forecast))
        self.notes.setText(" ".join([wording.meaning(forecast), *wording.narrowings(forecast)]))
        self._panels[self.failing].setVisible(forecast.day is not None)
        self.quiet.setColumnHidden(_LAST_FAULT, forecast.day is None)
        self._fit(_CHARGER, [own.charger for own in forecast.outlooks], 24)
        self._fit(_SITE, [own.site for own in forecast.outlooks], 12)
        self._fill()
        shown = self.detail.outlook.charger if self.detail.outlook else None
        outlook = next((o for o in forecast.outlooks if o.charger == shown), forecast.outlooks[0])
        for table in self._titles:
            table.clearSelection()
            for place in (n for n, (_, own) in enumerate(table.items) if own is outlook):
                table.selectRow(place)
        if self.detail.outlook is not outlook:
            self.detail.show_outlook(view, outlook)

    def _fit(self, place: int, names: list[str], most_characters: int) -> None:
        """The reasons get what names do not need."""
        longest = min(max(map(terminal_width, names)), most_characters)
        width = (max(longest, 7) + 2) * self.fontMetrics().horizontalAdvance("0")
        for table in self._titles:
            table.setColumnHidden(place, not longest)
            table.setColumnWidth(place, width)

    def _fill(self) -> None:
        if not (self._view and (study := self._view.study)):
            return
        self.caught.setText(wording.visits_sentence(study.backtest, self.visits.value()))
        wanted = class_key(self.search.text())
        ranked = [
            (rank, own)
            for rank, own in enumerate(study.forecast.outlooks, 1)
            if not wanted or wanted in f"{own.charger} {own.site}".casefold()
        ]
        for table, title in self._titles.items():
            failing = table is self.failing
            table.show_items([item for item in ranked if item[1].failing == failing])
            title.setText(f"{wording.group_name(failing, study.forecast)} ({len(table.items):,})")

    def _on_chosen(self, table: RowTable[Ranked]) -> None:
        if self._view and table.chosen:
            (self.quiet if table is self.failing else self.failing).clearSelection()
            self.detail.show_outlook(self._view, table.chosen[0][1])
