"""Where an asset's signal comes from."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from faultlens.core.assets import FeedSettings
from faultlens.core.recording import parse_layout
from faultlens.core.text import tr
from faultlens.io.archives import ALL_SUFFIXES, HDF5_SUFFIXES
from faultlens_desktop.pages.live.fields import Field, Fields
from faultlens_desktop.widgets.file_dialogs import ask_for_folder, ask_to_open
from faultlens_desktop.widgets.parts import IconButton, Label, choice, row


class SourceForm(Fields):
    def __init__(self) -> None:
        own = tr("as the source says")
        super().__init__(
            Field("speed", tr("Times real time")),
            Field("seconds", tr("Length (s)"), tr("endless")),
            Field("signal", tr("Signal"), tr("the likeliest"), is_text=True),
            Field("channel", tr("Channel, from 0"), tr("all")),
            Field("sample_rate_hz", tr("Rate (Hz)"), own),
            Field("unit", tr("Unit"), own, is_text=True),
            Field("sensitivity_mv", tr("Sensor (mV)"), tr("for a signal in volts")),
        )
        self.kind, self.address, self.axes = choice(tr("Source"), 14), QLineEdit(), QLineEdit()
        self._help = Label(role="muted", wrap=True)
        kinds = {
            "folder": (tr("Watched folder"), tr("Each file is read once, when it is whole.")),
            "growing": (tr("Growing HDF5 file"), tr("Another program appends to it.")),
            "replay": (tr("Replay of an archive"), tr("A speed of 0 is as fast as can be.")),
            "mqtt": (
                tr("MQTT broker"),
                tr("Give it as mqtt://HOST:PORT/TOPIC. FaultLens connects once you start."),
            ),
            "demo": (
                tr("Simulated demo plant"),
                tr("Its scene: tour, healthy, storm, or a class."),
            ),
        }
        self._helps = {kind: words for kind, (_, words) in kinds.items()}
        for kind, (name, _) in kinds.items():
            self.kind.addItem(name, kind)
        self.browse = IconButton("folder-open-outline", tr("Choose…"), self._browse)
        self.axes.setPlaceholderText(tr("as found"))
        self.form.insertRow(0, tr("Source"), self.kind)
        self.form.insertRow(1, tr("Where"), row((self.address, 1), self.browse))
        self.form.insertRow(2, self._help)
        self.form.addRow(tr("Layout"), self.axes)
        self.kind.currentIndexChanged.connect(self._on_kind)
        self.show_settings(FeedSettings())

    def _on_kind(self) -> None:
        kind = self.kind.currentData()
        self._help.setText(self._helps[kind])
        self.browse.setVisible(kind not in ("mqtt", "demo"))
        is_file = kind not in ("mqtt", "demo")
        needed = {"speed": kind in ("replay", "demo"), "seconds": kind == "demo", "signal": is_file}
        for name, box in self.boxes.items():
            self.form.setRowVisible(box, needed.get(name, kind != "demo"))
        self.form.setRowVisible(self.axes, is_file)

    def _browse(self) -> None:
        def take(path: Path) -> None:
            self.address.setText(str(path))

        if (kind := self.kind.currentData()) == "folder":
            ask_for_folder(self, tr("Watched folder"), take)
        else:
            ask_to_open(
                self, tr("Recordings"), HDF5_SUFFIXES if kind == "growing" else ALL_SUFFIXES, take
            )

    def show_settings(self, settings: FeedSettings) -> None:
        self._settings = settings
        self.show_values(settings)
        self.kind.setCurrentIndex(self.kind.findData(settings.kind))
        self.address.setText(settings.address)
        self.axes.setText(",".join(settings.layout or ()))
        self._on_kind()

    def settings(self) -> FeedSettings:
        layout = parse_layout(axes) if (axes := self.axes.text().strip()) else None
        where = {"kind": self.kind.currentData(), "address": self.address.text().strip()}
        return self._settings.changed(**self.values(), **where, layout=layout)
