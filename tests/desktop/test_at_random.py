"""Whatever is clicked, opened and cancelled, in whatever order, nothing faults, hangs or leaks.

The choices are seeded, but what is on the screen at each depends on how far the jobs have come.
"""

import logging
import multiprocessing
import os
import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QSpinBox,
    QTabBar,
    QWidget,
)

from faultlens.core.context import Context
from faultlens.jobs.chargers.demo import DemoSpec, write_demo_fleet
from faultlens_desktop.app import annunciator
from gas_samples import LABORATORY
from operator_at_the_window import LEFT

SEEDS = os.environ.get("FAULTLENS_SEEDS", "1").split()
STEPS = 500
TEXTS = "", "1", "0.5", "-3", "1e9", "North", "<b>=x", "变压器", "2024-03-01"
CONTROLS = QAbstractButton, QTabBar, QComboBox, QAbstractItemView, QLineEdit, QSpinBox


class Monkey:
    def __init__(self, user, files, folder, seed):
        self.user, self.window, self.files, self.folder = user, user.window, files, folder
        self.chance = random.Random(seed)

    def step(self):
        for dialog in self.window.findChildren(QFileDialog):
            if dialog.isVisible():
                self._answer(dialog)
        draw, page = self.chance.random(), self.window.page
        if draw < 0.03:
            self.chance.choice(list(self.window.rail.buttons.values())).click()
        elif draw < 0.09:
            self.window.open_files([self.chance.choice(self.files)])
        elif draw < 0.11:
            for task in self.window.jobs.running:
                if task.title:
                    task.cancel()
        elif usable := [own for own in page.findChildren(QWidget) if self._is_usable(own)]:
            self._work(self.chance.choice(usable))
        self.user.qtbot.wait(self.chance.choice((0, 0, 10, 60)))

    @staticmethod
    def _is_usable(widget):
        is_control = isinstance(widget, CONTROLS) and not isinstance(widget, QHeaderView)
        has_menu = isinstance(widget, QAbstractButton) and getattr(widget, "menu", bool)()
        is_in_sight = widget.isVisible() and widget.isEnabled()
        return is_control and is_in_sight and not has_menu and widget.window().parent() is None

    def _answer(self, dialog):
        is_saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        path = self.folder / f"out-{self.chance.random():.6f}".replace(".", "")
        if not is_saving:
            path = (
                self.folder
                if dialog.fileMode() == dialog.FileMode.Directory
                else self.chance.choice(self.files)
            )
        if self.chance.random() < 0.7:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        if dialog.isVisible():
            dialog.reject()

    def _work(self, widget):
        chance = self.chance
        if isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QTabBar):
            widget.setCurrentIndex(chance.randrange(widget.count()))
        elif isinstance(widget, QComboBox):
            self.user.qtbot.keyClick(widget, chance.choice((Qt.Key.Key_Down, Qt.Key.Key_Up)))
        elif isinstance(widget, QSpinBox):
            widget.stepBy(chance.choice((-2, 2)))
        elif isinstance(widget, QLineEdit):
            widget.setText(chance.choice(TEXTS))
            self.user.qtbot.keyClick(widget, Qt.Key.Key_Return)
        elif rows := widget.model().rowCount():
            cell = widget.visualRect(widget.model().index(chance.randrange(min(rows, 9)), 0))
            self.user.qtbot.mouseClick(widget.viewport(), LEFT, pos=cell.center())


@pytest.mark.parametrize("seed", SEEDS)
def test_no_order_of_clicks_faults_hangs_or_leaks(
    user, rig, model, tmp_path, monkeypatch, caplog, seed
):
    monkeypatch.setattr(annunciator, "sound_the_alarm", lambda *_: None)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab.csv").write_text(LABORATORY)
    (tmp_path / "junk.csv").write_bytes(bytes(range(256)))
    (tmp_path / "out").mkdir()
    files = write_demo_fleet(DemoSpec(tmp_path / "fleet", 8, 90, 0), Context())
    files += [tmp_path / "lab.csv", tmp_path / "junk.csv", model]
    files += [rig / "fresh-knock.h5", rig / "fresh.csv"]
    QApplication.clipboard().setText(LABORATORY)
    monkey = Monkey(user, files, tmp_path / "out", seed)
    user.window.deck.prepare()  # as in the app, so that the first clicks race it
    for button in user.window.rail.buttons.values():
        button.click()
        for _ in range(STEPS // len(user.window.rail.buttons)):
            monkey.step()
    user.window.close()
    user.until(lambda: not user.window.jobs.running)
    assert [record.exc_text for record in caplog.records if record.levelno >= logging.ERROR] == []
    errors = [error for page in user.window.deck.pages.values() for error in page.banner.errors]
    assert [error for error in errors if "fault of its own" in error] == []
    assert not multiprocessing.active_children()
