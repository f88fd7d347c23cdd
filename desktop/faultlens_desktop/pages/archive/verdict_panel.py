"""The table of verdicts, with its counts."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QApplication, QCheckBox, QHeaderView, QTableView

from faultlens.core.events import Event
from faultlens.core.recording import SignalInfo
from faultlens.core.text import tr
from faultlens.core.verdicts import Scanned
from faultlens.reports.reasons_wording import verdict_meaning
from faultlens.reports.wording import verdict_counts
from faultlens_desktop.pages.archive.event_list import event_list
from faultlens_desktop.pages.archive.verdict_rows import Column, VerdictRows
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Panel, choice, row
from faultlens_desktop.widgets.tables import PlainTable

_CHARACTERS = {Column.TIME: 10, Column.CHANNEL: 16, Column.STATUS: 12, Column.CONFIDENCE: 11}


class VerdictPanel(Panel):
    verdict_chosen = Signal(int)
    event_chosen = Signal(object)

    def __init__(self, on_export: Callable[[], None]) -> None:
        super().__init__()
        self._scanned: Scanned | None = None
        self._threshold = 0.0
        self._chosen: int | None = None
        self._scrolled_to, self._chosen_by_the_press = 0, False
        self.rows = VerdictRows()
        self.counts = ElidedLabel(role="heading")
        self.meaning = ElidedLabel(role="muted")
        self.origin = ElidedLabel(role="muted")
        self.origin.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.filter = choice(tr("Verdicts to list"), 12)
        self.filter.addItems([tr("All windows"), tr("All but normal"), tr("Unknown only")])
        self.filter.currentIndexChanged.connect(self.rows.show_only)
        self.export = Button(tr("Export…"), on_export, "tray-arrow-down", key="Ctrl+E")
        self.table = self._make_table()
        self.rows.modelAboutToBeReset.connect(self._remember_place)
        self.rows.modelReset.connect(self._restore_place)
        self.events, self.as_events = event_list(), QCheckBox()
        self.as_events.setToolTip(
            tr("Bursts and lasting changes, at the threshold that the scan began with")
        )
        self.as_events.toggled.connect(self._swap)
        self.events.chosen_changed.connect(self._on_event)
        self.events.hide()
        self.show_events([])
        self.fill(
            row((self.counts, 1), self.as_events, self.filter, self.export),
            self.table,
            self.events,
            row((self.meaning, 3), (self.origin, 2)),
        )
        self.show_scan(None, None, 0)

    def _make_table(self) -> QTableView:
        table = PlainTable(tr("Verdicts"))
        table.setModel(self.rows)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        header = table.horizontalHeader()
        for column in Column:
            width = self.fontMetrics().horizontalAdvance("0") * _CHARACTERS.get(column, 9)
            header.resizeSection(column, width)
        header.setSectionResizeMode(Column.LABEL, QHeaderView.ResizeMode.Stretch)
        table.sortByColumn(Column.TIME, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        table.selectionModel().currentRowChanged.connect(self._on_row)
        table.clicked.connect(self._on_click)
        return table

    def show_scan(self, scanned: Scanned | None, info: SignalInfo | None, threshold: float) -> None:
        self._scanned, self._threshold = scanned, threshold
        if scanned is None:
            self._chosen = None
            self.counts.setText(tr("No verdicts yet"))
        else:
            self.counts.setText(verdict_counts(scanned.verdicts.counts(threshold).tolist()))
        self.table.setColumnHidden(Column.CHANNEL, not (scanned and scanned.per_channel))
        self.rows.show_scan(scanned, info, threshold)
        self._explain()

    def show_events(self, events: list[Event]) -> None:
        self.as_events.setText(tr("Events ({count:,})", count=len(events)))
        self.events.show_items(list(events))

    def _swap(self, as_events: bool) -> None:
        self.events.setVisible(as_events)
        self.table.setVisible(not as_events)
        self.filter.setEnabled(not as_events)

    def _on_event(self) -> None:
        for event in self.events.chosen:
            self.event_chosen.emit(event)
        self._chosen = None
        self._highlight()
        self._explain()

    def show_origin(self, model_name: str, stopped_early: bool) -> None:
        self.origin.setText(tr("Judged by {model}", model=model_name) if model_name else "")
        if model_name and stopped_early:
            self.counts.setText(tr("Stopped early: {counts}", counts=self.counts.text()))

    def choose(self, verdict: int) -> None:
        self._chosen = verdict
        self._highlight()
        self.table.scrollTo(self.table.currentIndex())
        self._explain()

    def _on_click(self, index: QModelIndex) -> None:
        """A click on the row that was chosen already goes back to it."""
        if not self._chosen_by_the_press:
            self._on_row(index)
        self._chosen_by_the_press = False

    def _on_row(self, index: QModelIndex) -> None:
        self._chosen_by_the_press = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        if index.isValid():
            self._chosen = int(self.rows.order[index.row()])
            self._explain()
            self.verdict_chosen.emit(self._chosen)

    def _highlight(self) -> None:
        rows = np.flatnonzero(self.rows.order == (-1 if self._chosen is None else self._chosen))
        selection, flag = self.table.selectionModel(), QItemSelectionModel.SelectionFlag
        selection.blockSignals(True)  # the user did not choose it again
        index = self.rows.index(int(rows[0]), 0) if len(rows) else QModelIndex()
        selection.setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)
        selection.blockSignals(False)
        self.table.viewport().update()

    def _remember_place(self) -> None:
        self._scrolled_to = self.table.verticalScrollBar().value()

    def _restore_place(self) -> None:
        self._highlight()
        self.table.verticalScrollBar().setValue(self._scrolled_to)

    def _explain(self) -> None:
        if self._scanned is None:
            self.meaning.setText(tr("Learn this as normal or choose a model, then scan."))
        elif self._chosen is None:
            self.meaning.setText(tr("Click a verdict to see its signal, and why."))
        else:
            one = self._scanned.only(slice(self._chosen, self._chosen + 1))
            self.meaning.setText(" ".join(verdict_meaning(one, self._threshold)))
