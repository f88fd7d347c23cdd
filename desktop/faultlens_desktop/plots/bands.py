"""Stretches of the time axis, shaded and named."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from faultlens_desktop.look.theme import THEME, faint
from faultlens_desktop.plots.traces import InPixels

_NARROWEST_PX = 2
_OVERHANG_PX = 6  # lets a single letter name a narrow band


@dataclass(frozen=True)
class Band:
    start_s: float
    stop_s: float
    colour: str  # the name of one of the theme's colours
    words: tuple[str, ...] = ()  # the first that fits is written
    lane: int | None = None  # by default, the plot's whole height


class Bands(InPixels):
    def __init__(self, opacity: float, alignment: Qt.AlignmentFlag) -> None:
        super().__init__()
        self.bands: list[Band] = []
        self._opacity, self._alignment = opacity, alignment
        self.setZValue(1)  # or a large burst would hide its own verdict

    def show_bands(self, bands: list[Band]) -> None:
        self.bands = bands
        self.update()

    def _boxes(self, to_pixels: QTransform) -> Iterator[tuple[Band, QRectF]]:
        """In plain arithmetic, as there may be a thousand."""
        visible = to_pixels.mapRect(self.boundingRect())
        first, last, origin = visible.left(), visible.right(), to_pixels.map(QPointF(0, 0.5))
        zero, summit, per_s, per_lane = origin.x(), origin.y(), to_pixels.m11(), -to_pixels.m22()
        whole = visible.top(), visible.height()
        for band in self.bands:
            left = zero + band.start_s * per_s
            right = min(last, max(left + _NARROWEST_PX, zero + band.stop_s * per_s))
            top, height = whole if band.lane is None else (summit + band.lane * per_lane, per_lane)
            if (left := max(left, first)) < right:
                yield band, QRectF(left, top, right - left, height)

    def paint(self, painter: QPainter, *_: object) -> None:
        if not self.bands:
            return
        boxes = list(self._boxes(painter.transform()))
        painter.resetTransform()
        painter.setPen(Qt.PenStyle.NoPen)
        tints = {
            name: faint(getattr(THEME.colours, name), self._opacity)
            for name in dict.fromkeys(band.colour for band in self.bands)
        }
        for name, tint in tints.items():
            painter.setBrush(tint)
            painter.drawRects([box for band, box in boxes if band.colour == name])
        painter.setPen(QColor(THEME.colours.text))
        needs = {
            word: painter.fontMetrics().horizontalAdvance(word) - _OVERHANG_PX * (len(word) == 1)
            for word in {word for band in self.bands for word in band.words}
        }
        panel, unclipped = QColor(THEME.colours.panel), self._alignment | Qt.TextFlag.TextDontClip
        for band, box in boxes:
            if word := next((own for own in band.words if needs[own] <= box.width()), None):
                behind = painter.boundingRect(box, self._alignment, word) & box
                painter.fillRect(behind, panel)
                painter.fillRect(behind, tints[band.colour])
                painter.drawText(box, unclipped, word)
