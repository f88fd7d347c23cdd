"""One sample, typed in."""

from collections.abc import Callable, Sequence
from datetime import date

from PySide6.QtWidgets import QFormLayout, QLineEdit

from faultlens.core.gases import GASES
from faultlens.core.text import tr
from faultlens.jobs.dga.diagnose import GasTable
from faultlens_desktop.widgets.parts import Button, Label, Panel, choice, row


class SampleForm(Panel):
    def __init__(
        self, on_sample: Callable[[GasTable], None], on_cancel: Callable[[], None]
    ) -> None:
        super().__init__()
        self.transformer, self.date = choice(tr("Transformer"), 18, editable=True), QLineEdit()
        self.gases = {gas: QLineEdit() for gas in GASES}
        self.diagnose = Button(
            tr("Diagnose"), lambda: on_sample(self._table()), "check", primary=True
        )
        self.cancel = Button(tr("Close"), on_cancel)
        form = QFormLayout()
        form.addRow(tr("Transformer"), self.transformer)
        form.addRow(tr("Date"), self.date)
        for gas, box in self.gases.items():
            form.addRow(f"{gas} (µL/L)", box)
            box.returnPressed.connect(self.focusNextChild)
        hint = tr(
            "Leave a gas blank if it was not measured, and type ND if it was below detection. A "
            "sample is kept only if you name its transformer."
        )
        self.fill(
            Label(tr("A sample"), "heading"),
            form,
            Label(hint, "muted", wrap=True),
            row(None, self.cancel, self.diagnose),
            None,
        )

    def begin(self, names: Sequence[str]) -> None:
        self.transformer.clear()
        self.transformer.addItems(["", *names])
        self.date.setText(date.today().isoformat())
        for box in self.gases.values():
            box.clear()
        self.gases[GASES[0]].setFocus()

    def _table(self) -> GasTable:
        cells = {gas: box.text() for gas, box in self.gases.items()}
        return GasTable.typed(cells | {"date": self.date.text()}, self.transformer.currentText())
