"""Verdicts as a table model. It reads the arrays in place, so millions of rows cost little."""

from enum import IntEnum
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor

from faultlens.core.arrays import Integers
from faultlens.core.recording import SignalInfo
from faultlens.core.text import listed, tr
from faultlens.core.verdicts import ALL_CHANNELS, Defect, Scanned, Status
from faultlens.reports.reasons_wording import note_words
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.pages.verdict_look import is_normal, status_word
from faultlens_desktop.widgets.parts import tip
from faultlens_desktop.widgets.tables import COLOUR, ICON, TEXT, TIP, Index

_ROOT = QModelIndex()


class Column(IntEnum):
    TIME = 0
    CHANNEL = 1
    STATUS = 2
    LABEL = 3
    CONFIDENCE = 4
    NOVELTY = 5


class Show(IntEnum):
    ALL = 0
    NOT_NORMAL = 1
    UNKNOWN = 2


class VerdictRows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.order: Integers = np.zeros(0, int)  # the verdict in each row
        self._scanned: Scanned | None = None
        self._info: SignalInfo | None = None
        self._status: Integers = np.zeros(0, int)
        self._threshold = 0.0
        self._ranked: Integers | None = None  # kept while the threshold moves: sorting is slow
        self._show = Show.ALL
        self._sorting = Column.TIME, Qt.SortOrder.AscendingOrder

    def show_scan(self, scanned: Scanned | None, info: SignalInfo | None, threshold: float) -> None:
        if scanned is not self._scanned:
            self._ranked = None
        self._scanned, self._info, self._threshold = scanned, info, threshold
        self._status = scanned.verdicts.status(threshold) if scanned else np.zeros(0, int)
        self._arrange()

    def show_only(self, show: int) -> None:
        self._show = Show(show)
        self._arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting, self._ranked = (Column(column), order), None
        self._arrange()

    def _arrange(self) -> None:
        self.beginResetModel()
        self.order = self._ordered(self._scanned) if self._scanned else np.zeros(0, int)
        self.endResetModel()

    def _ordered(self, scanned: Scanned) -> Integers:
        if self._ranked is None or self._sorting[0] == Column.STATUS:
            self._ranked = self._sorted(scanned)
        if self._show == Show.NOT_NORMAL:
            return self._ranked[~is_normal(scanned, scanned.verdicts, self._status)[self._ranked]]
        if self._show == Show.UNKNOWN:
            return self._ranked.compress(self._status[self._ranked] == Status.UNKNOWN)
        return self._ranked

    def _sorted(self, scanned: Scanned) -> Integers:
        verdicts, (column, direction) = scanned.verdicts, self._sorting
        descending = direction == Qt.SortOrder.DescendingOrder
        if column == Column.TIME:
            return np.arange(len(verdicts))[:: -1 if descending else 1]
        alphabetical = np.argsort(np.argsort([name.casefold() for name in scanned.class_names]))
        keys: dict[Column, np.ndarray] = {
            Column.CHANNEL: verdicts.channels,
            Column.STATUS: self._status.astype(np.int8),
            Column.LABEL: alphabetical.astype(np.int16)[verdicts.labels],
            Column.CONFIDENCE: verdicts.confidence,
            Column.NOVELTY: verdicts.novelty,
        }
        key = keys[column]
        return np.argsort(-key if descending else key, kind="stable")

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in (TEXT, TIP) or orientation != Qt.Orientation.Horizontal:
            return None
        if role == TIP:
            return self._meaning_of(Column(section))
        when = tr("Record") if self._scanned and self._scanned.record_samples else tr("Time (s)")
        rest = tr("Channel"), tr("Verdict"), tr("Class"), tr("Confidence"), tr("Novelty")
        return (when, *rest)[section]

    def _meaning_of(self, column: Column) -> str | None:
        if column == Column.NOVELTY and self._scanned:
            return tr(
                "Higher is stranger. A window above {threshold:.2f} is called unknown.",
                threshold=self._threshold,
            )
        if column == Column.CONFIDENCE:
            return tr("How sure the model is of this class, among those that it knows.")
        return None

    def place_of(self, verdict: int) -> str:
        when, channel = (self._text(verdict, own) for own in (Column.TIME, Column.CHANNEL))
        if not (self._scanned and self._scanned.record_samples):
            return listed((f"{when} s", channel))
        return listed((tr("record {number}", number=when), self._snapshot_of(verdict), channel))

    def _snapshot_of(self, verdict: int) -> str:
        """Its file's name, if the signal is a folder."""
        if not (self._scanned and self._info and self._info.snapshots):
            return ""
        record = self._scanned.verdicts.starts[verdict] // self._info.record_samples
        return self._info.snapshots[int(record)].file

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (TEXT, TIP, ICON, COLOUR):
            return None
        verdict, column = int(self.order[index.row()]), Column(index.column())
        if role == TEXT:
            return self._text(verdict, column)
        if role == TIP:  # names can be longer than their columns
            is_a_name = column in (Column.CHANNEL, Column.LABEL)
            return tip(self._text(verdict, column) if is_a_name else self.place_of(verdict))
        if column != Column.STATUS:
            return None
        colours = THEME.colours
        icon, colour = (
            ("check", colours.text),
            ("close-circle-outline", colours.error),
            ("help-circle", colours.unknown),
        )[self._status[verdict]]
        return THEME.icon(icon, colour) if role == ICON else QColor(colour)

    def _text(self, verdict: int, column: Column) -> str:
        assert self._scanned
        assert self._info
        scanned, verdicts = self._scanned, self._scanned.verdicts
        status = Status(self._status[verdict])
        match column:
            case Column.TIME:
                unit = scanned.record_samples or scanned.sample_rate_hz
                return f"{round(verdicts.starts[verdict] / unit, 6):.12g}"
            case Column.CHANNEL:
                channel = int(verdicts.channels[verdict])
                return "" if channel == ALL_CHANNELS else self._info.channel_name(channel)
            case Column.STATUS:
                return status_word(status)
            case _ if status == Status.INVALID:
                return (
                    Defect(verdicts.defects[verdict]).describe() if column == Column.LABEL else ""
                )
            case Column.LABEL:
                name = scanned.class_names[verdicts.labels[verdict]]
                text = name if status == Status.KNOWN else tr("nearest: {name}", name=name)
                notes = listed(note_words(int(verdicts.notes[verdict])))
                return f"{text} ({notes})" if notes else text
            case Column.CONFIDENCE:
                return f"{verdicts.confidence[verdict]:.0%}" if status == Status.KNOWN else ""
            case Column.NOVELTY:
                return f"{verdicts.novelty[verdict]:.2f}"
