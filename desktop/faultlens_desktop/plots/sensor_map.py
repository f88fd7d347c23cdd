"""Where the sensors are, which of them heard a burst and in what order, and whence it came."""

import html

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QGraphicsRectItem

from faultlens.core.events import Capture, Event
from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME, faint
from faultlens_desktop.plots.base import Plot

_NUMBERED = 5


class SensorMap(Plot):
    def __init__(self, upright: int) -> None:
        """Seen from above, with y upright, or from the side, with z."""
        super().__init__()
        self._upright = upright
        self._shown: tuple[Event, Capture] | None = None
        self.region = QGraphicsRectItem()
        self.view.setAspectLocked()
        self.view.setDefaultPadding(0.12)
        self.name_axis(self.bottom, tr("{axis} (m)", axis="x"))
        self.name_axis(self.left, tr("{axis} (m)", axis="xyz"[upright]))
        self.recolour()

    def show_event(self, event: Event, capture: Capture) -> None:
        self._shown, colours = (event, capture), THEME.colours
        for item in self.view.addedItems[:]:
            self.view.removeItem(item)
        if event.region_m:
            (left, right), (low, high) = event.region_m[0], event.region_m[self._upright]
            self.region.setRect(QRectF(left, low, right - left, high - low))
            self.region.setBrush(faint(colours.unknown, 0.2))
            self.region.setPen(pg.mkPen(colours.unknown))
            self.view.addItem(self.region)
        ranks = {
            channel - capture.first_channel: rank
            for rank, (channel, _) in enumerate(event.arrivals, 1)
        }
        placed = {
            row: (at[0], at[self._upright]) for row, at in enumerate(capture.positions_m) if at
        }
        spots = [
            {
                "pos": at,
                "brush": colours.unknown if row in ranks else colours.line,
                "data": html.escape(capture.names[row]),
            }
            for row, at in placed.items()
        ]
        self.view.addItem(
            pg.ScatterPlotItem(
                spots, size=9, pen=colours.muted, hoverable=True, tip=lambda x, y, data: data
            )
        )
        for row in (row for row in placed if ranks.get(row, _NUMBERED + 1) <= _NUMBERED):
            self.view.addItem(number := pg.TextItem(str(ranks[row]), colours.text, anchor=(0, 0.9)))
            number.setPos(*placed[row])
        self.view.autoRange()

    def recolour(self) -> None:
        super().recolour()
        if self._shown:
            self.show_event(*self._shown)
