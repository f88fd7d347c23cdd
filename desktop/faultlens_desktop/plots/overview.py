"""The whole signal in a strip, with the part that is in view."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from faultlens.core.analysis import Waveform
from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.plots.base import Plot, tint_region
from faultlens_desktop.plots.lanes import AXIS_WIDTH_PX, centred
from faultlens_desktop.plots.traces import Drawn, Traces

_HEIGHT_PX = 30


class OverviewStrip(Plot):
    moment_wanted = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(_HEIGHT_PX)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.bottom.hide()
        self.left.setWidth(AXIS_WIDTH_PX)
        self.left.setTicks([[(0, tr("Overview"))]])
        self.view.setMouseEnabled(x=False, y=False)
        self.view.setYRange(-1, 1, padding=0)
        self.traces, self._in_view = Traces(), pg.LinearRegionItem(movable=False)
        self.add(self.traces, self._in_view)
        self.recolour()

    def set_extent(self, length_s: float) -> None:
        self.view.setXRange(0, length_s, padding=0)

    def show_view(self, span_s: tuple[float, float]) -> None:
        self._in_view.setRegion(span_s)

    def show_waveform(self, found: Waveform | None) -> None:
        """Every channel in one lane, each at its own scale."""
        if found is None:
            self.traces.show_traces(None)
            return
        lows, highs, reaches = centred(found)
        lane = np.fmin.reduce(lows / reaches)[None], np.fmax.reduce(highs / reaches)[None]
        gaps = np.asarray(found.gaps.any(0, keepdims=True))
        self.traces.show_traces(
            Drawn(found.start_s, found.column_s, *lane, gaps, found.is_raw, None)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            point = self.view.mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.moment_wanted.emit(point.x())

    def recolour(self) -> None:
        super().recolour()
        tint_region(self._in_view, THEME.colours.accent, 0.25)
