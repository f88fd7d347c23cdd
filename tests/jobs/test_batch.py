"""Scans of many files: folders, worker processes, and carrying on after a stop."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from faultlens.core.context import Context, Progress
from faultlens.core.errors import Cancelled, InputError
from faultlens.core.home import home
from faultlens.core.recording import Source
from faultlens.core.verdicts import Scanned
from faultlens.jobs.batch import parts
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.store.workspace.database import Workspace
from support import Listener, machine, read_csv, recordings, write_archive


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return recordings(tmp_path_factory.mktemp("batch") / "plant", 40)


@pytest.fixture
def spec(archive, model, tmp_path):
    return ScanSpec((Source(archive),), model, tmp_path / "out.csv", events_out=tmp_path / "ev.csv")


def written(spec, context=None):
    summary = scan(spec, context or Context())
    return [out.read_bytes() for out in spec.outputs], summary


def workers():
    children = psutil.Process().children()
    return [c for c in children if c.status() != "zombie" and "vibration" in c.cmdline()[-1]]


def stopping_after(count):
    seen = []
    return Context(
        lambda news: seen.append(news) if isinstance(news, Scanned) else None,
        lambda: len(seen) >= count,
    )


def test_a_folder_gives_the_rows_of_its_files_in_natural_order(faultlens, tmp_path, model):
    names = ["plant/b.h5", "plant/9/a2.h5", "plant/9/a10.H5", "plant/10/a1.h5"]
    for seed, name in enumerate([*names, "plant/.trash/c.h5"]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write_archive(tmp_path / name, machine("healthy", 0.2 + seed / 10, seed))
    (tmp_path / "plant/README.txt").write_text("The east pump, since its overhaul.")
    (tmp_path / "plant/photo.jpg").write_bytes(b"\xff\xd8")
    if os.name != "nt":
        (tmp_path / "plant/10/again").symlink_to(tmp_path / "plant")
    faultlens("scan", *names, "--model", model, "--out", "each.csv")
    for _ in range(2):  # its own table is no recording
        faultlens("scan", "plant", "--model", model, "--out", "plant/out.csv")
        assert (tmp_path / "plant/out.csv").read_bytes() == (tmp_path / "each.csv").read_bytes()
    assert len(read_csv(tmp_path / "each.csv")) == 2 + 3 + 4 + 5


def test_a_recording_in_the_folder_is_never_overwritten_or_passed_over(faultlens, tmp_path, model):
    recordings(tmp_path / "plant", 3)
    (text := tmp_path / "plant/logger.csv").write_text(content := "x\n" + "1\n2\n4\n" * 400)
    assert "never overwrites" in faultlens("scan", "plant", "--model", model, "--out", text, code=2)
    assert text.read_text() == content
    said = faultlens("scan", "plant", "--model", model, "--out", "out.csv", code=2)
    assert "logger.csv: the file does not state its sample rate" in said
    assert len({row["file"] for row in read_csv(tmp_path / "out.csv")}) == 3


def test_an_empty_folder_is_named(faultlens, tmp_path, model):
    (tmp_path / "empty").mkdir()
    said = faultlens("scan", "empty", "--model", model, "--out", "out.csv", code=2)
    assert "empty: it holds no file" in said
    assert not (tmp_path / "out.csv").exists()


def test_a_folder_can_be_one_timeline(faultlens, tmp_path, model):
    (tmp_path / "run").mkdir()
    for seed in range(3):
        write_archive(tmp_path / f"run/{seed}.h5", machine("healthy", 0.1, seed))
    faultlens("scan", "run", "--timeline", "--model", model, "--out", "out.csv")
    rows = [(row["file"], row["record"], row["start_s"]) for row in read_csv(tmp_path / "out.csv")]
    assert rows == [("run", "0", "0.0"), ("run", "1", "0.1"), ("run", "2", "0.2")]


def test_workers_write_what_one_core_does_though_one_is_killed(spec, tmp_path):
    (bad := tmp_path / "bad.h5").write_text("no archive")
    spec = replace(spec, sources=(Source(bad), *spec.sources))
    alone, killed = written(replace(spec, jobs=1)), []
    assert (len(alone[1].files), len(alone[1].failures)) == (40, 1)
    assert alone[1].events >= 10

    def kill_one(news):
        if isinstance(news, Scanned) and not killed:
            killed.append(workers()[0])
            killed[0].kill()

    assert written(replace(spec, jobs=2), Context(kill_one)) == alone
    assert killed
    assert not workers()


@pytest.mark.parametrize("trained", ["model", "vae_model"])
def test_a_large_file_is_cut_up_and_gives_the_same_rows(request, trained, tmp_path, monkeypatch):
    long = write_archive(tmp_path / "long.h5", machine("whine", 220))
    spec = ScanSpec((Source(long),), request.getfixturevalue(trained), tmp_path / "out.csv")
    whole = written(spec)
    monkeypatch.setattr(parts, "PART_BYTES", 2**21)
    with pytest.raises(Cancelled):
        scan(replace(spec, jobs=1), stopping_after(3))
    heard = Listener()
    assert written(replace(spec, jobs=2 if trained == "model" else 1), heard.context) == whole
    assert "which did 47%" in heard.notices


def test_a_stopped_scan_carries_on_and_judges_again_only_what_changed(model, tmp_path):
    folder = recordings(tmp_path / "plant", 12)
    spec = ScanSpec((Source(folder),), model, tmp_path / "out.csv", events_out=tmp_path / "ev.csv")
    with pytest.raises(Cancelled):
        scan(spec, stopping_after(9))
    assert not spec.out.exists()
    write_archive(folder / "day-0/3.h5", machine("knock", 1.5, seed=99), unit="g")
    heard = Listener()
    resumed = written(spec, heard.context)
    # Only a file that is read reports progress of its own, after that which announces it.
    told = [progress.activity.split()[1] for progress in heard.of(Progress)]
    read = {name for name in told if told.count(name) > 1 and ".h5" in name}
    assert read == {f"{number}.h5," for number in (3, 8, 9, 10, 11)}
    assert not list((home() / "cache").glob("*.db*"))
    assert resumed == written(spec)


def test_another_model_or_rate_takes_nothing_from_a_stopped_scan(spec, geared_model):
    for other in (
        replace(spec, model=geared_model),
        replace(spec, threshold=0.1),
        replace(spec, sources=(replace(spec.sources[0], unit="mg"),)),
    ):
        with pytest.raises(Cancelled):
            scan(spec, stopping_after(3))
        heard = Listener()
        with pytest.raises(Cancelled):
            scan(other, Context(heard.events.append, lambda heard=heard: bool(heard.of(Scanned))))
        assert "Carrying on" not in heard.notices


def test_a_damaged_journal_or_a_home_that_cannot_be_written_costs_nothing(
    spec, tmp_path, monkeypatch
):
    spec = replace(spec, events_out=None)
    with pytest.raises(Cancelled):
        scan(spec, stopping_after(3))
    (journal,) = (home() / "cache").glob("*.db")
    journal.write_bytes(b"junk" * 999)
    expected = written(spec)
    monkeypatch.setenv("FAULTLENS_HOME", str(spec.out))
    heard = Listener()
    assert written(spec, heard.context) == expected
    assert "cannot be resumed" in heard.notices


def test_two_scans_cannot_write_one_table(spec):
    def scan_again(news):
        if isinstance(news, Scanned):
            scan(spec, Context())

    with pytest.raises(InputError, match="another scan is writing it"):
        scan(spec, Context(scan_again))


def holds_a_draft_with_rows(folder):
    with suppress(FileNotFoundError):  # an empty one is made and removed, to try the folder
        return any(draft.stat().st_size > 200 for draft in folder.glob(".*.part"))
    return False


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGKILL")
def test_a_scan_that_is_killed_leaves_no_worker_and_carries_on(faultlens, model, tmp_path):
    recordings(tmp_path / "plant", 120)
    words = "scan", "plant", "--model", model, "--jobs", "2", "--out"
    command = [sys.executable, "-m", "faultlens", *map(str, words), "out.csv"]
    with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
        while not holds_a_draft_with_rows(tmp_path):
            assert process.poll() is None
            time.sleep(0.002)
        time.sleep(0.01)
        family = process.children(recursive=True)
        process.send_signal(signal.SIGKILL)
    assert len(family) >= 2
    deadline = time.monotonic() + 30
    while any(one.is_running() and one.status() != "zombie" for one in family):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not (tmp_path / "out.csv").exists()
    heard = Listener()
    spec = ScanSpec((Source(Path("plant")),), model, tmp_path / "out.csv", jobs=1)
    resumed = written(spec, heard.context)
    assert "Carrying on" in heard.notices
    assert resumed == written(spec)


def test_workers_speak_the_language_of_the_scan(spec, monkeypatch):
    here = written(replace(spec, jobs=1))
    assert b"Channel 0" in here[0][1]
    monkeypatch.setenv("FAULTLENS_LANGUAGE", "zh_CN")  # as on another machine
    assert written(replace(spec, jobs=2)) == here


def test_events_that_a_workspace_refused_are_kept_by_the_scan_that_carries_on(spec, tmp_path):
    def kept(folder):
        with Workspace(folder) as workspace:
            return workspace.value("SELECT count(*) FROM events")

    scan(replace(spec, workspace=tmp_path / "usual", jobs=1), Context())
    spec = replace(spec, workspace=tmp_path / "blocked", jobs=1)
    spec.workspace.write_text("no folder")
    with pytest.raises(Cancelled):
        scan(spec, stopping_after(30))
    spec.workspace.unlink()
    scan(spec, Context())
    assert kept(spec.workspace) == kept(tmp_path / "usual") > 0
