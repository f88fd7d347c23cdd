"""Tables and charts, one beneath the other, on a sheet that scrolls."""

from collections.abc import Iterator, Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from faultlens.reports.figures import Chart, Table
from faultlens_desktop.plots.chart import ChartPlot
from faultlens_desktop.widgets.figure_table import FigureTable
from faultlens_desktop.widgets.parts import Label, column
from faultlens_desktop.widgets.steps import Steps


class _TitledChart(QWidget):
    def __init__(self, height: int) -> None:
        super().__init__()
        self.title, self.plot = Label(role="heading"), ChartPlot()
        self.setFixedHeight(height)
        self.setLayout(column(self.title, (self.plot, 1)))

    def show_figure(self, chart: Chart) -> None:
        self.title.setText(chart.title)
        self.plot.show_chart(chart)


class _TitledTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.table = Label(role="heading"), FigureTable("")
        self.setLayout(column(self.title, self.table))

    def show_figure(self, table: Table) -> None:
        self.title.setText(table.title)
        self.table.show_table(table)


class FigureSheet(QScrollArea):
    """It draws a figure at a time, and charts only while it shows, so that nothing stalls."""

    def __init__(self, *above: QWidget, chart_height: int = 310, across: int = 1) -> None:
        super().__init__(widgetResizable=True)
        self.charts: list[_TitledChart] = []
        self.tables: list[_TitledTable] = []
        self._chart_height, self._across = chart_height, across
        self._unfilled: list[tuple[int, Table]] = []
        self._undrawn: list[tuple[int, Chart]] = []
        self._chart_grid, self._table_column = QGridLayout(), column()
        self._drawing = Steps(self)
        sheet = QWidget()
        sheet.setLayout(column(*above, self._table_column, self._chart_grid, None))
        self.setWidget(sheet)
        sheet.setAutoFillBackground(False)

    def show_figures(self, tables: Sequence[Table], charts: Sequence[Chart] = ()) -> None:
        for spare in (*self.tables[len(tables) :], *self.charts[len(charts) :]):
            spare.hide()
        self._unfilled, self._undrawn = list(enumerate(tables)), list(enumerate(charts))
        self._drawing.take(self._draw())

    def showEvent(self, event: QShowEvent) -> None:
        self._drawing.take(self._draw())

    def _draw(self) -> Iterator[None]:
        while self._unfilled:
            number, table = self._unfilled.pop(0)
            if number == len(self.tables):
                self.tables.append(_TitledTable())
                self._table_column.addWidget(self.tables[-1])
            self.tables[number].show_figure(table)
            self.tables[number].show()
            yield
        while self._undrawn and self.isVisible():
            number, chart = self._undrawn[0]
            if number == len(self.charts):
                self.charts.append(_TitledChart(self._chart_height))
                self.charts[-1].hide()
                self._chart_grid.addWidget(self.charts[-1], *divmod(number, self._across))
                yield
            self.charts[number].show_figure(chart)
            self.charts[number].show()
            del self._undrawn[0]
            yield
