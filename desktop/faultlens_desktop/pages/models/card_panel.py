"""The report card of the model in use."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from faultlens.core.card import Card
from faultlens.core.text import tr
from faultlens.jobs.card import CardSpec, ExportCardSpec, export_card, latest_card, make_card
from faultlens.jobs.models import ModelEntry
from faultlens.reports.card_content import (
    charts,
    confusion_table,
    headline,
    statements,
    study_tables,
)
from faultlens_desktop.pages.figure_sheet import FigureSheet
from faultlens_desktop.pages.models.data_picker import DataPicker
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.file_dialogs import ask_to_save
from faultlens_desktop.widgets.parts import Button, Label, Panel, SimulatedBadge, row


class CardPanel(Panel):
    def __init__(self, page: Page, data: DataPicker) -> None:
        super().__init__()
        self._page, self._data = page, data
        self._model: ModelEntry | None = None
        self.card: Card | None = None
        self._loading, self._making = page.lane(), page.lane(self.update_actions)
        self.headline, self.words = Label(role="heading", wrap=True), Label(role="muted", wrap=True)
        self.simulated = SimulatedBadge()
        self.leave_out = QCheckBox(tr("Leave out classes and conditions"))
        self.leave_out.setToolTip(tr("Trains afresh without each, up to 20: minutes for a network"))
        hint = tr("Test the model on the data chosen above")
        self.make = Button(tr("Fill in the card"), self._make, "clipboard-check-outline", hint=hint)
        self.export = Button(tr("Export card…"), self._export, "tray-arrow-down")
        self.sheet = FigureSheet(self.headline, self.words)
        self.fill(row(self.make, self.leave_out, None, self.simulated, self.export), self.sheet)
        data.changed.connect(self.update_actions)
        self._show(None)

    def update_actions(self) -> None:
        self.make.setEnabled(bool(self._model and self._data.labels) and not self._making.busy)
        self.export.setEnabled(self.card is not None)

    def show_model(self, model: ModelEntry | None) -> None:
        """A card that is being made goes on, and is there when its model is chosen again."""
        self._model = model
        self._loading.drop()
        self._show(None)
        if model:
            self.leave_out.setChecked(model.manifest.method == "signature")
            self._loading.start(latest_card, model.path, self._show)

    def _make(self) -> None:
        def on_done(card: Card) -> None:
            if self._model == model:
                self._loading.drop()
                self._show(card)

        model = self._model
        assert model
        spec = CardSpec(self._data.labels, model.path, self.leave_out.isChecked())
        self._page.banner.clear()
        self._making.start(make_card, spec, on_done, title=tr("Report card"), in_child=True)

    def _export(self) -> None:
        def save(path: Path) -> None:
            spec = ExportCardSpec(card, name, path)
            self._page.errands.start(export_card, spec, self._page.report_saved)

        assert self._model
        assert self.card
        card, name = self.card, self._model.name
        ask_to_save(self, tr("Web page"), f"{name}-card.html", save)

    def _show(self, card: Card | None) -> None:
        self.card, self._is_drawn = card, False
        self.update_actions()
        if self.isVisible():
            self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._is_drawn:
            self._draw()

    def _draw(self) -> None:
        card, self._is_drawn = self.card, True
        next_step = tr("Choose labelled data above, and press “Fill in the card”.")
        lines = [*(headline(card) if card else ()), *([] if card and card.data else [next_step])]
        no_model = tr("Train or import a model first.")
        self.headline.setText("\n".join(lines) if self._model else no_model)
        self.words.setText(" ".join(statements(card)) if card else "")
        self.simulated.setVisible(bool(card and card.simulated))
        tables = [confusion_table(card), *study_tables(card)] if card else []
        self.sheet.show_figures(tables, charts(card) if card else [])
