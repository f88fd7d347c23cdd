"""Waveforms, painted straight into pixels: a path of thousands of strokes takes far longer."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen

from faultlens.core.arrays import Flags, Floats
from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME


@dataclass(frozen=True)
class Drawn:
    """Lanes x columns, at their heights on the plot."""

    start_s: float
    column_s: float
    lows: Floats
    highs: Floats
    gaps: Flags
    is_raw: bool
    lane_height: float | None  # None if the one lane fills the plot


class InPixels(pg.GraphicsObject):
    """Fills its view, and is repainted whenever that moves."""

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())


def _by_pixel(values: np.ndarray, pick: np.ufunc, pixels: int) -> np.ndarray:
    edges = np.arange(pixels) * values.shape[1] // pixels
    return np.asarray(pick.reduceat(values, edges, axis=1))


def _mask(tops: Floats, bottoms: Floats, height: int) -> np.ndarray:
    """Rows x columns. Each column reaches to the one before, so that the trace is unbroken."""
    tops[:, 1:], bottoms[:, 1:] = (
        np.where(bottoms[:, :-1] < tops[:, 1:], bottoms[:, :-1], tops[:, 1:]),
        np.where(tops[:, :-1] > bottoms[:, 1:], tops[:, :-1], bottoms[:, 1:]),
    )
    mask = np.zeros((height, tops.shape[1]), bool)
    firsts = np.nan_to_num(tops, nan=height).clip(-1, height).astype(np.int16)
    lasts = np.nan_to_num(bottoms, nan=-1).clip(-1, height).astype(np.int16)
    for first, last in zip(firsts, lasts, strict=True):
        rows = np.arange(max(0, first.min()), min(height, last.max() + 1), dtype=np.int16)[:, None]
        if len(rows):
            mask[rows[0, 0] : rows[-1, 0] + 1] |= (rows >= first) & (rows <= last)
    return mask


class Traces(InPixels):
    def __init__(self, colour: str = "trace") -> None:
        super().__init__()
        self._colour = colour
        self.drawn: Drawn | None = None
        self._dots: np.ndarray = np.zeros((1, 1), np.uint32)
        self._dots_are_for: object = None  # a pan changes none of this

    def show_traces(self, drawn: Drawn | None) -> None:
        self.drawn, self._dots_are_for = drawn, None
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        if not (drawn := self.drawn):
            return
        area = painter.transform().mapRect(self.boundingRect())
        painter.resetTransform()
        # From the view's range, since Qt's own transform is too coarse after days of samples.
        (start_s, stop_s), (low, high) = self.getViewBox().viewRange()
        per_s, per_unit = area.width() / (stop_s - start_s), area.height() / (high - low)
        left = area.left() + (drawn.start_s - start_s) * per_s
        column = drawn.column_s * per_s
        tops, bottoms = ((high - own) * per_unit for own in (drawn.highs, drawn.lows))
        lane = drawn.lane_height and drawn.lane_height * per_unit
        self._paint_gaps(painter, drawn, QRectF(left, area.top(), column, lane or area.height()))
        if drawn.is_raw:
            painter.setPen(QPen(QColor(getattr(THEME.colours, self._colour)), 1))
            x = left + column * np.arange(tops.shape[1])
            for y in tops:
                painter.drawPath(pg.arrayToQPath(x, area.top() + y, connect="finite"))
        else:
            self._paint_columns(
                painter,
                tops,
                bottoms,
                QRectF(left, area.top(), column * tops.shape[1], area.height()),
            )

    def _paint_columns(self, painter: QPainter, tops: Floats, bottoms: Floats, box: QRectF) -> None:
        pixels = max(1, min(round(box.width()), tops.shape[1]))
        height, colour = (
            max(1, round(box.height())),
            QColor(getattr(THEME.colours, self._colour)).rgba(),
        )
        if (
            wanted := (pixels, height, colour, *self.getViewBox().viewRange()[1])
        ) != self._dots_are_for:
            tops, bottoms = _by_pixel(tops, np.fmin, pixels), _by_pixel(bottoms, np.fmax, pixels)
            self._dots, self._dots_are_for = (
                _mask(tops, bottoms, height) * np.uint32(colour),
                wanted,
            )
        kind = QImage.Format.Format_ARGB32_Premultiplied
        image = QImage(self._dots.data, pixels, height, 4 * pixels, kind)
        width = max(pixels, round(box.width()))
        painter.drawImage(QRectF(round(box.left()), round(box.top()), width, height), image)

    @staticmethod
    def _paint_gaps(painter: QPainter, drawn: Drawn, cell: QRectF) -> None:
        hatch, words = (
            QBrush(QColor(THEME.colours.error), Qt.BrushStyle.BDiagPattern),
            tr("No data"),
        )
        painter.setPen(QColor(THEME.colours.error))
        for lane in np.flatnonzero(drawn.gaps.any(1)).tolist():
            runs = np.flatnonzero(np.diff(drawn.gaps[lane], prepend=False, append=False))
            for first, last in runs.reshape(-1, 2).tolist():
                box = cell.translated(first * cell.width(), lane * cell.height())
                box.setWidth(max(2, (last - first) * cell.width()))
                painter.fillRect(box, hatch if box.width() > 6 else hatch.color())
                seen = box & QRectF(painter.viewport())
                if seen.width() > 2 * painter.fontMetrics().horizontalAdvance(words):
                    label = painter.boundingRect(seen, Qt.AlignmentFlag.AlignCenter, words)
                    painter.fillRect(label, QColor(THEME.colours.panel))
                    painter.drawText(seen, Qt.AlignmentFlag.AlignCenter, words)
