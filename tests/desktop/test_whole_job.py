import numpy as np
import pytest
from PySide6.QtCore import Qt

from faultlens.cli.main import main
from faultlens.store.model_file import read_manifest
from faultlens_desktop.pages.archive.verdict_rows import Column
from operator_at_the_window import cells
from support import QUICK_STEPS, machine, read_csv, share, write_archive


@pytest.fixture
def shift(tmp_path):
    """Healthy for 16 s, whining until 28 s, and then knocking for 4 s."""
    states = ("healthy", 16), ("whine", 12), ("knock", 4)
    signal = np.hstack([machine(state, seconds, seed=7) for state, seconds in states])
    return write_archive(tmp_path / "shift.h5", signal, unit="g")


def test_open_mark_train_scan_and_move_omega(user, shift, rig, tmp_path):
    archive, models, view = user.archive, user.models, user.archive.view
    user.turn_to(archive)
    user.choose_file(archive.welcome.open, shift)
    assert "1 channel, 32 s, 8,000 Hz, g" in archive.summary.text()
    assert not archive.scan.isEnabled()

    for start, stop, name in ((0.3, 15.7, "healthy"), (16.3, 27.7, "whine")):
        user.drag(view.plot, start, stop, 0)
        assert view.selection == pytest.approx((start, stop), abs=0.1)
        user.type(archive.teaching.mark_class, name)
        user.click(archive.teaching.mark)
    spectrum = archive.spectrum.found
    assert set(spectrum.frequencies_hz[np.argsort(spectrum.amplitude)[-2:]]) == {120, 1500}

    user.turn_to(models)
    user.choose(models.form.method, "VAE")
    user.type(models.form.steps, QUICK_STEPS)
    user.click(models.form.train, wait=False)
    user.qtbot.waitUntil(lambda: bool(models.loss.points), timeout=120_000)
    assert models.training.busy
    user.wait()
    assert cells(models.curves.results, 0) == ["healthy", "whine"]

    user.turn_to(archive)
    user.click(archive.scan)
    table = archive.verdicts.table
    assert cells(table, Column.STATUS)[280:] == ["Unknown"] * 40
    assert cells(table, Column.LABEL)[160:280].count("whine") > 100
    knock = [band for band in view.plot.strip.bands.bands if band.colour == "unknown"][-1]
    assert (knock.start_s, knock.stop_s) == pytest.approx((28, 32), abs=0.21)

    for _ in range(2):
        user.click_header(table, Column.NOVELTY)
    novelty = list(map(float, cells(table, Column.NOVELTY)))
    assert novelty == sorted(novelty, reverse=True)
    user.click_cell(table, 0)
    start = float(cells(table, Column.TIME)[0])
    assert view.selection == pytest.approx((start, start + 0.1))
    assert view.plot.visible_s[0] == pytest.approx(start - 0.1, abs=0.11)
    assert "Unlike anything learnt so far" in archive.verdicts.meaning.text()

    user.turn_to(models)
    curves, drawn = models.curves, []
    user.choose_file(models.test_data.pick_file, rig / "fresh.csv")
    curves.results.model().dataChanged.connect(lambda: drawn.append(len(curves.plot.curves)))
    user.click(models.test)
    assert (drawn[0], drawn[-1]) == (1, 2)
    styles = [curve.opts["pen"].style() for curve in curves.plot.curves]
    assert styles == [Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine]

    before, started = cells(table, Column.STATUS).count("Unknown"), []
    rejected_before = cells(curves.results, 3)[0]
    user.window.jobs.started.connect(started.append)
    user.drag(curves.plot, curves.threshold, -0.05, 70)
    after = cells(table, Column.STATUS).count("Unknown")
    assert curves.threshold == 0
    assert after > before
    assert f"{after} unknown" in curves.counts.text()
    assert cells(curves.results, 3)[0] != rejected_before
    assert not started

    user.choose_file(models.library.export, tmp_path / "moved")
    manifest = read_manifest(tmp_path / "moved.flmodel")
    assert manifest.threshold == 0 < manifest.calibrated_threshold
    user.turn_to(archive)
    user.choose_file(archive.verdicts.export, tmp_path / "window.csv")
    words = "scan", shift, "--model", tmp_path / "moved.flmodel", "--out", tmp_path / "cli.csv"
    assert main(list(map(str, words))) == 0
    assert read_csv(tmp_path / "window.csv") == read_csv(tmp_path / "cli.csv")
    assert not archive.banner.errors + models.banner.errors


def test_learn_this_as_normal_with_no_other_choice(user, shift, tmp_path):
    archive = user.archive
    user.drop(shift)
    user.type(archive.view.last, 16)
    user.click(archive.teaching.learn)
    assert archive.model.currentText() == "Normal from shift"
    user.click(archive.scan)
    user.choose_file(archive.verdicts.export, tmp_path / "v.csv")
    rows = read_csv(tmp_path / "v.csv")
    assert share(rows[:160], status="known", label="Normal") > 0.9
    assert share(rows[160:], status="unknown") == 1


def test_the_demo_shows_known_and_unknown_events_and_says_it_is_simulated(user):
    archive, models = user.archive, user.models
    user.turn_to(archive)
    user.click(archive.welcome.demo)
    assert archive.simulated.isVisible()
    assert {"Wave", "Impact"} < set(cells(archive.verdicts.table, Column.LABEL))
    assert "Unknown" in cells(archive.verdicts.table, Column.STATUS)

    check = next(b for b in archive.view.plot.strip.bands.bands if "Check" in b.words)
    user.click_plot(archive.view.plot.strip, check.start_s + 0.05, -1)
    assert archive.view.selection == pytest.approx((check.start_s, check.start_s + 0.1))

    user.turn_to(models)
    assert models.curves.simulated.isVisible()
    assert cells(models.curves.results, 0)[:4] == ["All known", "Peak", "Jam", "Other"]


def test_the_rounds_run_in_the_window_and_export(user, rig, tmp_path):
    models = user.models
    user.drop(rig / "fresh.csv")
    user.click(models.form.rounds)
    assert models.curves.showing.currentText() == "Round 2: whine added"
    assert len(models.curves.plot.curves) == 2
    user.choose_file(models.curves.export, tmp_path)
    assert {row["round"] for row in read_csv(tmp_path / "rejection-curves/table.csv")} == {"1", "2"}
