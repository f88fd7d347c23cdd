import pytest
from PySide6.QtCore import QItemSelectionModel, Qt

from faultlens.core.home import home
from faultlens.core.labels import Labelled
from faultlens.core.recording import Source
from faultlens.jobs.marks import EditMarksSpec
from faultlens.store.marks import read_marks
from faultlens_desktop.app import annunciator
from monitored import table_of
from operator_at_the_window import cells
from support import REAL_DATA
from teaching_rounds import cwru_course, demo_course, first_model, rounds

KEY, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture(autouse=True)
def no_horn(monkeypatch):
    monkeypatch.setattr(annunciator, "sound_the_alarm", lambda *_: None)


def assert_learnt(found):
    assert min(own["caught"] for own in found) >= 0.8
    assert min(own["purity"] for own in found) >= 0.9
    assert min(own["right"] for own in found) >= 0.9
    assert max(own["loss"] for own in found) <= 0.01


def test_the_demo_plants_classes_are_met_and_taught_in_turn(user, tmp_path):
    course = demo_course(tmp_path, ("Wave", "Check"), 1, 30)
    assert_learnt(list(rounds(user, course, first_model(course, tmp_path))))


@pytest.mark.real_data
@pytest.mark.skipif(not REAL_DATA.is_dir(), reason=f"the public recordings are not in {REAL_DATA}")
def test_cwrus_faults_are_met_and_taught_in_turn(user, tmp_path):
    course = cwru_course(tmp_path)
    assert_learnt(list(rounds(user, course, first_model(course, tmp_path))))


def test_from_the_overview_through_review_by_the_keys_to_a_bundle(open_window, faultlens, tmp_path):
    faultlens("monitor", "demo", "--fast", "--seconds", 64, "--asset", "<i>Loop")
    user = open_window()
    window, workspace = user.window, home() / "workspace"
    user.until(lambda: window.overview.table.items and window.overview.table.items[0].backdrop)
    assert window.page is window.overview
    assert cells(window.overview.table, 1) == ["<i>Loop"]
    user.click_cell(window.overview.table, 0)
    assert window.live.desk.evidence.isVisible()
    user.choose_file(window.live.desk.evidence.report, tmp_path / "event.pdf")
    assert (tmp_path / "event.pdf").read_bytes().startswith(b"%PDF")

    user.turn_to(window.review)
    bench = window.review.bench
    user.until(lambda: bench.portrait.found and bench.portrait.found.places)
    assert "the nearest class" in bench.portrait.words.text()
    assert set(bench.portrait.found.places) == {"Normal", "Impact", "Check", ""}
    sizes = [len(group.rows) for group in bench.queue.groups.items]

    def press(key, *modifiers):
        user.press(key, *modifiers)
        user.qtbot.wait(150)  # a button takes its time over a shortcut
        user.wait()
        return sorted(
            (e["decision"], e["decided_label"])
            for e in table_of(workspace, "events")
            if e["decision"]
        )

    bench.load()  # keys count while it loads, and while those before them are being stored
    for key in (KEY.Key_F, KEY.Key_2, KEY.Key_C):
        user.press(key)
    for _ in range(2):
        user.press(KEY.Key_Z, CTRL)
    assert press(KEY.Key_Right) == [("sensor", "")] * sizes[0]
    assert [row["action"] for row in table_of(workspace, "log")][-5:] == ["labelled"] * 3 + [
        "undone"
    ] * 2
    user.press(KEY.Key_Z, CTRL)  # the very next key is for the group that comes back
    assert press(KEY.Key_2) == [("class", "Impact")] * sizes[0]
    assert press(KEY.Key_Z, CTRL) == []
    press(KEY.Key_Right)
    assert press(KEY.Key_2) == [("class", "Impact")]
    press(KEY.Key_Right)
    assert press(KEY.Key_C) == [("class", "Impact"), ("condition", "Normal")]
    count = len(bench.queue.chosen)
    press(KEY.Key_T)
    user.write("After the valve test")
    press(KEY.Key_Slash)
    user.write("VALVE")
    assert len(bench.queue.queue.ids) == count
    user.until(lambda: "After the valve test" in bench.portrait.words.text())
    user.turn_to(window.live)
    user.until(lambda: "Impact · (simulated, replay)" in cells(window.live.desk.events, 5))
    user.turn_to(window.review)
    user.choose_file(bench.export, tmp_path)
    assert len(list((tmp_path / "training-set").iterdir())) == 3
    user.choose_file(bench.portrait.bundle, tmp_path / "group.flbundle")
    user.drop(tmp_path / "group.flbundle")
    user.until(
        lambda: window.review.assets.currentText() == "<i>Loop (bundle)" and not window.jobs.running
    )
    assert len(bench.queue.queue.ids) == count
    assert not window.review.banner.errors


def test_a_reload_keeps_the_pick_and_closing_keeps_all_work(open_window, faultlens, tmp_path):
    faultlens("monitor", "demo", "--fast", "--seconds", 64)
    user = open_window()
    window, bench = user.window, user.window.review.bench
    user.turn_to(window.review)
    user.until(lambda: bench.queue.groups.items)
    user.wait()
    bench.load()
    bench.queue.groups.selectAll()
    bench.queue.events.selectRow(0)
    last = bench.queue.events.model().index(len(bench.queue.events.items) - 1, 0)
    flag = QItemSelectionModel.SelectionFlag
    bench.queue.events.selectionModel().select(last, flag.Select | flag.Rows)
    picked = sorted(bench.queue.chosen_ids)
    assert len(picked) == 2
    user.wait()
    assert sorted(bench.queue.chosen_ids) == picked

    marks = [Labelled(Source(tmp_path / f"{name}.h5"), name) for name in "abc"]
    for mark in marks:
        bench.bar.sensor.click()
        window.shelf.edit_marks(window.page.banner, EditMarksSpec(add=(mark,)))
    window.close()
    assert [row["action"] for row in table_of(home() / "workspace", "log")][-3:] == ["labelled"] * 3
    assert [mark.label for mark in read_marks()] == list("abc")


def test_a_scan_is_exported_as_a_workbook_and_as_a_report(user, rig, model, tmp_path):
    user.drop(model, rig / "fresh-knock.h5")
    user.click(user.archive.scan)
    for name, signature in (("v.xlsx", b"PK"), ("v.pdf", b"%PDF")):
        user.choose_file(user.archive.verdicts.export, tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(signature)
    user.turn_to(user.window.overview)
    user.until(lambda: "to review" in str(cells(user.window.overview.table, 0)))
    user.click_cell(user.window.overview.table, 0)
    assert user.window.page is user.window.review
