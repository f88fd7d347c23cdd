import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from faultlens_desktop.app.window import MainWindow
from operator_at_the_window import Operator


@pytest.fixture
def open_window(qtbot):
    """Windows end with no job running, and are collected on this thread, as in the app."""
    windows = []

    def open_window():
        windows.append(MainWindow())
        windows[-1].resize(1366, 768)
        with qtbot.waitExposed(windows[-1]):
            windows[-1].show()
        operator = Operator(qtbot, windows[-1])
        operator.wait()
        return operator

    gc.disable()
    yield open_window
    for window in windows:
        window.close()
        qtbot.waitUntil(lambda window=window: not window.jobs.running)
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    windows.clear()
    gc.collect()
    gc.enable()


@pytest.fixture
def user(open_window):
    return open_window()
