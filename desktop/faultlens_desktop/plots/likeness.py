"""A window's spectrum against the range of its nearest class."""

import numpy as np
import pyqtgraph as pg

from faultlens.core.reasons import BandSpectrum
from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME, faint
from faultlens_desktop.plots.base import Plot


class LikenessPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.own, self.low, self.high, self.similar = (pg.PlotCurveItem() for _ in range(4))
        self._range = pg.FillBetweenItem(self.low, self.high)
        self.differing: list[pg.LinearRegionItem] = []
        self.add(self._range, self.similar, self.own)
        self.view.setMouseEnabled(x=True, y=False)
        self.name_axis(self.bottom, tr("Frequency (Hz)"))
        self.recolour()

    def show_reasons(self, reasons: BandSpectrum | None, channel: int = 0) -> None:
        while self.differing:
            self.view.removeItem(self.differing.pop())
        for curve in (self.own, self.low, self.high, self.similar):
            curve.setData([], [])
        if not reasons or reasons.levels_db is None:
            return
        levels, likeness = {self.own: reasons.levels_db}, reasons.likeness
        if likeness:
            levels |= {self.low: likeness.low_db, self.high: likeness.high_db}
            levels[self.similar] = likeness.similar.levels_db
        for curve, by_channel in levels.items():
            curve.setData(reasons.edges_hz.repeat(2)[1:-1], by_channel[channel].repeat(2))
        for each in likeness.differences if likeness else ():
            if each.channel == channel:
                span, brush = (each.low_hz, each.high_hz), faint(THEME.colours.unknown, 0.22)
                self.differing.append(
                    pg.LinearRegionItem(span, brush=brush, pen=brush, movable=False)
                )
                self.add(self.differing[-1])
        shown = np.array([by_channel[channel] for by_channel in levels.values()])
        self.view.setLimits(xMin=0, xMax=float(reasons.edges_hz[-1]))
        self.view.setRange(xRange=(0, reasons.edges_hz[-1]), yRange=(shown.min(), shown.max()))
        self.name_axis(self.left, tr("dB re 1 ({unit})²/Hz", unit=reasons.unit or tr("raw")))
        self._show_the_key()

    def recolour(self) -> None:
        super().recolour()
        colours = THEME.colours
        self.own.setPen(colours.text, width=2)
        self.similar.setPen(colours.accent)
        self._range.setBrush(faint(colours.muted, 0.35))
        self._show_the_key()

    def _show_the_key(self) -> None:
        colours = THEME.colours
        entries = {
            self.own: (colours.text, f"━ {tr('This signal')}"),
            self.low: (colours.muted, f"█ {tr('The class')}"),
            self.similar: (colours.accent, f"─ {tr('Most similar')}"),
        }
        self.show_key([entry for curve, entry in entries.items() if len(curve.getData()[0])])
