"""A chart that lines up with those above and below it."""

from dataclasses import replace

from faultlens.reports.figures import Chart
from faultlens_desktop.plots.chart import ChartPlot

_AXIS_CHARACTERS = 12


class StripPlot(ChartPlot):
    """Its upright axis says what it shows, so it has no legend."""

    def __init__(self) -> None:
        super().__init__()
        self._grid.removeItem(self._legend)
        self._legend.hide()
        width = _AXIS_CHARACTERS * self.fontMetrics().horizontalAdvance("0")
        self.left.setWidth(width)
        self.setMinimumHeight(60)

    def show_strip(self, chart: Chart, is_lowest: bool) -> None:
        self.show_chart(replace(chart, x=replace(chart.x, name="")))
        self.bottom.showLabel(False)
        self.bottom.setStyle(showValues=is_lowest)
        self.show()
