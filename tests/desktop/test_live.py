import multiprocessing
import subprocess
from datetime import UTC, datetime

import numpy as np
import psutil
import pytest
from PySide6.QtCore import Qt

from faultlens.core.home import home
from faultlens_desktop.app import annunciator
from monitored import FAULTLENS, board, starts_of, struck, table_of
from operator_at_the_window import cells
from support import machine, read_csv, write_archive


@pytest.fixture
def horn(monkeypatch):
    """Stands in for the loudspeaker, which tests/analysis plays through."""
    sounded = []
    monkeypatch.setattr(annunciator, "sound_the_alarm", lambda *_: sounded.append(1))
    return sounded


def add_machine(user, source, where, model="None: bursts alone", **typed):
    live = user.window.live
    user.turn_to(live)
    user.click(live.first)
    editor = live.editor
    user.type(editor.name, "<b>Pump</b>")
    user.choose(editor.source.kind, source)
    user.type(editor.source.address, where)
    user.choose(editor.model, model)
    for name, value in typed.items():
        user.type((editor.source.boxes | editor.limits.boxes | editor.about.boxes)[name], value)
    return live


def test_a_replay_from_the_editor_to_an_acknowledged_alarm(user, tmp_path, model, horn):
    signal = struck(400, [3, 14], channels=1)
    user.drop(model)
    file = write_archive(tmp_path / "a.h5", signal, unit="g")
    live = add_machine(user, "Replay of an archive", file, "rig", speed=3, rpm=1500, rate_s="soon")
    editor = live.editor
    user.click(editor.save)
    assert "not a number" in live.banner.errors[0]
    user.type(editor.limits.boxes["rate_s"], "2,5")
    user.click(editor.fetch)
    editor.sensors.item(0, 0).setText("Drive end")
    editor.bearings.item(0).setCheckState(Qt.CheckState.Checked)
    user.choose(editor.group, "large-rigid")
    user.choose(editor.limits.zone, "D")
    user.click(editor.save)
    user.until(lambda: live.run.isVisible())
    assert live.watched.asset.machine.limits.rate_s == 2.5
    user.click(live.run)
    desk, plots = live.desk, live.desk.plots
    user.until(lambda: plots.isVisible())
    plots.spectra.hold.click()
    user.until(lambda: desk.alarms.table.items and plots.tiles.tiles[0].zone)
    assert live.state.word.text() == "Replay, not live"
    assert plots.tiles.tiles[0].name == "Drive end"
    line = np.nanargmax(plots.spectra.average[1:]) + 1
    assert (line * plots.view.about.line_hz, plots.spectra.average[line]) == pytest.approx(
        (120, 1), 0.1
    )
    assert np.all(plots.spectra.held[1:] >= plots.spectra.average[1:] * 0.999)
    user.until(lambda: plots.novelty.share.text())
    assert np.isfinite(plots.novelty.history.curve.getData()[1]).any()

    user.click(live.freeze)
    drawn = plots.waveforms.lanes.traces.drawn
    user.until(lambda: len(desk.events.items) == 2)
    assert plots.waveforms.lanes.traces.drawn is drawn
    user.click(live.freeze)
    user.until(lambda: plots.waveforms.lanes.traces.drawn is not drawn)

    strip = user.window.annunciator
    assert "<b>Pump</b> (replay): Drive end" in strip.words.text()
    assert horn
    user.click(desk.alarms.look)
    assert "Burst · Drive end · peak 8" in desk.evidence.words.text()
    user.choose_file(desk.evidence.save, tmp_path / "event.h5")
    assert (tmp_path / "event.h5").exists()
    user.open_tab(desk.tabs, desk.workspace)
    user.type(desk.workspace.who, "Kim")
    user.turn_to(user.archive)
    while strip.isVisible():
        user.click(strip.acknowledge)
    user.turn_to(live)
    assert set(cells(desk.alarms.table, 0)) <= {"Acknowledged", "Closed"}
    assert cells(desk.log, 1)[0] == "Kim"
    user.click(live.run)
    user.until(lambda: live.state.word.text() == "Not monitored")


@pytest.mark.usefixtures("horn")
def test_shelving_planned_work_and_resuming_after_a_restart(open_window, tmp_path):
    (inbox := tmp_path / "in").mkdir()
    user, workspace = open_window(), home() / "workspace"
    live = add_machine(user, "Watched folder", inbox)
    user.click(live.editor.save)
    user.until(lambda: live.run.isVisible())
    user.click(live.run)
    write_archive(inbox / "1.h5", struck(3, [2]))
    alarms = live.desk.alarms
    user.until(lambda: alarms.table.items)
    user.click(alarms.shelve)
    assert "reason" in live.banner.errors[0]
    for button in (alarms.shelve, alarms.inhibit):
        user.type(alarms.reason, "Rod test")
        user.click(button)
    user.until(lambda: "Planned work until" in live.note.text())
    assert cells(alarms.table, 0) == ["Shelved"]
    assert not user.window.annunciator.isVisible()
    ours = [psutil.Process(), *psutil.Process().children(recursive=True)]
    assert not [own for process in ours for own in process.net_connections("inet")]
    user.window.close()
    assert not multiprocessing.active_children()

    write_archive(
        inbox / "2.h5", struck(3, [1], 1, size=80), start_time=datetime.now(UTC).isoformat()
    )
    user = open_window()
    user.until(lambda: starts_of(workspace) == [2, 4])
    assert [event["inhibited"] for event in table_of(workspace, "events")] == ["0", "1"]
    (monitor,) = multiprocessing.active_children()
    monitor.kill()
    write_archive(inbox / "3.h5", struck(3, [1], 2))
    user.until(lambda: starts_of(workspace) == [2, 4, 7])


@pytest.mark.usefixtures("horn")
def test_the_window_shows_a_headless_monitors_plots_and_backs_its_workspace_up(
    open_window, tmp_path
):
    command = [*FAULTLENS, "monitor", "demo:impact", "--no-model", "--verbose"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as headless:
        try:
            headless.stdout.readline()
            user = open_window()
            user.turn_to(live := user.window.live)
            user.until(lambda: len(live.desk.plots.tiles.tiles) == 13 and live.desk.events.items)
            assert live.simulated.isVisible()
            assert not multiprocessing.active_children()
            desk = live.desk
            user.open_tab(desk.tabs, desk.events)
            user.click_cell(desk.events, 0)
            assert desk.evidence.maps[0].region.rect().width() > 0
            user.open_tab(desk.tabs, desk.workspace)
            user.choose_file(desk.workspace.back_up, tmp_path / "a.flbackup")
            user.choose_file(desk.workspace.exports["events"], tmp_path / "events.csv")
            assert read_csv(tmp_path / "events.csv")[0]["simulated"] == "1"
            user.click(live.run)
            assert headless.wait(30) == 0
        finally:
            headless.kill()
    user.wait()
    assert cells(desk.events, 1)[0]  # worded now, in the zone that is about to change
    user.type(desk.workspace.zone, "Asia/Shanghai")
    user.click(desk.workspace.save)
    user.until(lambda: "CST" in cells(desk.events, 1)[0])
    user.choose_file(desk.workspace.restore, tmp_path / "a.flbackup")
    user.until(lambda: live.watched and cells(desk.log, 2)[0] == "Restored")
    assert board(home() / "workspace").zone.key != "Asia/Shanghai"


def test_a_scan_lists_events_beside_its_windows(user, model, tmp_path):
    signal = np.concatenate([struck(6, [2.05], channels=1), machine("whine", 6, 4)], 1)
    user.drop(model, write_archive(tmp_path / "a.h5", signal))
    panel = user.archive.verdicts
    user.click(user.archive.scan)
    panel.as_events.click()
    assert cells(panel.events, 0) == ["Unknown (nearest: whine)", "whine"]
    user.click_cell(panel.events, 0)
    assert user.archive.view.selection == pytest.approx((2.04, 2.14), abs=0.01)
    user.choose_file(panel.export, tmp_path / "events.csv")
    assert [row["kind"] for row in read_csv(tmp_path / "events.csv")] == ["burst", "steady"]
