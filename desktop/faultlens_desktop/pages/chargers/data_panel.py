"""What a fleet was made from, and which of its events are faults."""

from collections.abc import Callable
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from faultlens.core.labels import class_key
from faultlens.core.text import tr
from faultlens.jobs.chargers.importing import MOST_UNDONE
from faultlens.jobs.chargers.kept import FleetView
from faultlens.reports.chargers import wording
from faultlens.store.workspace.fleets import Import
from faultlens_desktop.widgets.confirming import ConfirmingButton
from faultlens_desktop.widgets.parts import Button, Label, Panel, row
from faultlens_desktop.widgets.row_table import Cells, RowTable

_MOST_EVENTS = 2000
_NAME = Qt.ItemDataRole.UserRole


class DataPanel(QWidget):
    def __init__(
        self,
        use_faults: Callable[[], None],
        ask_for_faults: Callable[[], None],
        undo: Callable[[Import], None],
        remove: Callable[[], None],
    ) -> None:
        super().__init__()
        self._unlisted: list[str] = []
        self.events = QListWidget()
        widths = dict(zip(wording.import_header(), (17, 19, 11, 11, 0), strict=True))
        self.imports = RowTable[Import](
            tr("Imports"), widths, lambda own: Cells(wording.import_row(own)), lambda own: own.id
        )
        self.imports.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a path ends with its name
        self.imports.chosen_changed.connect(self.offer_undo)
        self.undo = ConfirmingButton(
            tr("Undo this import"),
            tr("Press again to undo it"),
            lambda: undo(self.imports.chosen[0]),
        )
        self.undo.setToolTip(tr("The latest {count} of each kind can be undone", count=MOST_UNDONE))
        self.events.setAccessibleName(tr("Tick the events that are faults"))
        self.use = Button(tr("Forecast these faults"), use_faults, "check", primary=True)
        self.load = Button(tr("Load a list…"), ask_for_faults, "folder-open-outline")
        self.remove = ConfirmingButton(tr("Remove this fleet"), tr("Remove it for good?"), remove)
        heading = Label(tr("Tick the events that are faults"), "heading")
        self._chooser = Panel(heading, self.events, row(self.use, self.load, None))
        imports = Panel(
            Label(tr("Imports"), "heading"), self.imports, row(self.undo, None, self.remove)
        )
        self.setLayout(row((self._chooser, 1), (imports, 2), margin=6))

    @property
    def faults(self) -> tuple[str, ...]:
        """With those that were named but have not yet been logged."""
        items = map(self.events.item, range(self.events.count()))
        ticked = (i.data(_NAME) for i in items if i.checkState() == Qt.CheckState.Checked)
        return (*ticked, *self._unlisted)

    def show_view(self, view: FleetView) -> None:
        listed, faults = dict(islice(view.events.items(), _MOST_EVENTS)), view.kept.faults
        shown, ticked = set(map(class_key, listed)), set(map(class_key, faults))
        self._unlisted = [name for name in faults if class_key(name) not in shown]
        self.events.clear()
        for name, count in listed.items():
            item = QListWidgetItem(f"{name}  ({count:,})", self.events)
            item.setData(_NAME, name)
            is_fault = class_key(name) in ticked
            item.setCheckState(Qt.CheckState.Checked if is_fault else Qt.CheckState.Unchecked)
        self._chooser.setVisible(bool(listed))
        self.remove.disarm()
        self.undo.disarm()
        self.imports.show_items(view.imports, choose=next(iter(view.imports), None))

    def offer_undo(self) -> None:
        chosen = self.imports.chosen if self.imports.isEnabled() else []
        self.undo.setEnabled(any(own.can_be_undone for own in chosen))
