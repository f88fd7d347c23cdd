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
        self._legend = self.addLegend(offset=(-1, 1), verSpacing=-7)
        names = {
            "total": tr("Total"),
            "reconstruction": tr("Reconstruction"),
            "classification": tr("Classification"),
        }
        self._curves = {term: pg.PlotCurveItem(name=name) for term, name in names.items()}
        for curve in self._curves.values():
            self.addItem(curve)
        self.view.setMouseEnabled(x=False, y=False)
        self.view.setLimits(xMin=0, yMin=0)
        self.name_axis("left", tr("Loss"))
        self.name_axis("bottom", tr("Training step"))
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
        colours = THEME.colours
        for curve, colour in zip(
            self._curves.values(), (colours.text, colours.accent, colours.muted), strict=True
        ):
            curve.setPen(colour)
        for _, label in self._legend.items:
            label.setText(label.text, color=colours.muted)
