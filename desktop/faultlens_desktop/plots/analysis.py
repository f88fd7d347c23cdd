"""A `Chart` of one of the analyst's tools, which can be zoomed and clicked."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from faultlens.core.arrays import Floats
from faultlens.reports.figures import Axis, Chart, Marker, Series
from faultlens.signal.extremes import Extremes, pooled
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.plots.base import Plot
from faultlens_desktop.plots.chart import drawn_series
from faultlens_desktop.plots.colour_bar import ColourBar, picture
from faultlens_desktop.plots.traces import InPixels

_LABEL_ROWS = 4


class Markers(InPixels):
    def __init__(self) -> None:
        super().__init__()
        self.markers: Sequence[Marker] = ()
        self.setZValue(-1)

    def paint(self, painter: QPainter, *_: object) -> None:
        to_pixels = painter.transform()
        area, metrics = to_pixels.mapRect(self.boundingRect()), painter.fontMetrics()
        painter.resetTransform()
        taken_to, palette = [-math.inf] * _LABEL_ROWS, THEME.colours.series
        for marker in sorted(self.markers, key=lambda each: each.x):
            x = to_pixels.map(QPointF(marker.x, 0)).x()
            if area.left() <= x <= area.right():
                painter.setPen(
                    QPen(QColor(palette[marker.group % len(palette)]), 1, Qt.PenStyle.DashLine)
                )
                painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
                if (
                    row := next((n for n, end in enumerate(taken_to) if end < x), None)
                ) is not None:
                    painter.drawText(
                        QPointF(x + 3, area.top() + (row + 0.8) * metrics.height()), marker.name
                    )
                    taken_to[row] = x + metrics.horizontalAdvance(marker.name) + 6


def _shrunk(x: Floats, y: Floats, span: Sequence[float], columns: int) -> tuple[Floats, Floats]:
    """The part in view, with every peak kept."""
    first, last = np.searchsorted(x, span)
    x, y = (own[max(0, first - 1) : last + 1] for own in (x, y))
    if len(x) <= 2 * columns:
        return x, y
    found = Extremes(1, len(y), columns)
    found.add(y[None], 0)
    return x[:: found.per_column].repeat(2), np.stack([found.lows[0], found.highs[0]], -1).ravel()


class AnalysisPlot(Plot):
    clicked = Signal(float, float)  # a place along x, and the width of a pixel

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._across: Axis | None = None
        self._fitted_to: object = None
        self.curves: list[pg.PlotCurveItem] = []
        self._others: list[pg.GraphicsObject] = []
        self.markers, self.image = Markers(), picture("col-major")
        self.image.setZValue(-2)
        self._colour_bar: ColourBar | None = None
        self.add(self.image, self.markers)
        self.view.setMouseEnabled(x=True, y=False)
        self.view.disableAutoRange()
        self.left.setWidth(76)
        self.view.sigXRangeChanged.connect(self._fit_to_the_view)
        self.view.sigResized.connect(self._fit_to_the_view)
        self.scene().sigMouseClicked.connect(self._on_click)
        self.recolour()

    def _on_click(self, event: Any) -> None:
        if self.chart and event.double():
            self.view.setXRange(self.chart.x.low, self.chart.x.high, padding=0)
        elif self.chart and self.view.sceneBoundingRect().contains(event.scenePos()):
            self.clicked.emit(
                self.view.mapSceneToView(event.scenePos()).x(), self.view.viewPixelSize()[0]
            )

    def show_chart(self, chart: Chart | None) -> None:
        """The zoom stays for as long as the axis is the same."""
        self.chart = chart
        self._rebuild()
        for axis in (self.left, self.bottom):
            axis.setVisible(chart is not None)
        if chart:
            self.show_axes(chart.x, chart.y)
            names = [name for _, name in chart.y.ticks or ()]
            widest = max(map(self.fontMetrics().horizontalAdvance, names), default=0)
            self.left.setWidth(min(200, max(76, widest + 34)))
            if self._across != chart.x:
                self._across = chart.x
                margin = (
                    0.01
                    * (chart.x.high - chart.x.low)
                    * any(s.style in ("points", "dots") for s in chart.series)
                )
                self.view.setLimits(xMin=chart.x.low - margin, xMax=chart.x.high + margin)
                self.view.setXRange(chart.x.low - margin, chart.x.high + margin, padding=0)
            self._fit_to_the_view()

    def _rebuild(self) -> None:
        for item in (*self.curves, *self._others):
            self.view.removeItem(item)
        self.curves, self._others, self._fitted_to, key = [], [], None, []
        colours = cycle(THEME.colours.series[1:] + THEME.colours.series[:1])
        for series in self.chart.series if self.chart else ():
            colour = THEME.colours.trace if series.plain else next(colours)
            if series.style in ("trace", "points"):
                self.curves.append(pg.PlotCurveItem(pen=colour, connect="finite"))
            if series.style != "trace":
                own = replace(series, style="dots") if series.style == "points" else series
                self._others.append(drawn_series(own, colour, 0))
            key += [(colour, f"— {series.name}")] if series.name else []
        self.add(*self.curves, *self._others)
        self.show_key(key[:8])
        self.markers.markers = self.chart.markers if self.chart else ()
        self.markers.update()
        self._show_scale()

    def _show_scale(self) -> None:
        image = self.chart and self.chart.image
        self.image.setVisible(bool(image))
        if image and not self._colour_bar:
            self._colour_bar = ColourBar()
            self._grid.addItem(self._colour_bar, 1, 2)
            self._grid.addItem(self._colour_bar.axis, 1, 3)
        if bar := self._colour_bar:
            bar.setVisible(bool(image))
            bar.axis.setVisible(bool(image))
        if image and bar:
            self.image.setLevels((image.scale.low, image.scale.high))
            bar.axis.setRange(image.scale.low, image.scale.high)
            bar.axis.setPen(THEME.colours.line)
            bar.axis.setTextPen(THEME.colours.muted)
            self.name_axis(bar.axis, image.scale.name)

    def _fit_to_the_view(self) -> None:
        if not (chart := self.chart):
            return
        span, columns = self.view.viewRange()[0], max(100, int(self.view.width()))
        if (view := (*span, columns, self.view.height())) == self._fitted_to:
            return
        self._fitted_to = view
        lines: list[Series] = [s for s in chart.series if s.style in ("trace", "points")]
        shown = [_shrunk(series.x, series.y, span, columns) for series in lines]
        for curve, (x, y) in zip(self.curves, shown, strict=True):
            curve.setData(x, np.log10(y) if chart.y.log else y, connect="finite")
        if chart.image:
            self._fit_the_image(chart, span, columns)
        low, high = chart.y.low, chart.y.high
        if chart.y.fits_the_view and shown:
            top = float(np.fmax.reduce(np.concatenate([y for _, y in shown]), initial=low))
            high = top if top > low else high
        self._set_heights(low, high, chart.y.log, 0 if chart.image else 0.04)

    def _set_heights(self, low: float, high: float, is_log: bool, padding: float) -> None:
        if is_log:
            high = math.log10(high)
            low = min(math.log10(low), high - 2)
            step = 1 if self.view.height() > 22 * (high - low) else 2
            self.show_decades(range(math.floor(high), math.ceil(low) - 1, -step))
        self.view.setYRange(low, high, padding=padding)

    def _fit_the_image(self, chart: Chart, span: Sequence[float], columns: int) -> None:
        """Each pixel shows the highest cell in it, where pyqtgraph would drop or average them."""
        assert chart.image
        values = chart.image.values
        cell = (chart.x.high - chart.x.low) / len(values)
        first = min(len(values) - 1, max(0, math.floor((span[0] - chart.x.low) / cell)))
        part = values[first : max(first + 1, math.ceil((span[1] - chart.x.low) / cell))]
        self.image.setImage(
            pooled(part, columns, max(20, int(self.view.height()))), autoLevels=False
        )
        self.image.setRect(
            QRectF(
                chart.x.low + first * cell,
                chart.y.low,
                len(part) * cell,
                chart.y.high - chart.y.low,
            )
        )

    def recolour(self) -> None:
        super().recolour()
        self.show_chart(self.chart)
