"""The `faultlens-desktop` command."""

import gc
import signal
import sys
from argparse import ArgumentParser
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from faultlens.core.log import LOG, start_log
from faultlens.core.text import tr, translate_argparse
from faultlens_desktop.app.system import is_under_wine, what_qt_lacks

if TYPE_CHECKING:  # Qt is imported only once it is known to load
    from PySide6.QtWidgets import QApplication

    from faultlens_desktop.app.window import MainWindow

_FIRST_PAINT_MS = 100  # the other pages are prepared after it
# A paint takes the interpreter lock hundreds of times, and a busy worker keeps it for this long.
_TURN_S = 0.00002


def main() -> int:
    translate_argparse()
    parser = ArgumentParser(prog="faultlens-desktop")
    parser.add_argument("files", type=Path, nargs="*", metavar="FILE")
    parser.add_argument("--demo", action="store_true", help=tr("open the simulated demo plant"))
    parser.add_argument("--workspace", type=Path, metavar="DIR", help=tr("default: the app's own"))
    parser.add_argument(
        "--picture",
        type=Path,
        metavar="OUT.png",
        help=tr("once all is open, save a picture of the window and close it"),
    )
    options = parser.parse_args()
    start_log("the app")
    if lack := what_qt_lacks():
        print(lack, file=sys.stderr)
        return 1
    application, window = start(bool(options.files or options.demo), options.workspace)
    window.open_files(options.files)
    if options.demo:
        window.open_demo()
    if options.picture:
        from faultlens_desktop.app.picture import take_picture

        take_picture(window, options.picture)
    return application.exec()


_modules_frozen = 0


def _collect_garbage_if_due() -> None:
    global _modules_frozen
    if (
        len(sys.modules) != _modules_frozen
    ):  # what an import makes stays, and is slow to look through
        _modules_frozen = len(sys.modules)
        gc.freeze()
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if all(due) else 1 if due[1] else 0)


def start(
    opens_a_file: bool = False, workspace: Path | None = None
) -> "tuple[QApplication, MainWindow]":
    # Python collects on whichever thread is busy, but a Qt object must die on the GUI thread.
    gc.disable()
    sys.setswitchinterval(_TURN_S)
    if opens_a_file:
        from faultlens.io.probe import PROBE

        PROBE.warm_up()  # it loads HDF5 while this process loads Qt
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from faultlens_desktop.app.speech import speak_the_language
    from faultlens_desktop.app.window import MainWindow

    if is_under_wine():  # Qt aborts when it asks Wine 8 for the desktop's colours
        QApplication.setDesktopSettingsAware(False)
    application = QApplication(sys.argv[:1])
    application.setApplicationName("FaultLens")
    application.setStyle("Fusion")
    speak_the_language(application)
    window = MainWindow(workspace)
    collector = QTimer(window, interval=500)
    collector.timeout.connect(_collect_garbage_if_due)
    collector.start()

    def show_fault(
        kind: type[BaseException], error: BaseException, at: TracebackType | None
    ) -> None:
        LOG.error("the window met a fault", exc_info=(kind, error, at))
        window.page.banner.show_error(
            tr("FaultLens met a fault of its own: {error!r}", error=error)
        )

    sys.excepthook = show_fault
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: QTimer.singleShot(0, application.quit))
    window.show()
    QTimer.singleShot(_FIRST_PAINT_MS, window, window.deck.prepare)
    return application, window
