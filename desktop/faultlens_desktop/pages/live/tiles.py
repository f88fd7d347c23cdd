"""A tile for each sensor: its name, its state in a word, and its level."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.widgets.parts import tip

_LEAST_WIDTH, _GAP = 150, 4


@dataclass(frozen=True)
class Tile:
    name: str
    state: str
    level: str
    zone: str = ""

    @property
    def look(self) -> tuple[str, str, str]:
        """Its word, icon and colour."""
        return {
            "waiting": (tr("No data"), "timer-sand", "muted"),
            "normal": (tr("Normal"), "check", "muted"),
            "stopped": (tr("Stopped"), "engine-off-outline", "muted"),
            "burst": (tr("Burst"), "flash", "unknown"),
            "fault": (tr("Fault"), "tag", "error"),
            "unknown": (tr("Unknown"), "help-circle", "unknown"),
            "loud": (tr("High"), "arrow-up-bold", "error"),
            "clipped": (tr("Clipped"), "content-cut", "error"),
            "missing": (tr("Missing"), "close-circle-outline", "error"),
            "dead": (tr("Dead"), "power-plug-off", "error"),
        }[self.state]


class Tiles(QWidget):
    """Painted as one, since there may be hundreds."""

    chosen_changed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self.chosen = 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Sensors"))

    @property
    def row_height(self) -> int:
        return 2 * self.fontMetrics().height() + 6 + _GAP

    @property
    def _across(self) -> int:
        return max(1, self.width() // _LEAST_WIDTH)

    def _box(self, number: int) -> QRect:
        (down, across), width = divmod(number, self._across), (self.width() + _GAP) // self._across
        return QRect(across * width, down * self.row_height, width - _GAP, self.row_height - _GAP)

    def show_tiles(self, tiles: list[Tile]) -> None:
        before, self.tiles = self.tiles, tiles
        if len(before) != len(tiles):
            self._fit()
            self.update()
        for number, (old, new) in enumerate(zip(before, tiles, strict=False)):
            if old != new:
                self.update(self._box(number))

    def _fit(self) -> None:
        self.setFixedHeight(max(1, math.ceil(len(self.tiles) / self._across)) * self.row_height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def choose(self, number: int) -> None:
        if 0 <= number < len(self.tiles):
            self.chosen = number
            self.update()
            self.chosen_changed.emit(number)

    def _at(self, event: QMouseEvent | QHelpEvent) -> int:
        point = event.pos() if isinstance(event, QHelpEvent) else event.position().toPoint()
        return next((n for n in range(len(self.tiles)) if self._box(n).contains(point)), -1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.choose(self._at(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.choose(self.chosen + (1 if event.key() == Qt.Key.Key_Right else -1))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (number := self._at(event)) >= 0:
            tile = self.tiles[number]
            QToolTip.showText(
                event.globalPos(), tip(f"{tile.name}\n{tile.look[0]}\n{tile.level} {tile.zone}")
            )
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, colours, line = QPainter(self), THEME.colours, self.fontMetrics().height()
        fit, right = self.fontMetrics().elidedText, Qt.AlignmentFlag.AlignRight
        for number, tile in enumerate(self.tiles):
            if not event.region().intersects(box := self._box(number)):
                continue
            word, icon, tone = tile.look
            colour = getattr(colours, tone)
            painter.setPen(QColor(colours.line if tone == "muted" else colour))
            painter.setBrush(QColor(colours.chosen if number == self.chosen else colours.panel))
            painter.drawRoundedRect(box.adjusted(0, 0, -1, -1), 4, 4)
            upper = QRect(box.left() + 6, box.top() + 3, box.width() - 12, line)
            lower, zone_width = (
                upper.translated(0, line),
                self.fontMetrics().horizontalAdvance(tile.zone),
            )
            painter.setPen(QColor(colours.text))
            painter.drawText(
                upper, 0, fit(tile.name, Qt.TextElideMode.ElideMiddle, upper.width() - zone_width)
            )
            painter.drawText(upper, right, tile.zone)
            painter.drawText(lower, right, tile.level)
            painter.drawPixmap(lower.left(), lower.top() + 1, THEME.pixmap(icon, colour, line - 2))
            painter.setPen(QColor(colour))
            painter.drawText(lower.adjusted(line + 2, 0, 0, 0), 0, word)
