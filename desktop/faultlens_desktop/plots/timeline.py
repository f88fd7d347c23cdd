"""A chart that lines up with those above and below it."""

from dataclasses import replace

from faultlens.reports.figures import Chart
from faultlens_desktop.plots.chart import ChartPlot

_AXIS_CHARACTERS = 12


class StripPlot(ChartPlot):
    """Its upright axis says what it shows, so it has no legend."""

    def __init__(self) -> None:
        super().__init__()
        self.plotItem.layout.removeItem(self._legend)
        self._legend.hide()
        width = _AXIS_CHARACTERS * self.fontMetrics().horizontalAdvance("0")
        self.getAxis("left").setWidth(width)
        self.setMinimumHeight(60)

    def show_strip(self, chart: Chart, is_lowest: bool) -> None:
        self.show_chart(replace(chart, x=replace(chart.x, name="")))
        self.getAxis("bottom").showLabel(False)
        self.getAxis("bottom").setStyle(showValues=is_lowest)
        self.show()
