"""An asset's alarm limits."""

import re

from PySide6.QtWidgets import QCheckBox, QLineEdit

from faultlens.core.assets import Limits
from faultlens.core.text import tr
from faultlens_desktop.pages.live.fields import Field, Fields
from faultlens_desktop.widgets.parts import choice, row, tip


def _fields() -> list[Field]:
    none, found = tr("no limit"), tr("found by itself")
    rate = tr("This many bursts within this time raise an alarm, however small they are.")
    return [
        Field(
            "trigger_db",
            tr("Least rise of a burst (dB)"),
            hint=tr("Over the usual peaks. Raise it to catch fewer bursts."),
        ),
        Field(
            "floor",
            tr("Least peak of a burst"),
            "0.002 g",
            hint=tr("Anything smaller is never a burst."),
        ),
        Field(
            "impact_db",
            tr("Large impact (dB)"),
            hint=tr("One burst this far above the background's RMS raises an alarm."),
        ),
        Field(
            "impact_peak",
            tr("Large impact's peak"),
            none,
            hint=tr("One burst with this peak raises an alarm."),
        ),
        Field("rate_events", tr("Too many bursts"), hint=rate),
        Field("rate_s", tr("…within (s)"), hint=rate),
        Field(
            "persistence_s",
            tr("A change must last (s)"),
            hint=tr("A fault, an unknown state or a high level must last this long to alarm."),
        ),
        Field(
            "level_rms",
            tr("Highest RMS"),
            none,
            hint=tr("A level that stays above this raises an alarm."),
        ),
        Field(
            "stopped_rms",
            tr("Stopped below RMS"),
            found,
            hint=tr("Below this on every sensor, the machine counts as stopped and is not judged."),
        ),
        Field(
            "stale_s",
            tr("Stale after (s)"),
            found,
            hint=tr("No new data for this long raises an alarm."),
        ),
    ]


class LimitsForm(Fields):
    def __init__(self) -> None:
        super().__init__(*_fields())
        self.bursts = QCheckBox(tr("Catch bursts"))
        self.steady = QCheckBox(tr("Judge steady running"))
        self.zone, self.harmless = choice(tr("Alarm from zone"), 3), QLineEdit()
        self.zone.addItems(list("BCD"))
        self.zone.setToolTip(tip(tr("A severity zone. It needs a unit and a machine group.")))
        self.harmless.setPlaceholderText(tr("classes, with ; between"))
        self.harmless.setToolTip(tip(tr("Classes of the model that raise no alarm.")))
        self.form.insertRow(0, row(self.bursts, self.steady))
        self.form.addRow(tr("Alarm from zone"), self.zone)
        self.form.addRow(tr("Harmless classes"), self.harmless)

    def show_limits(self, limits: Limits) -> None:
        self.show_values(limits)
        self.bursts.setChecked(limits.bursts)
        self.steady.setChecked(limits.steady)
        self.zone.setCurrentText(limits.zone)
        self.harmless.setText("; ".join(limits.harmless))

    def limits(self) -> Limits:
        names = map(str.strip, re.split("[;\uff1b]", self.harmless.text()))
        return Limits().changed(
            **{name: value for name, value in self.values().items() if value is not None},
            bursts=self.bursts.isChecked(),
            steady=self.steady.isChecked(),
            zone=self.zone.currentText(),
            harmless=list(filter(None, names)),
        )
