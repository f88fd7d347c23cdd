"""Any `Chart`, and one whose threshold can be dragged."""

import html
import math
from itertools import cycle

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent

from faultlens.core.text import tr
from faultlens.reports.figures import Chart, Series
from faultlens_desktop.look.theme import THEME, faint
from faultlens_desktop.plots.base import Plot

_LEGEND_ROW = 20
_MOST_IN_THE_LEGEND = 11
_MARKS = {"dots": ("o", "s", "t"), "crosses": ("x", "+")}  # colours run out before classes do


def drawn_series(series: Series, colour: str, lap: int) -> pg.PlotCurveItem | pg.ScatterPlotItem:
    if marks := _MARKS.get(series.style):
        size = 5 if series.style == "dots" else 8
        symbol = marks[lap % len(marks)]
        there = np.isfinite(series.x) & np.isfinite(series.y)
        return pg.ScatterPlotItem(
            series.x[there], series.y[there], symbol=symbol, size=size, pen=None, brush=colour
        )
    if series.style == "bars":
        fill = faint(colour, 0.27)
        return pg.PlotCurveItem(
            series.x, series.y, stepMode="center", fillLevel=0, brush=fill, pen=colour
        )
    style = Qt.PenStyle.DashLine if series.style == "dashed" else Qt.PenStyle.SolidLine
    curve = pg.PlotCurveItem(
        series.x, series.y, pen=pg.mkPen(colour, width=2, style=style), antialias=True
    )
    if series.style != "dashed":  # Qt is slow to outline a long, wide path
        curve.setSegmentedLineMode("on")
    return curve


class ChartPlot(Plot):
    def __init__(self, legend_above: bool = False) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.curves: list[pg.PlotCurveItem | pg.ScatterPlotItem] = []
        self._markers: list[pg.InfiniteLine] = []
        self.setAntialiasing(True)
        self.bottom.setStyle(hideOverlappingLabels=10)  # a last label may reach into the margin
        self.view.setMouseEnabled(x=False, y=False)
        self._legend = pg.LegendItem(verSpacing=-6, colCount=2 if legend_above else 1)
        if legend_above:
            self.put_above(self._legend)
            self._legend.setMaximumWidth(320)
        else:
            self.put_beside(self._legend)
        self.line = pg.InfiniteLine(label="", labelOpts={"position": 0.5})
        self.line.setZValue(10)
        self.line.hide()
        self.add(self.line)
        self.recolour()

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.show_axes(chart.x, chart.y)
        self.view.setXRange(chart.x.low, chart.x.high, padding=0.03)
        self.view.setYRange(chart.y.low, chart.y.high, padding=0.04)
        self.line.setVisible(chart.threshold is not None and bool(chart.series))
        self.line.setBounds((chart.x.low, chart.x.high))
        self.line.setValue(chart.threshold or 0)
        self._redraw()

    def _redraw(self) -> None:
        for drawn in (self.curves, self._markers):
            while drawn:
                self.view.removeItem(drawn.pop())
        self._legend.clear()
        palette, room = THEME.colours.series, _MOST_IN_THE_LEGEND * self._legend.isVisible()
        colours = enumerate(cycle(palette))
        for series in self.chart.series if self.chart else ():
            number, colour = (0, THEME.colours.text) if series.plain else next(colours)
            self.curves.append(drawn_series(series, colour, number // len(palette)))
            self.add(self.curves[-1])
            if series.name and len(self._legend.items) < room:
                name = self.fontMetrics().elidedText(series.name, Qt.TextElideMode.ElideMiddle, 260)
                self._legend.addItem(self.curves[-1], html.escape(name))
        named = sum(bool(series.name) for series in self.chart.series) if self.chart else 0
        for marker in self.chart.markers if self.chart else ():
            colour = palette[marker.group % len(palette)]
            pen = pg.mkPen(colour, style=Qt.PenStyle.DashLine)
            words = {"color": colour, "position": 0.85, "anchors": [(0, 0.5)] * 2}
            label = marker.name.replace("{", "{{").replace("}", "}}")  # pyqtgraph formats it
            self._markers.append(pg.InfiniteLine(marker.x, pen=pen, label=label, labelOpts=words))
            self.add(self._markers[-1])
        if room and (more := named - len(self._legend.items)) > 0:
            self._legend.addItem(pg.PlotCurveItem(pen=None), tr("and {count} more", count=more))
        rows = math.ceil(len(self._legend.items) / self._legend.columnCount)
        self._legend.setMaximumHeight(_LEGEND_ROW * (rows + 0.5))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it is for the page that holds the chart

    def recolour(self) -> None:
        super().recolour()
        self.line.setPen(THEME.colours.accent, width=2)
        self.line.setHoverPen(THEME.colours.accent, width=4)
        self.line.label.setColor(THEME.colours.accent)
        self._legend.setLabelTextColor(THEME.colours.text)
        self._redraw()


class ThresholdPlot(ChartPlot):
    threshold_dragged = Signal(float)  # a place along the axis

    def __init__(self, legend_above: bool = False) -> None:
        super().__init__(legend_above)
        self.line.setMovable(True)
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.line.addMarker("<|>", 0.42, 12)
        self.line.sigDragged.connect(lambda line: self.threshold_dragged.emit(line.value()))

    def show_threshold(self, place: float, words: str = "") -> None:
        self.line.setValue(place)
        on_the_left = bool(self.chart and place > 0.6 * self.chart.x.high)
        self.line.label.anchors = [(1, 0.5) if on_the_left else (0, 0.5)] * 2
        self.line.label.setFormat(words)
