import multiprocessing
import shutil
from dataclasses import astuple

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog, QPushButton

from faultlens.store.library import model_paths
from faultlens_desktop.app import system
from faultlens_desktop.look.theme import DARK, LIGHT, THEME
from support import machine, write_archive


def test_a_missing_rate_is_asked_for_in_the_page(user, tmp_path):
    archive = user.archive
    user.drop(write_archive(tmp_path / "a.h5", machine("healthy", 2, channels=3).T, rate=None))
    panel = archive.importing
    assert "states no rate" in panel.detail.text()
    assert not archive.teaching.learn.isEnabled()
    user.type(panel.form.rate, "fast")
    assert "not a number" in panel.banner.errors[0]
    user.type(panel.form.rate, 8000)
    user.click(panel.open)
    assert archive.teaching.learn.isEnabled()
    found = archive.spectrum.found
    assert found.frequencies_hz[found.amplitude.argmax()] == 120


def test_bad_input_is_an_error_in_the_page_and_the_open_file_stays(user, rig, model, tmp_path):
    archive = user.archive
    (tmp_path / "bad.flmodel").write_text("x")
    user.drop(tmp_path / "bad.flmodel")
    assert "bad.flmodel: is damaged" in user.models.banner.errors[0]
    assert not model_paths()

    user.drop(model, write_archive(tmp_path / "slow.h5", machine("healthy", 1), rate=4000))
    user.click(archive.scan)
    assert "4000 Hz, but the model is for 8000 Hz" in archive.banner.errors[0]
    (tmp_path / "text.h5").write_text("x")
    user.drop(tmp_path / "text.h5")
    assert archive.banner.errors[0].endswith("text.h5: is not an HDF5 file.")
    assert archive.source.file.name == "slow.h5"
    assert archive.scan.isEnabled()


def test_closing_a_file_shows_the_one_before_and_then_the_welcome(user, rig):
    archive = user.archive
    user.drop(rig / "healthy.h5")
    user.drop(rig / "knock.h5")
    user.click(archive.signals.close_file)
    assert archive.summary.text().startswith("healthy.h5")
    user.click(archive.signals.close_file)
    assert archive.welcome.isVisible()


def test_a_spike_shows_in_a_long_waveform_and_channels_can_be_viewed_alone(user, tmp_path):
    signal = machine("healthy", 100, channels=2)
    signal[1, -1] = 50
    user.drop(write_archive(tmp_path / "a.h5", signal, channel_names=["<b>left</b>", "right"]))
    archive = user.archive
    archive.signals.tree.setCurrentItem(archive.signals.tree.currentItem().child(1))
    user.wait()
    assert archive.view.plot.lanes.traces.drawn.highs.max() == 50
    assert archive.spectrum.title.text() == "Spectrum of right"


def test_records_are_marked_whole_and_marks_can_be_removed_and_brought_back(user, tmp_path):
    archive = user.archive
    user.drop(write_archive(tmp_path / "a.h5", machine("healthy", 10).reshape(100, 800), "records"))
    user.drag(archive.view.plot, 2.05, 2.95, 0)
    assert (archive.view.first.value(), archive.view.last.value()) == (20, 29)
    user.type(archive.teaching.mark_class, "Rub")
    user.click(archive.teaching.mark)
    (mark,) = user.window.shelf.marks
    assert (mark.start_s, mark.stop_s) == (2, 3)
    user.click_cell(archive.marks.list, 0)
    user.click(archive.marks.remove)
    assert not user.window.shelf.marks
    user.click(archive.marks.undo)
    assert user.window.shelf.marks == [mark]


@pytest.mark.parametrize("stop", ["cancel", "close"])
def test_training_can_be_stopped_and_leaves_nothing(user, rig, stop):
    user.drop(rig / "labels.csv")
    user.choose(user.models.form.method, "Ensemble of different views")
    user.type(user.models.form.steps, 5000)
    user.click(user.models.form.train, wait=False)
    user.qtbot.waitUntil(lambda: bool(user.models.loss.points), timeout=120_000)
    if stop == "cancel":
        user.click(user.window.job_bar.findChild(QPushButton))
        assert user.models.form.train.isEnabled()
    else:
        user.window.close()
    assert not model_paths()
    assert not multiprocessing.active_children()
    assert not user.models.banner.errors


def test_the_next_run_remembers_theme_model_marks_and_files(open_window, rig, model, tmp_path):
    first = open_window()
    first.drop(model)
    first.drop(shutil.copy(model, tmp_path / "newer.flmodel"))
    first.click_cell(first.models.library.list, 1)
    first.drop(rig / "healthy.h5")
    first.type(first.archive.teaching.mark_class, "Fine")
    first.click(first.archive.teaching.mark)
    first.click(first.window.rail.theme)
    first.window.close()

    second = open_window()
    assert THEME.colours is LIGHT
    second.turn_to(second.archive)
    assert second.window.grab().toImage().pixelColor(700, 400).name() == LIGHT.panel
    assert second.archive.model.currentText() == "rig"
    assert [mark.label for mark in second.window.shelf.marks] == ["Fine"]
    assert second.window.settings.recent_files == [rig / "healthy.h5"]


def test_a_page_that_is_not_made_yet_is_turned_to_and_the_last_click_wins(user):
    window = user.window
    assert list(window.deck.pages) == ["overview"]
    for name in ("chargers", "live", "models"):
        user.click(window.rail.buttons[name], wait=False)
    user.wait()
    assert window.page.objectName() == "models"
    assert window.deck.is_prepared
    assert window.updatesEnabled()


def test_the_screen_follows_every_change_of_page_and_theme(user):
    """A grab would paint the window afresh, so this counts the paints that Qt makes itself."""
    window, painted = user.window, []

    class Paints(QObject):
        def eventFilter(self, widget, event):
            painted.extend([widget] * (event.type() == QEvent.Type.Paint))
            return False

    paints = Paints()
    for name in window.deck.entries:
        window.deck.page(name).installEventFilter(paints)
    for button in (*window.rail.buttons.values(), window.rail.theme) * 2:
        painted.clear()
        window.update()  # as anything may, just before the click
        user.click(button)
        assert window.page in painted, button.text()


def test_no_colour_of_the_old_theme_is_left_on_any_page(user, rig):
    dark = [QColor(own).rgb() for own in astuple(DARK) if isinstance(own, str)]

    def pages_with_dark_colours():
        for name, button in user.window.rail.buttons.items():
            user.click(button)
            picture = user.window.grab().toImage()
            pixels = np.frombuffer(picture.constBits(), np.uint32)
            if np.isin(pixels, dark).sum() > 30:  # a few smoothed edges match by chance
                yield name

    user.drop(rig / "healthy.h5")
    assert list(pages_with_dark_colours()) == list(user.window.deck.entries)
    user.click(user.window.rail.theme)
    assert list(pages_with_dark_colours()) == []


@pytest.mark.parametrize(
    ("name", "kind", "page"),
    [("models", "Recordings", "archive"), ("transformers", "Tables", "transformers")],
)
def test_ctrl_o_asks_for_what_the_page_takes(user, name, kind, page):
    user.click(user.window.rail.buttons[name])
    user.press(Qt.Key.Key_O, Qt.KeyboardModifier.ControlModifier)
    (dialog,) = user.window.findChildren(QFileDialog)
    assert dialog.selectedNameFilter().startswith(kind)
    assert user.window.page.objectName() == page


def test_a_moved_omega_can_be_kept_as_a_copy(user, model):
    curves = user.models.curves
    user.drop(model)
    own = curves.threshold
    user.type(curves.typed, 0.9)
    user.click(curves.save)
    copy, original = user.window.shelf.models
    assert original.manifest.threshold == own
    assert copy.manifest.threshold == pytest.approx(np.log1p(np.log(10)))
    assert user.window.shelf.model == copy


def test_opening_scanning_and_closing_at_random_leaves_nothing_running(user, rig, model):
    archive, random = user.archive, np.random.default_rng(0)
    user.drop(model, rig / "healthy.h5")
    actions = [
        lambda: archive.signals.open_file(rig / "healthy.h5"),
        lambda: archive.signals.open_file(rig / "knock.h5"),
        archive.signals.tree.close_current_file,
        archive.scan.click,
        archive.scan.click,
        lambda: archive.verdicts.table.selectRow(3),
        lambda: [task.cancel() for task in user.window.jobs.running],
    ]
    for _ in range(200):
        actions[random.integers(len(actions))]()
        user.qtbot.wait(int(random.integers(15)))
    user.wait()
    assert not archive.banner.errors
    assert not [b for b in user.window.job_bar.findChildren(QPushButton) if b.isVisible()]


def test_a_missing_system_library_comes_with_the_package_to_install(monkeypatch):
    monkeypatch.setattr(system.sys, "platform", "linux")
    monkeypatch.setitem(system._ALWAYS, "libabsent.so.1", "libabsent1")
    assert "libabsent1" in system.what_qt_lacks().partition("apt-get install")[2]
