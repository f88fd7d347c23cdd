"""Stretches of the time axis, shaded and named."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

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

    def paint(self, painter: QPainter, *_: object) -> None:
        to_pixels = painter.transform()
        visible = to_pixels.mapRect(self.boundingRect())
        painter.resetTransform()
        for band in self.bands:
            area = QRectF(band.start_s, -(band.lane or 0) - 0.5, band.stop_s - band.start_s, 1)
            box = to_pixels.mapRect(area)
            if band.lane is None:
                box.setTop(visible.top())
                box.setBottom(visible.bottom())
            box.setWidth(max(_NARROWEST_PX, box.width()))
            box &= visible
            colour = faint(getattr(THEME.colours, band.colour), self._opacity)
            painter.fillRect(box, colour)
            width_of = painter.fontMetrics().horizontalAdvance
            if word := next(
                (
                    w
                    for w in band.words
                    if width_of(w) <= box.width() + _OVERHANG_PX * (len(w) == 1)
                ),
                None,
            ):
                words = painter.boundingRect(box, self._alignment, word) & box
                painter.fillRect(words, QColor(THEME.colours.panel))
                painter.fillRect(words, colour)
                painter.setPen(QColor(THEME.colours.text))
                painter.drawText(box, self._alignment | Qt.TextFlag.TextDontClip, word)
