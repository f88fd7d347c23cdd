"""What the user says of a signal where its file is silent or wrong."""

import re
from dataclasses import replace
from itertools import permutations
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from faultlens.core.errors import InputError
from faultlens.core.numbers import parse_number
from faultlens.core.recording import CHANNELS, RECORDS, SAMPLES, Layout, SignalInfo, Source
from faultlens.core.text import tr
from faultlens.reports.wording import rate_origin
from faultlens_desktop.pages.signal_boxes import sensitivity_hint, typed_choice, unit_box
from faultlens_desktop.widgets.parts import ElidedLabel, choice

_PREFIXES = {"k": 10**3, "K": 10**3, "M": 10**6}
_PREFIXED_RATE = re.compile(r"([\d.,]+)\s*([kKM])(?i:hz)?")


def _layout_text(layout: Layout) -> str:
    words = {RECORDS: tr("records"), CHANNELS: tr("channels"), SAMPLES: tr("samples")}
    return " × ".join(words[axis] for axis in layout)


def _number_text(value: float | None) -> str:
    return f"{value:.10g}" if value else ""


class SignalForm(QWidget):
    edited = Signal(object)  # the Source, with the user's word added
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Source, SignalInfo] | None = None
        self._layouts: list[Layout] = []
        unstated = tr("not stated")
        self.rate, self.unit = typed_choice(tr("Rate (Hz)"), unstated), unit_box(unstated)
        self.speed = typed_choice(tr("Speed (rpm)"), unstated)
        self.sensitivity = typed_choice(tr("Sensor (mV)"), unstated, "10", "100", "500")
        self.sensitivity.setToolTip(sensitivity_hint())
        self.axes = choice(tr("Layout"), 16)  # with no room beside its label, it goes beneath
        self._origin = ElidedLabel(role="muted")
        form = self.rows = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(4)
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        form.addRow(tr("Rate (Hz)"), self.rate)
        form.addRow(self._origin)
        form.addRow(tr("Unit"), self.unit)
        form.addRow(tr("Sensor (mV)"), self.sensitivity)
        form.addRow(tr("Speed (rpm)"), self.speed)
        form.addRow(tr("Layout"), self.axes)
        boxes = (self.rate, self._on_rate), (self.unit, self._on_unit), (self.speed, self._on_speed)
        for box, on_edit in (*boxes, (self.sensitivity, self._on_sensitivity)):
            editor = box.lineEdit()
            assert editor
            editor.editingFinished.connect(on_edit)
            box.activated.connect(on_edit)
        self.axes.activated.connect(self._on_layout)

    def show_signal(self, source: Source, info: SignalInfo) -> None:
        self._shown = source, info
        offered = dict.fromkeys(rate.hz for rate in info.stated_rates)
        self.rate.clear()
        self.rate.addItems([f"{hz:.10g}" for hz in offered])
        self.rate.setCurrentIndex(-1)
        self.rate.setEditText(_number_text(info.sample_rate_hz))
        self.sensitivity.setEditText(_number_text(source.sensitivity_mv))
        self.speed.setEditText(_number_text(info.rpm))
        self._origin.setText(rate_origin(info))
        self.unit.setEditText(info.unit or "")
        orders = permutations((RECORDS, CHANNELS, SAMPLES), len(info.shape))
        self._layouts = [layout for layout in orders if SAMPLES in layout]
        self.axes.clear()
        self.axes.addItems(list(map(_layout_text, self._layouts)))
        self.rows.setRowVisible(self.axes, len(self._layouts) > 1)
        self.axes.setCurrentIndex(self._layouts.index(info.layout))
        self.axes.setToolTip(" × ".join(f"{length:,}" for length in info.shape))

    def _on_rate(self) -> None:
        typed = self.rate.currentText().strip()
        if prefixed := _PREFIXED_RATE.fullmatch(typed):
            number, prefix = prefixed.groups()
            self._on_number(number, "sample_rate_hz", tr("The rate"), "", _PREFIXES[prefix])
        else:
            self._on_number(typed, "sample_rate_hz", tr("The rate"), "hz")

    def _on_speed(self) -> None:
        self._on_number(self.speed.currentText().strip(), "rpm", tr("The speed"), "rpm")

    def _on_sensitivity(self) -> None:
        typed = self.sensitivity.currentText().strip().partition("/")[0]
        self._on_number(typed, "sensitivity_mv", tr("The sensitivity"), "mv")

    def _on_number(self, text: str, field: str, name: str, unit: str, times: int = 1) -> None:
        if not self._shown:
            return
        source, info = self._shown
        if times == 1 and text == _number_text(
            getattr(info, field, None) or getattr(source, field)
        ):
            return
        try:
            value = float(f"{times * parse_number(text, name, unit):.15g}") if text else None
        except InputError as error:
            self.show_signal(*self._shown)
            self.refused.emit(str(error))
            return
        told: dict[str, Any] = {field: value}
        self.edited.emit(replace(source, **told))

    def _on_unit(self) -> None:
        unit = self.unit.currentText().strip() or None
        if self._shown and unit != self._shown[1].unit:
            self.edited.emit(replace(self._shown[0], unit=unit))

    def _on_layout(self, index: int) -> None:
        if self._shown and self._layouts[index] != self._shown[1].layout:
            self.edited.emit(replace(self._shown[0], layout=self._layouts[index], channel=None))
