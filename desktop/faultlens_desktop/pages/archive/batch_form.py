"""The choices for scanning a folder."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from faultlens.core.limits import MAX_CHANNELS, MAX_RPM
from faultlens.core.recording import Source
from faultlens.core.text import tr
from faultlens.jobs.scan import ScanSpec
from faultlens_desktop.pages.archive.model_chooser import model_chooser
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.pages.signal_boxes import rate_box, sensitivity_hint, unit_box
from faultlens_desktop.widgets.file_dialogs import ask_for_folder
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import IconButton, row, tip


class BatchForm(QWidget):
    folder_changed = Signal()

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self._shelf = shelf
        self.folder: Path | None = None
        self._name = QLineEdit(readOnly=True, placeholderText=tr("none chosen"))
        self.pick_folder = IconButton(
            "folder-outline", tr("Choose the folder to scan"), self._ask_for_folder
        )
        self.rate, self.unit = rate_box(), unit_box(tr("from the files"))
        self.sensitivity = NumberBox(tr("Sensor (mV)"), 1e9, "", tr("none"))
        self.sensitivity.setToolTip(sensitivity_hint())
        self.speed = NumberBox(tr("Speed"), MAX_RPM, " rpm", tr("from the files"))
        self.signal = QLineEdit(placeholderText=tr("each file's only one"))
        self.channel = QSpinBox(minimum=-1, maximum=MAX_CHANNELS, value=-1)
        self.channel.setSpecialValueText(tr("all"))
        self.scheduler = QLineEdit(placeholderText=tr("none: this computer"))
        self.scheduler.setToolTip(tr("The address of a Dask scheduler, such as tcp://host:8786"))
        self.events = QCheckBox(tr("Also list events"))
        self.events.setToolTip(tr("In a second table. Unknown events join the queue for review."))
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(4)
        form.addRow(tr("Folder"), row((self._name, 1), self.pick_folder))
        form.addRow(tr("Model"), model_chooser(shelf))
        form.addRow(tr("Signal"), self.signal)
        form.addRow(tr("Channel"), self.channel)
        form.addRow(tr("Rate"), self.rate)
        form.addRow(tr("Unit"), self.unit)
        form.addRow(tr("Sensor (mV)"), self.sensitivity)
        form.addRow(tr("Speed"), self.speed)
        form.addRow(tr("Scheduler"), self.scheduler)
        form.addRow(self.events)

    def _ask_for_folder(self) -> None:
        ask_for_folder(self, self.pick_folder.text(), self.use)

    def use(self, folder: Path) -> None:
        if folder == self.folder:
            return
        if self.folder:  # these overrule the files, and were for others
            self.unit.clearEditText()
            for box in (self.rate, self.sensitivity, self.speed):
                box.setValue(0)
        self.folder = folder
        self._name.setText(folder.name or str(folder))
        self._name.setToolTip(tip(str(folder)))
        self.folder_changed.emit()

    def spec(self, out: Path) -> ScanSpec:
        model, finds_events = self._shelf.model, self.events.isChecked()
        assert self.folder
        assert model
        source = Source(
            self.folder,
            self.signal.text().strip("/ ") or None,
            self.channel.value() if self.channel.value() >= 0 else None,
            self.rate.value() or None,
            self.unit.currentText().strip() or None,
            rpm=self.speed.value() or None,
            sensitivity_mv=self.sensitivity.value() or None,
        )
        return ScanSpec(
            (source,),
            model.path,
            out,
            threshold=self._shelf.threshold_of(model),
            finds_events=finds_events,
            workspace=self._shelf.plant.folder if finds_events else None,
            scheduler=self.scheduler.text().strip() or None,
        )
