"""Boxes for what the user says of files, the same in every form."""

from PySide6.QtWidgets import QComboBox

from faultlens.core.limits import MAX_RATE_HZ
from faultlens.core.text import tr
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import choice


def typed_choice(name: str, when_empty: str, *offers: str, characters: int = 6) -> QComboBox:
    """It starts empty, and never completes what is typed."""
    box = choice(name, characters, editable=True)
    box.addItems(offers)
    box.setCurrentIndex(-1)
    box.setCompleter(None)  # type: ignore[arg-type]
    editor = box.lineEdit()
    assert editor
    editor.setPlaceholderText(when_empty)
    return box


def unit_box(when_empty: str) -> QComboBox:
    return typed_choice(tr("Unit"), when_empty, "g", "mg", "m/s²", "mm/s", "in/s", "µm", "V")


def rate_box() -> NumberBox:
    box = NumberBox(tr("Rate (Hz)"), MAX_RATE_HZ, " Hz", tr("rate from the files"))
    box.setToolTip(tr("For files that state no sample rate. It overrules any that do."))
    return box


def sensitivity_hint() -> str:
    return tr("For a file in volts: the millivolts that the sensor gives for each unit")
