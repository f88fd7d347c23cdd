"""A transformer's own facts: its name, age, voltage and degassings."""

from collections.abc import Callable
from datetime import date
from typing import Any

import numpy as np
from PySide6.QtCore import QDate, Signal
from PySide6.QtWidgets import QDateEdit, QFormLayout, QLineEdit, QSpinBox, QWidget

from faultlens.core.gases import Transformer
from faultlens.core.text import tr
from faultlens.jobs.dga.upkeep import EditSpec, RemoveSpec, edit_transformer, remove
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.confirming import ConfirmingButton
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import Button, Label, choice, column, row


class Upkeep(QWidget):
    changed = Signal(int)  # the transformer to show, or 0

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._plant, self._lane = page.shelf.plant, page.errands
        self._clear: Callable[[], None] = page.banner.clear
        self._own = Transformer("")
        self.name, self.built = QLineEdit(), QSpinBox(maximum=9999)
        self.built.setSpecialValueText(tr("unknown"))
        self.built.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.voltage = NumberBox(tr("Voltage"), 1500, " kV", tr("unknown"))
        self.name.setToolTip(tr("The name of another transformer joins the two"))
        self.save = Button(tr("Save"), self._save)
        self.day = QDateEdit(QDate.currentDate())
        self.day.setCalendarPopup(True)
        self.day.setDisplayFormat("yyyy-MM-dd")
        self.degassings = choice(tr("Recorded"), 11)
        self.record = Button(
            tr("Record a degassing"), lambda: self._edit(degassed_on=self.day.date().toPython())
        )
        self.take_back = Button(
            tr("Take it back"), lambda: self._edit(not_degassed_on=self.degassings.currentData())
        )
        self.remove = ConfirmingButton(
            tr("Remove this transformer"),
            tr("Press again to remove it, with its samples"),
            self.remove_sample,
        )
        form = QFormLayout()
        form.addRow(tr("Name"), row((self.name, 1), None))
        form.addRow(tr("Year built"), row(self.built, None))
        form.addRow(tr("Voltage"), row(self.voltage, None))
        form.addRow("", row(self.save, None))
        form.addRow(
            Label(tr("Changes and rates restart with the first sample after a degassing."), "muted")
        )
        form.addRow(tr("Degassed on"), row(self.day, self.record, None))
        form.addRow(tr("Recorded"), row(self.degassings, self.take_back, None))
        self.setLayout(column(form, None, row(self.remove, None)))

    def show_transformer(self, own: Transformer) -> None:
        self.setEnabled(bool(own.id))
        if own == self._own:  # what is being typed stays
            return
        self._own = own
        self.remove.disarm()
        self.name.setText(own.name)
        self.built.setValue(int(own.built_year or 0))
        self.voltage.show_value(own.voltage_kv or 0)
        self.degassings.clear()
        days: list[date] = (
            np.array(own.degassed_at, "datetime64[s]").astype("datetime64[D]").tolist()
        )
        for day in reversed(days):
            self.degassings.addItem(day.isoformat(), day)
        self.take_back.setEnabled(bool(days))

    def _edit(self, **changes: Any) -> None:
        self._clear()
        spec = EditSpec(self._plant.folder, self._own.name, self._plant.who, **changes)
        self._lane.start(edit_transformer, spec, self.changed.emit)

    def _save(self) -> None:
        facts = {
            "new_name": (self.name.text(), self._own.name),
            "built_year": (self.built.value(), int(self._own.built_year or 0)),
            "voltage_kv": (self.voltage.value(), self._own.voltage_kv or 0),
        }
        if changes := {fact: new for fact, (new, old) in facts.items() if new != old}:
            self._edit(**changes)

    def remove_sample(self, sample_id: int | None = None) -> None:
        """None is all of them, and their transformer."""
        spec = RemoveSpec(self._plant.folder, self._own.name, self._plant.who, sample_id)
        self._lane.start(remove, spec, lambda _: self.changed.emit(0))
