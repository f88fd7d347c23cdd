"""The loss, as training goes."""

import pyqtgraph as pg

from faultlens.core.loss import LossPoint
from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.plots.base import Plot


class LossPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.points: list[LossPoint] = []
        self._names = {
            "total": tr("Total"),
            "reconstruction": tr("Reconstruction"),
            "classification": tr("Classification"),
        }
        self._curves = {term: pg.PlotCurveItem() for term in self._names}
        self.add(*self._curves.values(), sets_the_range=True)
        self.view.setMouseEnabled(x=False, y=False)
        self.view.setLimits(xMin=0, yMin=0)
        self.name_axis(self.left, tr("Loss"))
        self.name_axis(self.bottom, tr("Training step"))
        self.recolour()

    def add_point(self, point: LossPoint) -> None:
        if self.points and point.step <= self.points[-1].step:  # a new training has begun
            self.points = []
        self.points.append(point)
        steps = [each.step for each in self.points]
        for term, curve in self._curves.items():
            curve.setData(steps, [getattr(each, term) for each in self.points])

    def recolour(self) -> None:
        super().recolour()
        colours, key = THEME.colours, []
        for term, colour in zip(
            self._names, (colours.text, colours.accent, colours.muted), strict=True
        ):
            self._curves[term].setPen(colour)
            key.append((colour, f"— {self._names[term]}"))
        self.show_key(key)
