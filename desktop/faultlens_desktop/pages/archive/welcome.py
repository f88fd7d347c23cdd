"""What the Archive page shows until a file is open."""

from collections.abc import Callable

from faultlens.core.text import tr
from faultlens_desktop.widgets.parts import Button
from faultlens_desktop.widgets.prompt import Prompt


class Welcome(Prompt):
    def __init__(
        self, on_open: Callable[[], None], on_batch: Callable[[], None], on_demo: Callable[[], None]
    ) -> None:
        self.open = Button(tr("Open a recording…"), on_open, "folder-open-outline", primary=True)
        self.batch = Button(tr("Scan a folder"), on_batch, "folder-search-outline")
        self.demo = Button(tr("Try the simulated demo plant"), on_demo, "factory")
        detail = tr(
            "HDF5, MAT, TDMS, UFF58, WAV, NumPy, CSV or a workbook, or a folder of snapshots.\n"
            "FaultLens only reads it. It never changes or locks the file."
        )
        super().__init__(tr("Drop a recording here"), detail, self.open, self.batch, self.demo)
