"""Boxes for numbers."""

from PySide6.QtWidgets import QDoubleSpinBox


class NumberBox(QDoubleSpinBox):
    """Keeps many decimals, and shows only those in use."""

    def __init__(self, name: str, maximum: float, suffix: str = "", at_zero: str = "") -> None:
        super().__init__(decimals=9)
        self.setKeyboardTracking(False)
        self.setRange(0, maximum)
        self.setAccessibleName(name)
        self.setSuffix(suffix)
        self.setSpecialValueText(at_zero)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setMinimumWidth(70)

    def textFromValue(self, value: float) -> str:
        return f"{value:.9f}".rstrip("0").rstrip(".").replace(".", self.locale().decimalPoint())

    def show_value(self, value: float) -> None:
        """Set the value without it counting as the user's doing."""
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)
