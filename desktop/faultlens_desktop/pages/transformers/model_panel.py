"""The gas model's card, and retraining it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QCheckBox

from faultlens.core.gas_card import GasCard
from faultlens.core.text import tr
from faultlens.jobs.dga.models import (
    UseModelSpec,
    card_in_use,
    limits_to_edit,
    read_gas_card,
    use_model,
)
from faultlens.jobs.dga.train import GasTrainSpec, train_gas_model
from faultlens.reports.dga.card import card_tables
from faultlens.store.gas_model_file import GAS_SUFFIX
from faultlens_desktop.pages.figure_sheet import FigureSheet
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.transformers.cases_picker import CasesPicker
from faultlens_desktop.widgets.file_dialogs import ask_to_open, ask_to_save
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Panel, row


class ModelPanel(Panel):
    model_changed = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._plant = page, page.shelf.plant
        self._loading, self._training = page.lane(), page.lane(self._update)
        self._offered: Path | None = None  # a model that is shown, and not yet in use
        self.cases, self.heading, self.sheet = (
            CasesPicker(page),
            ElidedLabel(role="heading"),
            FigureSheet(),
        )
        self.from_scratch = QCheckBox(tr("From these cases alone"))
        self.from_scratch.setToolTip(tr("Otherwise they adapt the shipped model"))
        self.train = Button(tr("Retrain…"), self._ask_where, "school-outline")
        self.open = Button(tr("Open a model…"), self._ask_which, "folder-open-outline")
        self.use = Button(
            tr("Use this model"), lambda: self._use(self._offered), "check", primary=True
        )
        self.use_shipped = Button(tr("Use the shipped model"), partial(self._use, None))
        hint = tr("Open the site's file of gas limits in a text editor")
        self.limits = Button(tr("Edit the limits"), self._edit_limits, "pencil-outline", hint=hint)
        self.fill(
            self.cases,
            row(self.train, self.from_scratch, None, self.open, self.use_shipped, self.limits),
            row((self.heading, 1), self.use),
            (self.sheet, 1),
        )
        self.cases.changed.connect(self._update)
        self._update()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._offered and not self._loading.busy:
            self._load()

    def _update(self) -> None:
        self.train.setEnabled(bool(self.cases.cases) and not self._training.busy)
        self.use.setVisible(bool(self._offered))

    def _load(self) -> None:
        self._loading.drop().start(card_in_use, self._plant.folder, partial(self._show, None))

    def offer(self, file: Path) -> None:
        self._loading.drop().start(read_gas_card, file, partial(self._show, file))

    def _show(self, file: Path | None, card: GasCard) -> None:
        self._offered = file
        words = tr("Not yet in use: {name}", name=card.name)
        self.heading.setText(words if file else tr("In use: {name}", name=card.name))
        self.sheet.show_figures(card_tables(card))
        self._update()

    def _ask_which(self) -> None:
        ask_to_open(self, tr("Gas models"), (GAS_SUFFIX,), self.offer)

    def _ask_where(self) -> None:
        def train(out: Path) -> None:
            assert cases
            spec = GasTrainSpec(cases, out, from_scratch=self.from_scratch.isChecked())
            self._page.banner.clear()
            shown = partial(self._show, out)
            self._training.start(train_gas_model, spec, shown, title=tr("Training"), in_child=True)

        if cases := self.cases.cases:
            ask_to_save(self, tr("Gas models"), f"{cases.files[0].stem}{GAS_SUFFIX}", train)

    def _use(self, file: Path | None) -> None:
        def on_done(_: None) -> None:
            self._load()
            self.model_changed.emit()

        spec = UseModelSpec(self._plant.folder, file, self._plant.who)
        self._page.errands.start(use_model, spec, on_done)

    def _edit_limits(self) -> None:
        def on_done(file: Path) -> None:
            words = tr("The limits are in {path}. Saved changes apply at once.", path=file)
            self._page.banner.show_notice(words)
            QDesktopServices.openUrl(file.as_uri())

        self._page.errands.start(limits_to_edit, None, on_done)
