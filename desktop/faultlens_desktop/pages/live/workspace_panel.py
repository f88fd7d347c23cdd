"""The workspace's settings, its tables as CSV, and its backups."""

from functools import partial
from pathlib import Path
from zoneinfo import available_timezones

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from faultlens.core.text import tr
from faultlens.jobs.workspace.exports import ExportSpec, TableName, export_table
from faultlens.jobs.workspace.upkeep import (
    SettingsSpec,
    change_settings,
)
from faultlens.reports.table_file import TABLE_SUFFIXES
from faultlens_desktop.pages.live.backups import ask_to_back_up, ask_to_restore
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.file_dialogs import ask_to_export
from faultlens_desktop.widgets.numbers import NumberBox
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, choice, column, row


class WorkspacePanel(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._plant = page, page.shelf.plant
        self._settings: tuple[str, int] | None = None
        self.usage, self.who = ElidedLabel(role="muted"), QLineEdit(self._plant.who)
        self.who.setPlaceholderText(tr("your login"))
        self.who.textChanged.connect(lambda name: setattr(self._plant, "who", name))
        self.zone, self.cap = (
            choice(tr("Time zone"), 22, editable=True),
            NumberBox(tr("Disk cap"), 1e5, " GB"),
        )
        self.save = Button(tr("Save"), self._save)
        self.back_up = Button(tr("Back up…"), partial(ask_to_back_up, page))
        self.restore = Button(tr("Restore…"), partial(ask_to_restore, page))
        names: dict[TableName, str] = {
            "events": tr("Events…"),
            "alarms": tr("Alarms…"),
            "trends": tr("Trends…"),
            "log": tr("Log…"),
        }
        self.exports = {
            table: Button(name, partial(self._export, table), "tray-arrow-down")
            for table, name in names.items()
        }
        settings = Label(tr("Time zone")), self.zone, Label(tr("Disk cap")), self.cap, self.save
        self.setLayout(
            column(
                row(Label(tr("Your name, for the log")), self.who, None, *settings),
                row(
                    Label(tr("Export")),
                    *self.exports.values(),
                    None,
                    self.back_up,
                    self.restore,
                ),
                self.usage,
                None,
            )
        )

    def showEvent(self, event: QShowEvent) -> None:
        if not self.zone.count():
            self._page.errands.start(
                lambda *_: sorted(available_timezones()), None, self._list_zones
            )

    def _list_zones(self, names: list[str]) -> None:
        typed = self.zone.currentText()
        self.zone.clear()
        self.zone.addItems(names)
        self.zone.setCurrentText(typed)

    def refresh(self) -> None:
        if not (board := self._plant.board):
            return
        self.usage.setText(
            tr(
                "{folder} holds {used:.2f} GB.",
                folder=self._plant.folder,
                used=board.used_bytes / 1e9,
            )
        )
        if self._settings != (settings := (board.zone.key, board.cap_bytes)):
            self._settings = settings
            self.zone.setCurrentText(board.zone.key)
            self.cap.show_value(board.cap_bytes / 1e9)

    def _save(self) -> None:
        spec = SettingsSpec(
            self._plant.folder, self.zone.currentText(), self.cap.value(), self._plant.who
        )
        self._page.banner.clear()
        self._page.errands.start(
            change_settings, spec, lambda _: self._page.banner.show_notice(tr("Saved."))
        )

    def _export(self, table: TableName) -> None:
        def save(path: Path) -> None:
            spec = ExportSpec(self._plant.folder, table, path)
            self._page.errands.start(
                export_table, spec, self._page.report_saved, title=tr("Exporting")
            )

        ask_to_export(self, table, TABLE_SUFFIXES, save)
