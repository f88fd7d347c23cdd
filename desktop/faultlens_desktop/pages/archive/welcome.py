"""The Archive page before any file is open."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from faultlens.core.text import tr
from faultlens_desktop.widgets.parts import Button, Label, Panel, row


class Welcome(Panel):
    def __init__(self, on_open: Callable[[], None], on_demo: Callable[[], None]) -> None:
        super().__init__()
        title = Label(tr("Drop an HDF5 archive here"), "title")
        promise = Label(tr("FaultLens only reads it. It never changes or locks the file."), "muted")
        for label in (title, promise):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        promise.setContentsMargins(0, 0, 0, 12)
        self.open = Button(tr("Open an archive…"), on_open, "folder-open-outline", primary=True)
        self.demo = Button(tr("Try the simulated demo plant"), on_demo, "factory")
        self.fill(None, title, promise, row(None, self.open, self.demo, None), None)
