import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from faultlens_desktop.pages.archive.page import ArchivePage
from faultlens_desktop.pages.archive.verdict_rows import Column
from operator_at_the_window import cells
from support import machine, write_archive


def strip_words(user):
    return {band.words[0] for band in user.archive.view.plot.strip.bands.bands}


def view_channel(user, channel):
    tree = user.archive.signals.tree
    tree.setCurrentItem(tree.topLevelItem(0).child(0).child(channel))
    user.wait()


def mark(user, label, start_s, stop_s):
    user.type(user.archive.view.first, start_s)
    user.type(user.archive.view.last, stop_s)
    user.type(user.archive.teaching.mark_class, label)
    user.click(user.archive.teaching.mark)


def test_one_channels_verdicts_and_marks_do_not_show_on_another(user, model, tmp_path):
    signal = np.vstack([machine("whine", 2), machine("knock", 2)])
    user.drop(model, write_archive(tmp_path / "a.h5", signal))
    view_channel(user, 0)
    mark(user, "Mine", 0.5, 1)
    user.click(user.archive.scan)
    assert {"whine", "Mine"} <= strip_words(user)
    view_channel(user, 1)
    assert strip_words(user) == set()
    assert set(cells(user.archive.verdicts.table, Column.CHANNEL)) == {"Channel 0"}


def test_marks_stay_on_their_samples_when_the_rate_is_corrected(open_window, tmp_path):
    user, path = open_window(), write_archive(tmp_path / "a.h5", machine("healthy", 5), rate=None)
    user.drop(path)
    user.type(user.archive.signals.form.rate, 4000)
    mark(user, "Knock", 8, 10)
    user.type(user.archive.signals.form.rate, 8000)
    (moved,) = user.window.shelf.marks
    assert (moved.start_s, moved.stop_s, moved.source.sample_rate_hz) == (4, 5, 8000)
    user.window.close()

    later = open_window()
    later.click_cell(later.archive.marks.list, 0)
    assert (later.archive.info.sample_rate_hz, later.archive.view.selection) == (8000, (4, 5))


@pytest.mark.parametrize("typed", ["0", "nan", "12.000", "12,000"])
def test_a_refused_rate_does_not_stay_in_its_box(user, rig, typed):
    user.drop(rig / "healthy.h5")
    user.type(user.archive.signals.form.rate, typed)
    assert user.archive.banner.errors
    assert user.archive.signals.form.rate.currentText() == "8000"
    assert user.archive.info.sample_rate_hz == 8000


def test_a_shortcut_uses_what_was_typed_and_a_replaced_mark_can_come_back(user, rig):
    archive = user.archive
    user.drop(rig / "healthy.h5")
    mark(user, "First", 1, 3)
    user.type(archive.view.last, 9)
    user.type(archive.teaching.mark_class, "Second")
    user.window.activateWindow()
    archive.view.last.setFocus()
    user.qtbot.waitUntil(archive.view.last.hasFocus)
    archive.view.last.selectAll()
    user.qtbot.keyClicks(archive.view.last, "3")
    user.qtbot.keyClick(archive.view.last, Qt.Key.Key_M, Qt.KeyboardModifier.ControlModifier)
    user.qtbot.waitUntil(lambda: [m.label for m in user.window.shelf.marks] == ["Second"])
    user.click(archive.marks.undo)
    assert [(m.label, m.stop_s) for m in user.window.shelf.marks] == [("First", 3)]


def test_results_outlive_a_click_on_a_mark_and_a_kept_omega(user, rig, model):
    archive, models = user.archive, user.models
    user.drop(model, rig / "fresh.csv")
    user.click(models.test)
    user.drop(rig / "knock.h5")
    mark(user, "Knock", 1, 2)
    user.click(archive.scan)
    user.click_cell(archive.marks.list, 0)
    user.turn_to(models)
    user.type(models.curves.typed, 0.9)
    user.click(models.curves.save)
    assert len(models.curves.plot.curves) == 2
    assert archive.verdicts.origin.text() == "Judged by rig (2)"
    assert len(cells(archive.verdicts.table, Column.TIME)) == 200


def test_other_test_data_clears_the_curves_and_the_rate(user, rig, model):
    models = user.models
    user.drop(model, rig / "fresh.csv")
    user.type(models.test_data.rate, 8000)
    user.click(models.test)
    user.drop(rig / "labels.csv")
    assert len(models.curves.plot.curves) == 1
    assert models.test_data.labels.sample_rate_hz is None


def test_a_cancelled_scan_says_that_it_stopped_early(user, model, tmp_path):
    user.drop(model, write_archive(tmp_path / "a.h5", np.tile(machine("healthy", 60), 60)))
    with user.qtbot.waitSignal(
        user.window.shelf.scan_changed,
        timeout=60_000,
        check_params_cb=lambda: user.window.shelf.scanned is not None,
    ):
        user.click(user.archive.scan, wait=False)
    (cancel,) = [b for b in user.window.job_bar.findChildren(QPushButton) if b.isVisible()]
    user.click(cancel)
    assert user.archive.verdicts.counts.text().startswith("Stopped early")


def test_marks_may_arrive_while_the_archive_page_is_half_built(user):
    page = ArchivePage(user.window.shelf)
    page.setParent(user.window)
    for _ in page.build():
        user.window.shelf.marks_changed.emit()
    assert page.teaching.mark_class.itemText(0) == "Normal"
