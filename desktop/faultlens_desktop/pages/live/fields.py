"""A form whose lines are the fields of some settings."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from faultlens.core.numbers import parse_number
from faultlens_desktop.widgets.parts import tip


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    if_empty: str = ""  # what FaultLens does then
    is_text: bool = False
    hint: str = ""


class Fields(QWidget):
    def __init__(self, *fields: Field) -> None:
        super().__init__()
        self._fields, self.boxes = fields, {field.name: QLineEdit() for field in fields}
        self._shown: dict[str, tuple[str, Any]] = {}
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setVerticalSpacing(4)
        for field in fields:
            self.boxes[field.name].setPlaceholderText(field.if_empty)
            self.boxes[field.name].setToolTip(tip(field.hint) if field.hint else "")
            self.form.addRow(field.label, self.boxes[field.name])

    def show_values(self, settings: object) -> None:
        for name, box in self.boxes.items():
            value = getattr(settings, name)
            box.setText(
                f"{value:.10g}" if isinstance(value, float) else "" if value is None else str(value)
            )
            self._shown[name] = box.text(), value

    def _value(self, field: Field) -> Any:
        typed, (text, value) = self.boxes[field.name].text().strip(), self._shown[field.name]
        if typed == text:
            return value
        return (typed or None) if field.is_text or not typed else parse_number(typed, field.label)

    def values(self) -> dict[str, Any]:
        return {field.name: self._value(field) for field in self._fields}
