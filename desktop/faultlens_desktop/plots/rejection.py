"""The rejection curve: solid for the known classes, dashed for each unknown one."""

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from faultlens.core.omega import axis_ticks, format_omega
from faultlens.core.rejection import Group, axis_end, rejected_share
from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.plots.base import Plot

_POINTS = 300
_MOST_IN_THE_LEGEND = 12


class RejectionPlot(Plot):
    threshold_dragged = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.curves: list[pg.PlotCurveItem] = []
        self._groups: list[Group] = []
        self._known_name, self._end = "", 1.0
        self.setAntialiasing(True)
        self.view.setMouseEnabled(x=False, y=False)
        self.view.setYRange(0, 100, padding=0.03)
        self._legend = pg.LegendItem(verSpacing=-4)
        self.plotItem.layout.addItem(self._legend, 2, 3, Qt.AlignmentFlag.AlignTop)
        self.line = pg.InfiniteLine(movable=True, label="", labelOpts={"position": 0.5})
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.line.addMarker("<|>", 0.42, 12)
        self.line.setZValue(10)
        self.line.sigDragged.connect(lambda line: self.threshold_dragged.emit(line.value()))
        self.addItem(self.line, ignoreBounds=True)
        self.name_axis("left", tr("Called unknown (%)"))
        self.name_axis("bottom", tr("Threshold Ω (stretched near 1)"))
        self.recolour()

    def show_groups(self, groups: list[Group], known_name: str, threshold: float) -> None:
        self._groups, self._known_name, self._end = groups, known_name, axis_end(groups, threshold)
        self.view.setXRange(0, self._end, padding=0.02)
        self.line.setBounds((0, self._end))
        self.line.setVisible(bool(groups))
        self.getAxis("bottom").setTicks([axis_ticks(self._end)])
        self._redraw()

    def show_threshold(self, threshold: float) -> None:
        self.line.setValue(threshold)
        on_the_left = threshold > 0.75 * self._end
        self.line.label.anchors = [(1, 0.5) if on_the_left else (0, 0.5)] * 2
        self.line.label.setFormat(f"Ω = {format_omega(threshold)}")

    def _redraw(self) -> None:
        while len(self.curves) > len(self._groups):
            self.removeItem(self.curves.pop())
        while len(self.curves) < len(self._groups):
            self.curves.append(pg.PlotCurveItem(antialias=True))
            self.addItem(self.curves[-1])
        self._legend.clear()
        thresholds, series = np.linspace(0, self._end, _POINTS), THEME.colours.series
        unknown_so_far = 0
        for curve, group in zip(self.curves, self._groups, strict=True):
            if group.unknown_class is None:
                pen = pg.mkPen(THEME.colours.text, width=2)
            else:
                colour = series[unknown_so_far % len(series)]
                pen = pg.mkPen(colour, width=2, style=Qt.PenStyle.DashLine)
                unknown_so_far += 1
            curve.setData(
                thresholds, 100 * rejected_share(group.sorted_novelty, thresholds), pen=pen
            )
            if len(self._legend.items) < _MOST_IN_THE_LEGEND:
                name = group.unknown_class or self._known_name
                short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 150)
                self._legend.addItem(curve, html.escape(short))
        self._legend.setMaximumHeight(24 * len(self._legend.items))

    def recolour(self) -> None:
        super().recolour()
        self.line.setPen(THEME.colours.accent, width=2)
        self.line.setHoverPen(THEME.colours.accent, width=4)
        self.line.label.setColor(THEME.colours.accent)
        self._legend.setLabelTextColor(THEME.colours.text)
        self._redraw()
