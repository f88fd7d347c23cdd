"""The ways from one page to another, since pages do not know each other."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from faultlens.core.alarms import Alarm
from faultlens.core.text import tr
from faultlens.jobs.workspace.standing import Standing
from faultlens_desktop.pages.table_page import TablePage

if TYPE_CHECKING:
    from faultlens_desktop.app.window import MainWindow


def join(window: "MainWindow", name: str) -> None:
    """Connect a page that has just been made to the others."""
    if name == "overview":
        window.overview.file_wanted.connect(partial(ask_for_files, window))
        window.overview.evidence_wanted.connect(partial(_show_evidence, window))
        window.overview.machine_wanted.connect(partial(_add_a_machine, window))
        window.overview.demo_wanted.connect(partial(_watch_the_demo, window))
    elif name == "review":
        window.review.demo_wanted.connect(partial(_watch_the_demo, window))
    elif name == "archive":
        window.archive.demo_wanted.connect(window.open_demo)
        window.archive.signals.file_opened.connect(window.settings.add_recent_file)
        window.archive.signals.file_opened.connect(lambda: _show_a_folder_as_a_trend(window))
        window.archive.recent.aboutToShow.connect(partial(_list_recent_files, window))
        window.archive.analysis_wanted.connect(partial(window.visit, "analysis"))
    elif name == "analysis":
        window.analysis.file_wanted.connect(partial(ask_for_files, window))


def ask_for_files(window: "MainWindow") -> None:
    window.visit("archive", lambda: window.archive.ask_for_files())


def ask_for_what_the_page_takes(window: "MainWindow") -> None:
    if isinstance(window.page, TablePage):
        window.page.open.click()
    else:
        ask_for_files(window)


def show_alarm(window: "MainWindow", alarm: Alarm | None) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.activateWindow()
    window.visit("live", lambda: window.live.show_alarm(alarm) if alarm else None)


def _show_a_folder_as_a_trend(window: "MainWindow") -> None:
    if window.archive.info and window.archive.info.snapshots and not window.archive.is_importing:
        window.visit("analysis", lambda: window.analysis.show_the_trend())


def _watch_the_demo(window: "MainWindow") -> None:
    window.visit("live", lambda: window.live.start_the_demo())


def _add_a_machine(window: "MainWindow") -> None:
    window.visit("live", lambda: window.live.edit_asset(None))


def _show_evidence(window: "MainWindow", standing: Standing) -> None:
    def show_the_machine() -> None:
        window.live.show_asset(standing.id)
        if standing.alarms:
            window.live.show_alarm(standing.alarms[0])

    def show_its_queue(_: object) -> None:
        window.review.show_asset(standing.id)
        window.turn_to(window.review)

    if standing.kind == "transformer":
        window.visit("transformers", lambda: window.transformers.show_transformer(standing.id))
    elif standing.kind == "chargers":
        window.visit("chargers", lambda: window.chargers.show_fleet(standing.name))
    elif standing.kind == "machine" and standing.grade != "review":
        window.visit("live", show_the_machine)
    else:
        window.deck.when_ready("review", show_its_queue)


def _list_recent_files(window: "MainWindow") -> None:
    menu, signals = window.archive.recent, window.archive.signals
    menu.clear()
    for file in window.settings.recent_files:
        menu.addAction(str(file).replace("&", "&&"), partial(signals.open_file, file))
    menu.addSeparator()
    menu.addAction(tr("The simulated demo plant"), window.open_demo)
