"""Backing the workspace up, and restoring it."""

from datetime import date
from pathlib import Path

from faultlens.core.text import tr
from faultlens.jobs.workspace.upkeep import BackupSpec, back_up, restore
from faultlens.store.workspace.backup import SUFFIX
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.file_dialogs import ask_to_open, ask_to_save


def ask_to_back_up(page: Page) -> None:
    def save(path: Path) -> None:
        spec = BackupSpec(page.shelf.plant.folder, path, page.shelf.plant.who)
        page.errands.start(back_up, spec, page.report_saved, title=tr("Backing up"))

    ask_to_save(page, tr("Backups"), f"faultlens-{date.today()}{SUFFIX}", save)


def ask_to_restore(page: Page) -> None:
    plant = page.shelf.plant

    def on_done(kept: Path | None) -> None:
        plant.follow()
        page.banner.show_notice(tr("Restored. Start each asset that should be monitored."))
        if kept:
            page.banner.show_notice(tr("The workspace as it was is kept in {file}.", file=kept))

    def begin(path: Path) -> None:
        page.banner.clear()
        plant.let_go()
        spec = BackupSpec(plant.folder, path, plant.who)
        page.errands.start(restore, spec, on_done, on_abort=plant.follow, title=tr("Restoring"))

    ask_to_open(page, tr("Backups"), (SUFFIX,), begin)
