"""Folders and growing files, written to as loggers write."""

import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import h5py
import numpy as np
import pytest

from faultlens.core.assets import FeedSettings, Machine
from faultlens.io.feeds import folder as folder_feed
from faultlens.io.feeds import growing
from faultlens.jobs.monitor import feed_watch
from faultlens.jobs.workspace.assets import SaveAssetSpec, save_asset
from faultlens.monitoring.ledger import Ledger
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.events import capture_of
from monitored import active_kinds, add_asset, board, monitoring, starts_of, struck, table_of, until
from support import RATE, Listener, machine, write_archive

LOGGER = """
import sys, h5py, numpy as np
path, way, signal = sys.argv[1], sys.argv[2], np.load(sys.argv[3])
file = h5py.File(path, "w", libver="latest" if way == "swmr" else "earliest")
length = signal.shape[1] if way == "room first" else 0
dataset = file.create_dataset("signal", (2, length), "f4", maxshape=(2, None), chunks=(2, 3000))
dataset.attrs["sample_rate_hz"] = 8000
if way == "swmr":
    file.swmr_mode = True
else:
    file.close()
at = 0
print(flush=True)
for line in sys.stdin:
    stop = int(line)
    if way != "swmr":
        file = h5py.File(path, "a")
    file["signal"].resize(max(stop, length), 1)
    file["signal"][:, at:stop], at = signal[:, at:stop], stop
    file.flush() if way == "swmr" else file.close()
    print(flush=True)
"""


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(folder_feed, "SETTLE_S", 0.4)
    monkeypatch.setattr(folder_feed, "_PATIENCE_S", 1.0)
    monkeypatch.setattr(growing, "_GRACE_S", 0.5)


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def files_of(workspace):
    return [
        (Path(e["file"]).name, round(float(e["file_start_s"]), 1))
        for e in table_of(workspace, "events")
    ]


def test_each_file_is_handled_once_when_whole_across_restarts(inbox, tmp_path):
    workspace = tmp_path / "ws"
    asset = add_asset(workspace, "folder", inbox)
    write_archive(inbox / "10.h5", struck(3, [2]))
    write_archive(inbox / "9.h5", struck(3, [1], 1))
    whole = write_archive(tmp_path / "whole.h5", struck(3, [1.5], 2)).read_bytes()
    (inbox / "11.h5").write_bytes(whole[:50_000])
    with monitoring(workspace, asset):
        until(lambda: files_of(workspace) == [("9.h5", 1), ("10.h5", 2)])
        (inbox / "11.h5").write_bytes(whole)
        until(lambda: len(files_of(workspace)) == 3)
    os.utime(inbox / "9.h5")
    write_archive(inbox / "10.h5", struck(3, [0.5], 3))
    with monitoring(workspace, asset):
        until(lambda: len(files_of(workspace)) >= 4)
    assert files_of(workspace)[2:] == [("11.h5", 1.5), ("10.h5", 0.5)]
    assert starts_of(workspace) == [1, 5, 7.5, 9.5]


def test_a_text_file_whose_writer_paused_is_carried_on_with(inbox, tmp_path, faultlens):
    rows = [f"{a:.4f};{b:.4f}\n" for a, b in struck(6, [1, 2.5, 5]).T]
    for count in (3 * RATE, 6 * RATE):
        (inbox / "log.csv").write_text("".join(rows[:count]))
        faultlens("monitor", inbox, "--fast", "--rate", RATE, "--workspace", "ws")
    assert starts_of(tmp_path / "ws") == [1, 2.5, 5]


def test_a_bad_file_costs_only_itself_and_a_missing_one_is_a_gap(inbox, tmp_path, faultlens):
    for second in (0, 3, 6, 12):
        signal = struck(3, [1] if second == 12 else [], second)
        write_archive(inbox / f"20270102_0800{second:02}.h5", signal)
    (inbox / "20270102_080009.h5").write_text("x")
    assert "080009.h5: is not an HDF5" in faultlens(
        "monitor", inbox, "--fast", "--workspace", "ws", code=2
    )
    alarms = {alarm["kind"]: alarm["message"] for alarm in table_of(tmp_path / "ws", "alarms")}
    assert sorted(alarms) == ["gap", "impact", "unreadable"]
    assert "3 s of data is missing" in alarms["gap"]


def test_bursts_across_files_that_follow_on_are_as_in_one_file(inbox, tmp_path, faultlens):
    hits = [1.9995, 3.99, 5.95, 8.003]
    write_archive(tmp_path / "one.h5", signal := struck(10, hits))
    for second in range(0, 10, 2):
        part = signal[:, second * RATE : (second + 2) * RATE]
        write_archive(inbox / f"20270102_0800{second:02}.h5", part)

    def found(source, name):
        faultlens("monitor", source, "--fast", "--workspace", name)
        rows = table_of(tmp_path / name, "events")
        with Workspace(tmp_path / name) as workspace:
            captures = [capture_of(workspace, int(row["id"])).samples.tobytes() for row in rows]
        alarms = [(own["causes"], own["count"]) for own in table_of(tmp_path / name, "alarms")]
        columns = "id", "peak", "duration_s", "character", "delays_ms", "alarm"
        return [[row[own] for own in columns] for row in rows], captures, alarms

    assert found(inbox, "parts") == found(tmp_path / "one.h5", "whole")
    assert starts_of(tmp_path / "parts") == pytest.approx(hits, abs=0.006)
    assert files_of(tmp_path / "parts")[1] == ("20270102_080002.h5", 2)


def test_a_burst_at_the_end_of_a_file_alarms_at_once_and_spans_no_pause(inbox, tmp_path):
    workspace, signal = tmp_path / "ws", struck(6, [2.98])
    write_archive(inbox / "20270102_080000.h5", signal[:, : 3 * RATE])
    with monitoring(workspace, add_asset(workspace, "folder", inbox)):
        until(lambda: active_kinds(workspace) == {"impact"})
        write_archive(inbox / "20270102_080010.h5", struck(3, [1], 1))
        until(lambda: len(starts_of(workspace)) == 2)
    assert float(table_of(workspace, "events")[0]["duration_s"]) == pytest.approx(0.02, abs=1e-3)


def test_a_vanished_folder_and_a_stale_one_alarm_and_recover(inbox, tmp_path):
    workspace = tmp_path / "ws"
    with monitoring(workspace, add_asset(workspace, "folder", inbox, stale_s=1.5)):
        until(lambda: active_kinds(workspace) == {"stale"})
        inbox.rmdir()
        until(lambda: "down" in active_kinds(workspace))
        assert f"{inbox} cannot be read" in table_of(workspace, "alarms")[1]["message"]
        inbox.mkdir()
        write_archive(inbox / "a.h5", struck(3, [2]))
        until(lambda: starts_of(workspace) == [2])
    assert all(alarm["cleared_utc"] for alarm in table_of(workspace, "alarms")[:2])


def test_a_model_that_does_not_suit_is_an_alarm_and_bursts_are_still_caught(inbox, tmp_path, model):
    workspace = tmp_path / "ws"
    write_archive(inbox / "a.h5", struck(3, [2]))
    with monitoring(workspace, add_asset(workspace, "folder", inbox, model=model)):
        until(lambda: active_kinds(workspace) == {"model", "impact"})
        write_archive(inbox / "b.h5", struck(3, [1], channels=1))
        until(lambda: len(starts_of(workspace)) == 2)
    assert [event["status"] for event in table_of(workspace, "events")] == ["", "unknown"]


def test_alarms_hold_steady_in_a_folder_of_mixed_kinds(inbox, tmp_path, faultlens, model):
    numbers = iter(range(100))

    def told(*channels):
        for count in channels:
            signal = machine("healthy", 2, number := next(numbers), count)
            signal[1:] = 0  # the files that the model does not suit have a dead sensor too
            write_archive(inbox / f"{number}.h5", signal)
        options = "--fast", "--workspace", "ws", "--model", model
        faultlens("monitor", inbox, *options, code=2 if 2 in channels else 0)
        faultlens("acknowledge", "--all", "--workspace", "ws")
        return sorted((row["kind"], row["state"]) for row in table_of(tmp_path / "ws", "alarms"))

    held = [("dead", "acknowledged"), ("model", "acknowledged")]
    assert told(2, 1, 2, 1, 1) == held
    assert told(2, 1) == held
    assert told(*[1] * 8)[1] == held[1]
    assert told(1) == [("dead", "closed"), ("model", "closed")]


def test_another_model_ends_the_model_alarm_with_the_next_file(inbox, tmp_path, faultlens, model):
    for number, (option, code) in enumerate(((("--model", model), 2), (("--no-model",), 0))):
        write_archive(inbox / f"{number}.h5", machine("healthy", 1, number, 2))
        faultlens("monitor", inbox, "--fast", "--workspace", "ws", *option, code=code)
        assert active_kinds(tmp_path / "ws") == ({"model"} if code else set())


@pytest.mark.parametrize("mend", [Path.unlink, lambda file: write_archive(file, struck(1, []))])
def test_the_unreadable_alarm_lasts_as_long_as_its_file_is_bad(inbox, tmp_path, faultlens, mend):
    (inbox / "0.h5").write_text("x")
    for number in (1, 2):
        write_archive(inbox / f"{number}.h5", machine("healthy", 15, number, 2))
        faultlens("monitor", inbox, "--fast", "--workspace", "ws", code=2)
        assert active_kinds(tmp_path / "ws") == {"unreadable"}
    mend(inbox / "0.h5")
    faultlens("monitor", inbox, "--fast", "--workspace", "ws")
    assert active_kinds(tmp_path / "ws") == set()
    assert len(table_of(tmp_path / "ws", "alarms")) == 1


def test_a_folder_with_only_subfolders_says_so(inbox, tmp_path):
    (inbox / "monday").mkdir()
    spec = SaveAssetSpec(
        tmp_path / "ws", None, "Pump", Machine(feed=FeedSettings(kind="folder", address=str(inbox)))
    )
    save_asset(spec, (listener := Listener()).context)
    assert "subfolders are not read" in listener.notices


@pytest.mark.parametrize("way", ["swmr", "open each time", "room first"])
def test_a_growing_file_is_followed_goes_stale_and_is_resumed(tmp_path, way):
    workspace, path = tmp_path / "ws", tmp_path / "live.h5"
    np.save(tmp_path / "signal.npy", struck(9, [2, 3.99, 5.5, 8]))
    asset = add_asset(workspace, "growing", path, stale_s=1.9)
    command = [sys.executable, "-c", LOGGER, path, way, tmp_path / "signal.npy"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as logger:

        def write_to(*seconds):
            for second in seconds:
                print(round(second * RATE), file=logger.stdin, flush=True)
                assert logger.stdout.readline()

        logger.stdout.readline()
        with monitoring(workspace, asset):
            write_to(0.001, 1, 2.7, 4)
            until(lambda: starts_of(workspace) == [2])
        write_to(5)
        with monitoring(workspace, asset):
            until(lambda: "stale" in active_kinds(workspace))
            for step in range(40):  # less than a capture at a time
                write_to(5.42 + step / 200)
                time.sleep(0.03)
            write_to(9)
            until(lambda: len(starts_of(workspace)) >= 4 and "stale" not in active_kinds(workspace))
    assert starts_of(workspace) == [2, 3.99, 5.5, 8]
    assert {"gap", "dead"}.isdisjoint(alarm.kind for alarm in board(workspace).alarms)


def test_a_pause_in_a_followed_file_repeats_no_event_after_a_restart(tmp_path):
    workspace, path = tmp_path / "ws", tmp_path / "live.h5"
    signal, times = struck(15, [2, 8, 14], channels=1)[0], np.arange(15 * RATE) / RATE
    times[3 * RATE :] += 20
    with h5py.File(path, "w") as file:
        for name in ("x", "time"):
            file.create_dataset(name, (0,), "f8", maxshape=(None,))
        file["x"].attrs["fs"] = RATE

    def write_to(second):
        with h5py.File(path, "a") as file:
            for name, values in (("time", times), ("x", signal)):
                file[name].resize((second * RATE,))
                file[name][:] = values[: second * RATE]

    asset = add_asset(workspace, "growing", path)
    for second, starts in ((3, [2]), (12, [2, 8]), (15, [2, 8, 14])):
        write_to(second)
        with monitoring(workspace, asset):
            until(lambda starts=starts: len(starts_of(workspace)) >= len(starts))
        assert starts_of(workspace) == starts


def test_a_followed_file_may_vanish_and_come_back_as_another(tmp_path):
    workspace, path = tmp_path / "ws", write_archive(tmp_path / "live.h5", struck(3, [2]))
    with monitoring(workspace, add_asset(workspace, "growing", path)):
        until(lambda: starts_of(workspace) == [2])
        path.rename(tmp_path / "old.h5")
        until(lambda: "down" in active_kinds(workspace))
        write_archive(tmp_path / "new.h5", struck(4, [1], 1)).rename(path)
        until(lambda: starts_of(workspace) == [2, 4] and "down" not in active_kinds(workspace))


def test_the_kind_of_source_follows_from_what_is_named(faultlens, inbox, tmp_path):
    write_archive(tmp_path / "done.h5", struck(1, []))
    write_archive(tmp_path / "open.h5", struck(1, []), options={"maxshape": (2, None)})
    h5py.File(tmp_path / "young.h5", "w").close()
    sources = {"done.h5": "replay", "open.h5": "growing", "young.h5": "growing", "in": "folder"}
    for source, kind in (sources | {"demo:storm": "demo", "mqtt://127.0.0.1/a": "mqtt"}).items():
        assert f"; {kind} " in faultlens("asset", "--source", source)
    assert "FAULTLENS_MQTT_PASSWORD" in faultlens(
        "asset", "--source", "mqtt://a:b@127.0.0.1/c", code=2
    )


def test_files_that_are_renamed_filled_later_or_rewritten(inbox, tmp_path, faultlens):
    def run():
        faultlens("monitor", inbox, "--fast", "--workspace", "ws")
        return [at_s for _, at_s in files_of(tmp_path / "ws")]

    signal = struck(6, [1, 5])
    write_archive(inbox / "now.h5", signal * (np.arange(6 * RATE) < 3 * RATE))
    assert run() == [1]
    write_archive(inbox / "now.h5", signal)
    assert run() == [1, 5]
    (inbox / "now.h5").rename(inbox / "done.h5")
    assert run() == [1, 5]
    write_archive(inbox / "done.h5", struck(6, [3]))
    assert run() == [1, 5, 3]


def test_an_impact_across_two_files_is_one_event(inbox, tmp_path, faultlens):
    for number, part in enumerate(np.split(struck(6, [2.997], size=30), 2, 1)):
        write_archive(inbox / f"{number}.h5", part)
    faultlens("monitor", inbox, "--fast", "--workspace", "ws")
    assert starts_of(tmp_path / "ws") == [3]
    assert active_kinds(tmp_path / "ws") == {"impact"}


def test_a_restart_forgets_neither_recent_snapshots_nor_a_dead_sensor(
    inbox, tmp_path, faultlens, model
):
    for number in range(8):
        write_archive(inbox / f"{number}.h5", machine("whine", 0.1, number))
        write_archive(inbox / f"{number}-other.h5", machine("healthy", 0.1, number, 3))
        faultlens("monitor", inbox, "--fast", "--workspace", "ws", "--model", model, code=2)
    assert "fault" in active_kinds(tmp_path / "ws")
    (other := tmp_path / "other").mkdir()
    for number, gain in enumerate((1, 0.003, 0.003)):
        write_archive(
            other / f"{number}.h5", machine("healthy", 4, number, 2) * np.float32([[1], [gain]])
        )
        faultlens("monitor", other, "--fast", "--workspace", "ws2")
    assert active_kinds(tmp_path / "ws2") == {"dead"}


def test_one_off_runs_leave_an_asset_as_it_was(inbox, tmp_path, faultlens):
    workspace, old = tmp_path / "ws", write_archive(tmp_path / "old.h5", struck(3, [1], 1))
    write_archive(inbox / "a.h5", struck(3, [2]))
    with monitoring(workspace, add_asset(workspace, "folder", inbox)):
        until(lambda: starts_of(workspace) == [2])
        assert "already" in faultlens(
            "monitor", old, "--asset", "Pump", "--workspace", workspace, code=2
        )
    faultlens("monitor", inbox, "--fast", "--workspace", workspace)
    assert board(workspace).assets[0].asset.is_wanted
    for source in (old, inbox):
        faultlens("monitor", source, "--asset", "Pump", "--fast", "--workspace", workspace)
    assert starts_of(workspace) == [2, 1]


def test_outages_do_not_teach_the_stale_alarm_to_wait(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(
        feed_watch, "time", SimpleNamespace(monotonic=lambda: now[0], time=time.time)
    )

    def is_stale_after(waits_s, silence_s):
        watch = feed_watch.FeedWatch(Ledger([]))
        for wait_s in waits_s:
            now[0] += wait_s
            list(watch.on_data())
        now[0] += silence_s
        return bool(list(watch.on_silence(None, Machine(feed=FeedSettings(kind="mqtt")), 0)))

    assert is_stale_after(([0.1] * 600 + [3600]) * 5, 11)
    assert not is_stale_after([600, 0, 0] * 5, 1700)
    assert is_stale_after([600, 0, 0] * 5, 1900)
