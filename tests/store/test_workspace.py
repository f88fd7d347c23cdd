import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import numpy as np
import pytest

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.events import TrendPoint
from faultlens.jobs.review.decide import DecideSpec, decide
from faultlens.jobs.workspace.alarms import AcknowledgeSpec, acknowledge
from faultlens.jobs.workspace.assets import AssetSpec, SaveAssetSpec, save_asset, start_asset
from faultlens.store.workspace import database, trends
from faultlens.store.workspace.database import Workspace
from monitored import (
    FAULTLENS,
    active_kinds,
    add_asset,
    board,
    killed_at_random,
    monitoring,
    starts_of,
    struck,
    table_of,
    until,
)
from support import read_csv, write_archive


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "ws"


@pytest.fixture
def replay(faultlens, tmp_path, workspace):
    def replay(name, hits, *options):
        signal = struck(hits[-1] + 1, hits, len(hits))
        signal[:, round(hits[len(hits) // 2] * 8000) :][:, :300] *= 1.5
        faultlens(
            "monitor",
            write_archive(tmp_path / name, signal),
            "--fast",
            "--workspace",
            workspace,
            *options,
        )

    return replay


def test_killing_a_monitor_loses_and_doubles_nothing(tmp_path):
    assert killed_at_random(tmp_path, 4, np.random.default_rng(0))


def test_under_the_cap_rows_labels_and_each_alarms_evidence_stay(faultlens, replay, workspace):
    faultlens("workspace", "--workspace", workspace, "--cap", 0.001)
    replay("a.h5", np.arange(2.0, 11))
    decide(DecideSpec(workspace, 1, [3], "class", "Bolt"), Context())
    replay("b.h5", np.arange(2.0, 201))
    events = table_of(workspace, "events")
    kept = {int(event["id"]) for event in events if event["has_waveform"] == "1"}
    assert len(events) == 208
    assert {1, 3, 5, 9, 10, 109, 208} <= kept
    assert len(kept) < 100
    assert (workspace / "workspace.db").stat().st_size <= 1e6
    assert "cap" not in active_kinds(workspace)

    decide(DecideSpec(workspace, 2, range(10, 209), "class", "Bolt"), Context())
    replay("c.h5", [2.0])
    assert "cap" in active_kinds(workspace)
    assert kept <= {int(e["id"]) for e in table_of(workspace, "events") if e["has_waveform"] == "1"}
    faultlens("workspace", "--workspace", workspace, "--cap", 1)
    replay("d.h5", [2.0])
    assert "cap" not in active_kinds(workspace)


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=48m", "none", disk]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted here")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_an_alarm_and_its_waveforms_are_stored_afterwards(small_disk, tmp_path):
    workspace, hits = small_disk / "ws", np.arange(2, 600, 0.5).tolist()
    asset = add_asset(
        workspace, "replay", write_archive(tmp_path / "a.h5", struck(601, hits)), speed=30
    )

    def stored():
        return board(workspace).assets[0].latest

    with monitoring(workspace, asset):
        until(stored)
        with suppress(OSError), (small_disk / "filler").open("wb", 0) as filler:
            while filler.write(bytes(2**16)):
                pass
        until(lambda: "disk" in active_kinds(workspace))
        until(lambda: not stored().has_waveform)
        (small_disk / "filler").unlink()
        until(lambda: "disk" not in active_kinds(workspace))
    events = table_of(workspace, "events")
    assert starts_of(workspace) == hits[: len(events)]
    assert {event["has_waveform"] for event in events} == {"1"}


def test_a_workspace_that_another_program_holds_loses_nothing(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_WAIT_S", 0.5)
    hits = np.arange(2.0, 60).tolist()
    asset = add_asset(
        workspace, "replay", write_archive(tmp_path / "a.h5", struck(61, hits)), speed=10
    )
    with monitoring(workspace, asset) as news, Workspace(workspace) as other:
        until(lambda: starts_of(workspace))
        with other.transaction():
            until(lambda: "waits in memory" in str(news))
        until(lambda: starts_of(workspace) == hits)


def test_backup_and_restore(faultlens, replay, workspace, tmp_path, model):
    replay("a.h5", [2.0, 3.0])
    faultlens("asset", "a.h5", "--model", model, "--start", "--workspace", workspace)
    faultlens("acknowledge", "--all", "--by", "Kim", "--workspace", workspace)
    faultlens("workspace", "--workspace", workspace, "--backup", "one.flbackup")
    assert "never" in faultlens(
        "workspace", "--workspace", workspace, "--backup", "one.flbackup", code=2
    )
    before = [table_of(workspace, name) for name in ("events", "alarms", "trends")]
    replay("b.h5", [2.0])
    for target in (workspace, tmp_path / "elsewhere"):
        faultlens("workspace", "--workspace", target, "--restore", "one.flbackup")
        assert [table_of(target, name) for name in ("events", "alarms", "trends")] == before
        (watched,) = board(target).assets
        assert (watched.model, watched.asset.is_wanted) == ("rig, version 1", False)
    faultlens("workspace", "--workspace", workspace, "--restore", *workspace.glob("before-*"))
    assert len(starts_of(workspace)) == 3

    whole = (tmp_path / "one.flbackup").read_bytes()
    for damaged in (b"", b"text" * 99, whole[: len(whole) // 2]):
        (tmp_path / "bad").write_bytes(damaged)
        assert "damaged" in faultlens(
            "workspace", "--workspace", workspace, "--restore", "bad", code=2
        )
    assert len(starts_of(workspace)) == 3
    (workspace / "workspace.db").write_bytes(b"junk" * 999)
    assert "Restore" in faultlens("events", "--workspace", workspace, "--out", "e.csv", code=2)
    faultlens("workspace", "--workspace", workspace, "--restore", "one.flbackup")
    assert starts_of(workspace) == [2, 3]


def test_migrations_run_in_order_and_all_or_nothing(replay, workspace, monkeypatch):
    replay("a.h5", [2.0])
    shipped = database.MIGRATIONS
    later = "ALTER TABLE events ADD COLUMN extra DEFAULT 7"
    monkeypatch.setattr(database, "MIGRATIONS", (*shipped, later, "not SQL"))
    with pytest.raises(sqlite3.OperationalError):
        Workspace(workspace)
    monkeypatch.setattr(database, "MIGRATIONS", (*shipped, later))
    with Workspace(workspace) as opened:
        assert opened.value("SELECT extra FROM events") == 7
    monkeypatch.setattr(database, "MIGRATIONS", shipped)
    with pytest.raises(InputError, match="later FaultLens"):
        Workspace(workspace)


def test_another_programs_database_is_left_alone(workspace):
    workspace.mkdir()
    with closing(sqlite3.connect(workspace / "workspace.db")) as other:
        other.execute("CREATE TABLE theirs (a)")
    with pytest.raises(InputError, match="not a FaultLens workspace"):
        Workspace(workspace, create=True)


def test_monitors_share_a_workspace_and_one_takes_over_from_another(
    faultlens, workspace, tmp_path, model
):
    hits = np.arange(2.0, 400).tolist()
    file = write_archive(tmp_path / "a.h5", struck(401, hits, channels=1))
    asset = add_asset(workspace, "replay", file, speed=25)
    start_asset(AssetSpec(workspace, asset.id), Context())
    with subprocess.Popen(
        [*FAULTLENS, "monitor", "--workspace", workspace], stdout=subprocess.DEVNULL
    ) as headless:
        try:
            until(lambda: starts_of(workspace))
            assert "already" in faultlens(
                "monitor", "--asset", "Pump", "--workspace", workspace, code=2
            )
            faultlens("workspace", "--workspace", workspace, "--backup", "b")
            assert "already" in faultlens(
                "workspace", "--workspace", workspace, "--restore", "b", code=2
            )
            with monitoring(workspace):
                save_asset(
                    SaveAssetSpec(workspace, asset.id, "Pump", asset.machine, model), Context()
                )
                until(lambda: table_of(workspace, "events")[-1]["model_version"] == "1")
                headless.terminate()
                headless.wait()
                until(lambda: board(workspace).assets[0].state.state == "ended")
        finally:
            headless.kill()
    assert starts_of(workspace) == hits


def test_acknowledging_misses_an_alarm_that_has_since_grown_worse(replay, workspace):
    replay("a.h5", np.arange(2.0, 7))
    (alarm,) = board(workspace).alarms
    assert not acknowledge(AcknowledgeSpec(workspace, {alarm.id: alarm.calls - 1}), Context())
    assert acknowledge(AcknowledgeSpec(workspace, {alarm.id: alarm.calls}), Context())


def test_a_long_trend_keeps_its_peaks_and_a_log_is_of_the_asset_named(tmp_path, faultlens):
    pump, _ = (add_asset(tmp_path / "ws", "folder", tmp_path, name) for name in ("Pump", "Fan"))
    levels = np.random.default_rng(0).random((600, 1)).astype(np.float32)
    with Workspace(tmp_path / "ws") as opened, opened.transaction():
        for number, level in enumerate(
            [*2 * levels, *levels]
        ):  # a second replay replaces the first
            at_s = 900.0 * (number % 600)
            trends.add_point(
                opened, pump.id, TrendPoint(at_s, 1.8e9 + at_s, *[level] * 3, 0.5, False)
            )
        outline = trends.outline(opened, pump.id, 1e9, 400)
    assert outline[:, 1] == pytest.approx(levels.reshape(-1, 4).max(1))
    assert set(outline[:, 2]) == {0.5}
    faultlens("log", "--asset", "Fan", "--workspace", "ws", "--out", "log.csv")
    assert [row["asset"] for row in read_csv(tmp_path / "log.csv")] == ["Fan"]
