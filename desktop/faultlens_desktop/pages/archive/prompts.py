"""What the Archive page shows in place of its plots, and the button that moves things on."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from faultlens.core.recording import SignalInfo
from faultlens.core.text import tr
from faultlens.reports.wording import rate_origin
from faultlens_desktop.widgets.parts import Button, Label, Panel, row


class _Prompt(Panel):
    def __init__(self, title: str, detail: str, *buttons: Button) -> None:
        super().__init__()
        heading, self.detail = Label(title, "title"), Label(detail, "muted", wrap=True)
        for label in (heading, self.detail):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.detail.setContentsMargins(0, 0, 0, 12)
        self.fill(None, heading, self.detail, row(None, *buttons, None), None)


class Welcome(_Prompt):
    def __init__(self, on_open: Callable[[], None], on_demo: Callable[[], None]) -> None:
        self.open = Button(tr("Open an archive…"), on_open, "folder-open-outline", primary=True)
        self.demo = Button(tr("Try the simulated demo plant"), on_demo, "factory")
        promise = tr("FaultLens only reads it. It never changes or locks the file.")
        super().__init__(tr("Drop an HDF5 archive here"), promise, self.open, self.demo)


class RatePrompt(_Prompt):
    """Offers the rate typed for the file before, but never assumes it."""

    def __init__(self, on_same_rate: Callable[[], None]) -> None:
        self.same_rate = Button("", on_same_rate, primary=True)
        super().__init__(tr("What is the sample rate?"), "", self.same_rate)

    def ask(self, info: SignalInfo, earlier_rate_hz: float | None) -> None:
        mend = tr("Type the rate into the Rate box on the left, and press Enter.")
        self.detail.setText(f"{rate_origin(info)}.\n{mend}")
        self.same_rate.setText(tr("Use {hz:,.10g} Hz again", hz=earlier_rate_hz or 0))
        self.same_rate.setVisible(earlier_rate_hz is not None)
