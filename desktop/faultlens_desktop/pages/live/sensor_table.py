"""Each channel's name and position."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from faultlens.core.assets import Sensor
from faultlens.core.errors import InputError
from faultlens.core.numbers import parse_number
from faultlens.core.text import tr
from faultlens_desktop.widgets.tables import make_plain


class SensorTable(QTableWidget):
    """It always ends in an empty row, for one more."""

    def __init__(self) -> None:
        super().__init__(1, 4)
        make_plain(self, tr("Sensors"))
        self.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.setShowGrid(True)
        self.verticalHeader().show()
        self.setHorizontalHeaderLabels(
            [tr("Name"), *(tr("{axis} (m)", axis=axis) for axis in "xyz")]
        )
        self.horizontalHeader().setDefaultSectionSize(60)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.cellChanged.connect(lambda row, _: self._grow_to(row + 2))

    def _grow_to(self, rows: int) -> None:
        self.setRowCount(max(rows, self.rowCount()))
        self.setVerticalHeaderLabels(list(map(str, range(self.rowCount()))))

    def show_sensors(self, sensors: Sequence[Sensor]) -> None:
        self.setRowCount(0)
        self._grow_to(len(sensors) + 1)
        self.blockSignals(True)
        for row, sensor in enumerate(sensors):
            for column, text in enumerate(
                [sensor.name, *(f"{at:.10g}" for at in sensor.position_m or ())]
            ):
                self.setItem(row, column, QTableWidgetItem(text))
        self.blockSignals(False)

    def _sensor(self, row: int) -> Sensor:
        name, *place = (
            item.text().strip() if (item := self.item(row, n)) else "" for n in range(4)
        )
        if any(place) and not all(place):
            raise InputError(tr("Channel {number} needs all of x, y and z, or none.", number=row))
        position = [parse_number(text, tr("A position"), "m", ".,") for text in place if text]
        return Sensor().changed(name=name, position_m=position or None)

    def sensors(self) -> list[Sensor]:
        sensors = list(map(self._sensor, range(self.rowCount())))
        while sensors and sensors[-1] == Sensor():
            sensors.pop()
        return sensors
