"""Choosing a bearing or a kind of machine from the catalogue, and editing it there."""

from collections.abc import Callable
from dataclasses import astuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from faultlens.core.errors import InputError
from faultlens.core.machinery import Bearing, Zones
from faultlens.core.text import tr
from faultlens.jobs.catalogue import EditCatalogueSpec
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import Button, choice, row


class CatalogueBox(QWidget):
    """The numbers count as they are typed. Saving them is only for next time."""

    def __init__(self, page: Page, kind: type[Bearing | Zones], then: Callable[[], None]) -> None:
        super().__init__()
        self._page, self._kind, self._then = page, kind, then
        title = tr("Bearing") if kind is Bearing else tr("Machine")
        names = (
            (tr("Elements"), tr("Element diameter"), tr("Pitch diameter"), tr("Contact angle (°)"))
            if kind is Bearing
            else (tr("A/B (mm/s)"), tr("B/C (mm/s)"), tr("C/D (mm/s)"))
        )
        self.box, self.name = choice(title, 6), QLineEdit()
        self.numbers = [NumberBox(name, 1e6) for name in names]
        self.save, self.remove = Button(tr("Save"), self._save), Button(tr("Remove"), self._remove)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(3)
        form.addRow(title, self.box)
        for name, box in zip(names, self.numbers, strict=True):
            form.addRow(name, box)
            box.valueChanged.connect(lambda: then())
        form.addRow(tr("Name"), self.name)
        form.addRow(row(self.remove, self.save))
        self.box.currentIndexChanged.connect(self._on_chosen)
        page.shelf.catalogue_changed.connect(self._list)
        self._list()

    @property
    def _entries(self) -> tuple[Bearing | Zones, ...]:
        catalogue = self._page.shelf.catalogue
        return catalogue.bearings if self._kind is Bearing else catalogue.zones

    def _list(self) -> None:
        with QSignalBlocker(self.box):
            self.box.clear()
            self.box.addItems([tr("none"), *(entry.name for entry in self._entries)])
            self.box.setCurrentIndex(max(0, self.box.findText(self.name.text().strip())))
        self.remove.setEnabled(self.box.currentIndex() > 0)

    def _on_chosen(self, index: int) -> None:
        entry = self._entries[index - 1] if index else None
        values = (
            entry.limits if isinstance(entry, Zones) else astuple(entry)[1:] if entry else (0,) * 4
        )
        for box, value in zip(self.numbers, values, strict=False):
            box.show_value(value)
        self.name.setText(entry.name if entry else "")
        self.remove.setEnabled(entry is not None)
        self._then()

    @property
    def entry(self) -> Bearing | Zones | None:
        """Raises if the numbers cannot be."""
        name = self.name.text().strip()
        first, second, third, *rest = (box.value() for box in self.numbers)
        if not (first or second or third):
            return None
        return (
            Bearing(name, round(first), second, third, *rest)
            if rest
            else Zones(name, (first, second, third))
        )

    def _save(self) -> None:
        self._page.banner.clear()
        try:
            if not (entry := self.entry):
                raise InputError(tr("Type its numbers and its name, and then press Save."))
            self._page.shelf.edit_catalogue(self._page.banner, EditCatalogueSpec(put=entry))
        except InputError as error:
            self._page.banner.show_error(str(error))

    def _remove(self) -> None:
        """Its numbers stay in the boxes, so that Save brings it back."""
        entry = self._entries[self.box.currentIndex() - 1]
        self._page.shelf.edit_catalogue(self._page.banner, EditCatalogueSpec(remove=entry))
