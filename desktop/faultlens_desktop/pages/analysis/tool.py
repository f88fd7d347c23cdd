"""What the analyst's tools share: choices on the left, and a chart with its findings."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QScrollArea,
    QWidget,
)

from faultlens.core.analysis import Selection
from faultlens.core.errors import InputError
from faultlens.core.text import tr
from faultlens.jobs.analysis.saving import ExportAnalysisSpec, export_analysis
from faultlens.jobs.runner import Job
from faultlens.reports.figures import Analysis
from faultlens.reports.table_file import TABLE_SUFFIXES
from faultlens_desktop.bridge.lane import Lane
from faultlens_desktop.pages.analysis.findings import Findings
from faultlens_desktop.pages.page import Page
from faultlens_desktop.plots.analysis import AnalysisPlot
from faultlens_desktop.widgets.file_dialogs import ask_to_export
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, Panel, choice, column, row

_FORM_WIDTH_PX = 272

Work = tuple[Job[Any, Any], object]


class Tool(Panel):
    """It works only while it is in view. Its messages stay inside it."""

    shown = Signal(bool)  # whether there is a result

    def __init__(self, page: Page, name: str) -> None:
        super().__init__()
        self.page, self.name = page, name
        self.selection: Selection | None = None
        self.result: Any = None
        self.analysis: Analysis | None = None
        self._lane, self._is_stale = Lane(page.shelf.jobs, self), False
        self._notices: list[str] = []
        self.title, self.plot = ElidedLabel(role="heading"), AnalysisPlot()
        self.findings = Findings()
        self.export = Button(tr("Export…"), self._export, "tray-arrow-down", key="Ctrl+E")
        self.export.setEnabled(False)
        self.shown.connect(self.export.setEnabled)
        choices, scroll = QWidget(), QScrollArea(widgetResizable=True)
        self.form = QFormLayout(choices)
        self.form.setContentsMargins(0, 0, 6, 0)
        self.form.setVerticalSpacing(3)
        scroll.setWidget(choices)
        scroll.setFixedWidth(_FORM_WIDTH_PX)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        choices.setAutoFillBackground(False)
        found = column(row((self.title, 1), self.export), (self.plot, 1), self.findings)
        found.addStretch(0)
        self.fill(row(scroll, (found, 1)))

    def job(self, selection: Selection) -> Work:
        raise NotImplementedError

    def present(self, result: Any) -> Analysis:
        raise NotImplementedError

    def choice(
        self, name: str, options: Mapping[str, object], then: Callable[[], None]
    ) -> QComboBox:
        box = choice(name, 6)
        for text, value in options.items():
            box.addItem(text, value)
        box.currentIndexChanged.connect(lambda: then())
        self.form.addRow(name, box)
        return box

    def number(self, name: str, suffix: str, at_zero: str, then: Callable[[], None]) -> NumberBox:
        box = NumberBox(name, 1e9, suffix, at_zero)
        box.valueChanged.connect(lambda: then())
        self.form.addRow(name, box)
        return box

    def tick(self, name: str, then: Callable[[], None]) -> QCheckBox:
        box = QCheckBox(name)
        box.toggled.connect(lambda: then())
        self.form.addRow(box)
        return box

    def hint(self, text: str) -> None:
        self.form.addRow(Label(text, "muted", wrap=True))

    def show_selection(self, selection: Selection | None) -> None:
        if selection != self.selection:
            self.selection = selection
            self.refresh()

    def refresh(self) -> None:
        """What is shown goes at once, so that it is never taken for the new selection's."""
        self._lane.drop()
        self.result, self._is_stale, self._notices = None, True, []
        if self.analysis or self.findings.toPlainText():
            self._show(None, [])
        self._work_if_due()

    def showEvent(self, event: QShowEvent) -> None:
        self._work_if_due()

    def _work_if_due(self) -> None:
        if self._is_stale and self.selection and self.isVisible():
            self._is_stale = False
            try:
                job, spec = self.job(self.selection)
            except InputError as error:
                self.show_error(str(error))
                return
            self._lane.start(job, spec, self._on_done, title=self.name)

    def _on_done(self, result: object) -> None:
        self.result = result
        self.redraw()

    def redraw(self) -> None:
        if self.result is not None:
            try:
                analysis = self.present(self.result)
            except InputError as error:
                self.show_error(str(error))
            else:
                self._show(analysis, [*analysis.findings, *self._notices])

    def _show(self, analysis: Analysis | None, lines: list[str]) -> None:
        self.analysis = analysis
        self.title.setText(analysis.chart.title if analysis else "")
        self.plot.show_chart(analysis.chart if analysis else None)
        self.findings.show_lines(lines)
        self.plot.setVisible(bool(analysis) or not lines)  # a message takes its place
        self.shown.emit(analysis is not None)

    def show_error(self, message: str) -> None:
        self._show(None, [message])

    def show_notice(self, message: str) -> None:
        self._notices.append(message)

    def _export(self) -> None:
        def save(path: Path) -> None:
            spec = ExportAnalysisSpec(analysis, path, source)
            self.page.errands.start(
                export_analysis, spec, self.page.report_saved, title=tr("Exporting")
            )

        assert self.analysis
        assert self.selection
        analysis, source = self.analysis, self.selection.source
        ask_to_export(
            self, f"{source.file.stem} {self.name}", (".png", ".svg", *TABLE_SUFFIXES), save
        )
