"""The methods side by side, on the user's own data."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QSpinBox

from faultlens.core.card import Comparison
from faultlens.core.text import tr
from faultlens.jobs.compare import (
    FILE_NAME,
    CompareSpec,
    ExportComparisonSpec,
    compare,
    export_comparison,
)
from faultlens.reports.comparison_table import comparison_notes, comparison_table
from faultlens.reports.wording import method_name
from faultlens_desktop.pages.models.data_picker import DataPicker
from faultlens_desktop.pages.models.training_form import TrainingForm
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.figure_table import FigureTable
from faultlens_desktop.widgets.file_dialogs import ask_to_save
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, Panel, row


class ComparePanel(Panel):
    def __init__(self, page: Page, data: DataPicker, form: TrainingForm) -> None:
        super().__init__()
        self._page, self._data, self._form = page, data, form
        self._comparison: Comparison | None = None
        self._lane = page.lane(self._update_actions)
        self.methods = {method: QCheckBox(method_name(method)) for method in CompareSpec.methods}
        self.turns = QSpinBox(minimum=1, maximum=256, value=CompareSpec.most_turns)
        self.turns.setAccessibleName(tr("Turns"))
        self.turns.setToolTip(tr("The most classes, and the most conditions, to leave out in turn"))
        self.start = Button(tr("Compare"), self._start, "scale-balance")
        self.export = Button(tr("Export CSV…"), self._export, "tray-arrow-down")
        self.title, self.table = ElidedLabel(role="heading"), FigureTable(tr("Compare methods"))
        self.notes = Label(role="muted", wrap=True)
        choices = *self.methods.values(), Label(tr("Turns")), self.turns
        actions = row(self.start, *choices, None, self.export)
        actions.setSpacing(10)
        self.fill(actions, self.title, self.table, self.notes, None)
        for box in self.methods.values():
            box.setChecked(True)
            box.toggled.connect(self._update_actions)
        data.changed.connect(self._update_actions)
        self._show(None)

    def _chosen(self) -> tuple[str, ...]:
        return tuple(method for method, box in self.methods.items() if box.isChecked())

    def _update_actions(self) -> None:
        self.start.setEnabled(bool(self._data.labels and self._chosen()) and not self._lane.busy)
        self.export.setEnabled(self._comparison is not None)

    def _start(self) -> None:
        recipe = replace(self._form.recipe, preset="compact")
        spec = CompareSpec(self._data.labels, recipe, self._chosen(), self.turns.value())
        self._page.banner.clear()
        self._show(None)
        self._lane.start(
            compare, spec, self._show, on_event=self._show, title=tr("Comparing"), in_child=True
        )

    def _export(self) -> None:
        def save(path: Path) -> None:
            spec = ExportComparisonSpec(comparison, path)
            self._page.errands.start(export_comparison, spec, self._page.report_saved)

        assert self._comparison
        comparison = self._comparison
        ask_to_save(self, tr("CSV table"), FILE_NAME, save)

    def _show(self, comparison: Comparison | None) -> None:
        self._comparison = comparison
        for part in (self.title, self.table):
            part.setVisible(comparison is not None)
        if comparison:
            table = comparison_table(comparison)
            self.title.setText(table.title)
            self.table.show_table(table)
        how = tr(
            "Choose labelled data above, and press Compare. Each method learns from it afresh, "
            "with the numbers on the left and with a class or a condition left out in turn. "
            "The networks take some minutes."
        )
        self.notes.setText("\n".join(comparison_notes(comparison)) if comparison else how)
        self._update_actions()
