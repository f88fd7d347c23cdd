"""The fleet, worst first, beside the transformer that is chosen."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from faultlens.core.text import tr, tr_count
from faultlens.dga.assessment import Assessment
from faultlens.jobs.dga.diagnose import GasTable
from faultlens.jobs.dga.fleet import Fleet, PortraitSpec, load_fleet, portray
from faultlens.jobs.dga.register import ImportSpec, UndoSpec, take_typed_sample, undo_import
from faultlens.reports.dga.portrait import Portrait
from faultlens.reports.dga.wording import fleet_header, fleet_row
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.transformers.detail import Detail
from faultlens_desktop.pages.transformers.sample_form import SampleForm
from faultlens_desktop.pages.transformers.status_look import status_look
from faultlens_desktop.widgets.confirming import ConfirmingButton
from faultlens_desktop.widgets.parts import (
    ElidedLabel,
    Label,
    Panel,
    SimulatedBadge,
    column,
    row,
    splitter,
)
from faultlens_desktop.widgets.row_table import Cells, RowTable

_MOST_OFFERED = 2000


class FleetView(QWidget):
    changed = Signal()

    def __init__(self, page: Page, detail: Detail) -> None:
        super().__init__()
        self._plant, self._banner = page.shelf.plant, page.banner
        self._loading, self._portraying, self._typing = page.lane(), page.lane(), page.lane()
        self.fleet: Fleet | None = None
        self._wanted: set[int] = set()  # ids, of which the worst is to be shown
        self._errands, self._is_mixed = page.errands, False
        widths = dict(zip(fleet_header(), (13, 0, 22, 17), strict=True))
        self.table = RowTable[int](tr("Transformers"), widths, self._words, int)
        self.table.chosen_changed.connect(self._on_chosen)
        self.find_box = QLineEdit(placeholderText=tr("Find a transformer"), clearButtonEnabled=True)
        self.find_box.setFixedWidth(22 * self.fontMetrics().horizontalAdvance("0"))
        self.find_box.textChanged.connect(self._list)
        self.count, self.detail = Label(role="muted"), detail
        self.form, self._left = SampleForm(self._diagnose, self.close_form), QStackedWidget()
        self.simulated, self.last_import = SimulatedBadge(), ElidedLabel(role="muted")
        self.undo = ConfirmingButton(
            tr("Undo this import"), tr("Press again to undo it"), self._undo
        )
        above = row((self.count, 1), self.simulated, self.find_box)
        self._left.addWidget(Panel(above, self.table, row((self.last_import, 1), self.undo)))
        self._left.addWidget(self.form)
        self.setLayout(column(splitter("transformers", {self._left: 610, self.detail: 650})))
        self.detail.sample_chosen.connect(self._portray)
        self.detail.upkeep.changed.connect(self.reload)

    @property
    def is_typing(self) -> bool:
        return self._left.currentWidget() is self.form

    def reload(self, *ids: int) -> None:
        if wanted := set(filter(None, ids)):
            self._wanted = wanted
            self.find_box.clear()
        on_done = partial(self._on_fleet, bool(wanted))
        self._loading.drop().start(load_fleet, self._plant.folder, on_done)

    def look_again(self) -> None:
        if not self._loading.busy:
            self.reload()

    def _on_fleet(self, is_asked_for: bool, fleet: Fleet | None) -> None:
        if fleet is not self.fleet or is_asked_for:
            self.table.show_items(())
            self.fleet = fleet
            self._show_origins()
            self._list()
        self.changed.emit()

    def _show_origins(self) -> None:
        every = self.fleet.assessment.samples.transformers if self.fleet else ()
        marks = {own.simulated for own in every}
        self._is_mixed = len(marks) > 1
        self.simulated.setVisible(marks == {True})
        file = self.fleet.last_import if self.fleet else ""
        self.last_import.setText(file and tr("Last imported: {file}", file=file))
        self.undo.disarm()
        self.undo.setVisible(bool(file))
        self.undo.setEnabled(True)

    def _undo(self) -> None:
        def on_done(words: str) -> None:
            self._banner.show_notice(words)
            self.reload()

        assert self.fleet
        self._banner.clear()
        self.undo.setEnabled(False)  # until it names the import that it would undo next
        self._errands.start(
            undo_import,
            UndoSpec(self._plant.folder, self._plant.who, self.fleet.last_import),
            on_done,
            on_abort=self._show_origins,
            title=tr("Undoing the import"),
        )

    def _words(self, latest: int) -> Cells:
        assert self.fleet
        found = self.fleet.assessment
        return Cells(fleet_row(found, latest, self._is_mixed), *status_look(found, latest))

    def _list(self) -> None:
        rows = self.fleet.named_like(self.find_box.text()) if self.fleet else []
        by_id = self.fleet.latest_by_id if self.fleet else {}
        wanted = next((latest for own, latest in by_id.items() if own in self._wanted), None)
        chosen = wanted if wanted in rows else next(iter(rows), None)
        self.table.show_items(rows, choose=chosen)
        self.count.setText(
            tr_count("{count} transformer", "{count} transformers, worst first", len(rows))
        )
        if not self.is_typing:
            self._on_chosen()

    def _on_chosen(self) -> None:
        if self.fleet and self.table.chosen:
            self._wanted = {self.fleet.assessment.samples.owner(self.table.chosen[0]).id}
            self._portray(self.fleet.assessment, self.table.chosen[0])
        else:
            self._portraying.drop()
            self._show(None)

    def _portray(self, found: Assessment, sample: int) -> None:
        self._portraying.drop().start(portray, PortraitSpec(found, sample), self._show)

    def _show(self, portrait: Portrait | None) -> None:
        self.detail.show_portrait(portrait)
        self.changed.emit()

    def open_form(self) -> None:
        transformers = self.fleet.assessment.samples.transformers if self.fleet else ()
        self._left.setCurrentWidget(self.form)
        self.form.begin(sorted(own.name for own in transformers[:_MOST_OFFERED]))
        self._portraying.drop()
        self._show(None)

    def close_form(self) -> None:
        self._left.setCurrentIndex(0)
        self._on_chosen()

    def _diagnose(self, table: GasTable) -> None:
        self._banner.clear()
        self._show(None)
        spec = ImportSpec(self._plant.folder, table, self._plant.who)
        self._typing.start(take_typed_sample, spec, self._on_typed)

    def _on_typed(self, portrait: Portrait) -> None:
        self._show(portrait)
        if portrait.transformer.id:
            self._banner.show_notice(tr("The sample is kept."))
            self.reload(portrait.transformer.id)
