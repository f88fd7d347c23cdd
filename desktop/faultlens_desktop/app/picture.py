"""A picture of the window once it has settled, for support and for the self-test."""

import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from faultlens.core.errors import InputError
from faultlens.core.output import replacing
from faultlens.core.text import tr
from faultlens_desktop.app.window import MainWindow

_LOOK_MS, _IDLE_LOOKS = 100, 4


def take_picture(window: MainWindow, out: Path) -> None:
    """The app then ends, with a failure if the page shows an error."""
    idle, timer = 0, QTimer(window, interval=_LOOK_MS)

    def look() -> None:
        nonlocal idle
        if (idle := idle + 1 if window.is_idle else 0) < _IDLE_LOOKS:
            return
        timer.stop()
        errors = list(window.page.banner.errors)
        try:
            with replacing(out) as draft:
                if not window.grab().save(str(draft), "PNG"):
                    raise InputError(
                        tr("{file}: cannot be written: {cause}.", file=out, cause="PNG")
                    )
        except InputError as error:
            errors.append(str(error))
        if errors and sys.stderr:
            print(*errors, sep="\n", file=sys.stderr)
        window.close()
        QApplication.exit(bool(errors))

    timer.timeout.connect(look)
    timer.start()
