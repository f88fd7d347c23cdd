"""The choices for training."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox

from faultlens.core.recipe import MAX_SEED, Recipe
from faultlens.core.text import tr
from faultlens_desktop.pages.models.data_picker import DataPicker
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import Button, Label, Panel, choice, row


class TrainingForm(Panel):
    def __init__(
        self, shelf: Shelf, on_train: Callable[[], None], on_rounds: Callable[[], None]
    ) -> None:
        super().__init__()
        self.data = DataPicker(shelf, tr("Examples"))
        self.name = QLineEdit()
        self.method = choice(tr("Method"))
        self.method.addItem(tr("Signatures (the default)"), "auto compact")
        self.method.addItem(tr("VAE"), "vae compact")
        self.method.addItem(tr("VAE as published (hours without a GPU)"), "vae paper")
        self.method.addItem(tr("Ensemble of different views"), "ensemble compact")
        self.method.addItem(tr("Ensemble as published"), "ensemble paper")
        self.window_s = NumberBox(tr("Window"), 1e6, " s", tr("0.1 s, or a record"))
        self.false_unknown = NumberBox(tr("False unknowns"), 50, " %")
        self.false_unknown.setMinimum(0.01)
        self.false_unknown.setValue(100 * Recipe.false_unknown_rate)
        self.false_unknown.setToolTip(tr("The share of known windows that may be called unknown"))
        self.seed = QSpinBox(maximum=MAX_SEED)
        self.steps = QSpinBox(maximum=10**7, singleStep=100)
        self.steps.setSpecialValueText(tr("usual"))
        self.steps.setToolTip(tr("How long the VAE or the ensemble learns. Signatures need none."))
        self.seed.setToolTip(tr("The same examples and seed give the same model"))
        self.window_s.setToolTip(tr("The length of signal that gets one verdict"))
        self.per_channel = QCheckBox(tr("Judge each channel apart"))
        self.train = Button(tr("Train"), on_train, "school-outline", primary=True, key="Ctrl+T")
        self.rounds = Button(
            tr("Run six rounds"),
            on_rounds,
            hint=tr("The paper's experiment: learn one more class each round, and test the rest"),
        )
        form = QFormLayout()
        form.setVerticalSpacing(4)
        form.addRow(tr("Examples"), self.data)
        form.addRow(tr("Rate"), self.data.rate)
        form.addRow(tr("Name"), self.name)
        form.addRow(tr("Method"), self.method)
        form.addRow(tr("Window"), self.window_s)
        form.addRow(tr("False unknowns"), self.false_unknown)
        form.addRow(tr("Network steps"), self.steps)
        form.addRow(tr("Seed"), self.seed)
        form.addRow(self.per_channel)
        self.fill(Label(tr("Train a model"), "heading"), form, row(self.rounds, (self.train, 1)))
        self.data.changed.connect(self._suggest_name)
        self._suggest_name()

    def _suggest_name(self) -> None:
        self.name.setPlaceholderText(self.data.suggested_name)

    @property
    def model_name(self) -> str:
        return self.name.text().strip() or self.data.suggested_name

    @property
    def recipe(self) -> Recipe:
        method, preset = self.method.currentData().split()
        return Recipe(
            method=method,
            preset=preset,
            window_s=self.window_s.value() or None,
            per_channel=self.per_channel.isChecked(),
            false_unknown_rate=self.false_unknown.value() / 100,
            seed=self.seed.value(),
            steps=self.steps.value() or None,
        )
