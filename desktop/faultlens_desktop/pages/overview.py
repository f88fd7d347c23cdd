"""The Overview page: every asset, worst first."""

import time

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QColor, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QStackedWidget,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from faultlens.core.text import tr
from faultlens.jobs.workspace.overview import Background, background, standings
from faultlens.jobs.workspace.standing import Standing
from faultlens.reports import alarm_wording
from faultlens.reports.event_wording import age
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, Panel, column, row
from faultlens_desktop.widgets.prompt import Prompt
from faultlens_desktop.widgets.row_table import Cells, RowTable
from faultlens_desktop.widgets.tables import Index

_BACKDROP_S = 5.0
_TREND_COLUMN = 2
_LOOKS = {
    "alarm": ("bell-ring", "error"),
    "blind": ("lan-disconnect", "error"),
    "urgent": ("alert", "error"),
    "attention": ("alert-outline", "unknown"),
    "review": ("help-circle", "unknown"),
    "idle": ("stop-circle-outline", "muted"),
    "well": ("check", "text"),
}


def _words(standing: Standing) -> Cells:
    waiting = standing.backdrop.waiting if standing.backdrop else 0
    counts = (f"{count:,}" if count else "" for count in (len(standing.alarms), waiting))
    when = age(time.time() - standing.data_at) if standing.data_at else tr("none yet")
    return Cells(
        (standing.words, standing.name, "", *counts, when, standing.source),
        *_LOOKS[standing.grade],
    )


class _Sparkline(QStyledItemDelegate):
    """From zero, so that a small wobble looks small."""

    def __init__(self, table: RowTable[Standing]) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        backdrop, box = (
            self._table.items[index.row()].backdrop,
            self._table.visualRect(index).adjusted(6, 6, -14, -6),
        )
        points = (
            backdrop.trend[np.isfinite(backdrop.trend).all(1)] if backdrop else np.zeros((0, 2))
        )
        if len(points) > 1:
            across = box.left() + box.width() * (points[:, 0] - points[0, 0]) / (
                np.ptp(points[:, 0]) or 1
            )
            upright = box.bottom() - box.height() * points[:, 1] / (points[:, 1].max() or 1)
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(THEME.colours.line))
            painter.drawLine(box.bottomLeft(), box.bottomRight())
            painter.setPen(QColor(THEME.colours.trace))
            painter.drawPolyline(list(map(QPointF, across.tolist(), upright.tolist())))
            painter.restore()


class OverviewPage(Page):
    evidence_wanted = Signal(object)  # a Standing
    file_wanted, machine_wanted, demo_wanted = Signal(), Signal(), Signal()

    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf, tr("Overview"))
        self._plant, self._lane = shelf.plant, self.lane()
        self._behind = Background()
        self._asked_at = -_BACKDROP_S
        widths = {
            tr("State"): 0,
            tr("Asset"): 24,
            tr("Recent level"): 22,
            tr("Alarms"): 8,
            tr("To review"): 10,
            tr("Last data"): 13,
            tr("Source"): 27,
        }
        self.table = RowTable[Standing](
            tr("Assets"), widths, _words, lambda own: (own.kind, own.id)
        )
        self.setFocusProxy(self.table)
        self.table.verticalHeader().setDefaultSectionSize(3 * self.fontMetrics().height())
        self.table.setItemDelegateForColumn(_TREND_COLUMN, _Sparkline(self.table))
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(lambda index: self.evidence_wanted.emit(self.table.items[index.row()]))
        self.summary, self._body = ElidedLabel(role="muted"), QStackedWidget()
        self.open = Button(
            tr("Open a recording…"), self.file_wanted.emit, "folder-open-outline", primary=True
        )
        self.add = Button(tr("Monitor a machine…"), self.machine_wanted.emit, "access-point")
        self.demo = Button(tr("Watch the simulated demo plant"), self.demo_wanted.emit, "factory")
        detail = tr(
            "Each machine that you monitor, the unknown events of your scans, and your "
            "transformers and chargers will be listed here."
        )
        self._body.addWidget(
            Prompt(tr("Nothing is watched yet"), detail, self.open, self.add, self.demo)
        )
        self._body.addWidget(Panel(self.table))
        header = row(Label(self.title, "title"), (self.summary, 1))
        header.setSpacing(10)
        self.setLayout(column(header, self.banner, (self._body, 1)))
        self._plant.changed.connect(self._refresh)
        self._plant.failed.connect(self.banner.show_error)

    def showEvent(self, event: QShowEvent) -> None:
        self._asked_at = -_BACKDROP_S
        self._refresh()

    def _on_background(self, found: Background) -> None:
        self._behind, self._asked_at = found, time.monotonic()
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        board = self._plant.board
        has_any = bool(board and (board.assets or self._behind.others))
        self._body.setCurrentIndex(has_any)
        if not board or QApplication.mouseButtons():  # a row must not move under a click
            return
        if time.monotonic() - self._asked_at > _BACKDROP_S and not self._lane.busy:
            self._asked_at = time.monotonic()
            self._lane.start(background, self._plant.folder, self._on_background)
        self.table.show_items(standings(board, self._behind, self._plant.status_of))
        own = [
            alarm_wording.what(a)
            for a in board.alarms
            if a.asset_id is None and a.cleared_at is None
        ]
        self.summary.setText(
            ". ".join(own) or tr("Worst first. Click one to see its evidence.") * has_any
        )
