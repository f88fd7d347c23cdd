"""Typing a band of frequencies."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from faultlens.core.analysis import Band
from faultlens.core.text import tr
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import row


class BandBoxes(QWidget):
    """Two frequencies. With neither there is no band, and with no upper one it has no top."""

    def __init__(self, name: str, then: Callable[[], None]) -> None:
        super().__init__()
        self.low = NumberBox(tr("{band}, from", band=name), 1e9, " Hz", tr("from"))
        self.high = NumberBox(tr("{band}, to", band=name), 1e9, " Hz", tr("to"))
        for box in (self.low, self.high):
            box.setMaximumWidth(90)
            box.valueChanged.connect(lambda: then())
        self.setLayout(row(self.low, self.high))

    def band_hz(self, sample_rate_hz: float) -> Band | None:
        low, high = self.low.value(), self.high.value()
        return (low, high or sample_rate_hz / 2) if low or high else None
