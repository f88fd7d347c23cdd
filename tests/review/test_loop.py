"""Review, teaching, reports and bundles on the command line."""

import hashlib
import json
import shutil
import subprocess
import zipfile

import numpy as np
import openpyxl
import pytest

from faultlens.core.context import Context
from faultlens.io.feeds import folder
from faultlens.jobs.review.decide import DecideSpec, decide
from faultlens.jobs.review.training_set import TrainingSetSpec, export_training_set
from faultlens.jobs.review.versions import VersionSpec, approve, teach_asset
from faultlens.jobs.workspace.assets import AssetSpec, start_the_demo
from faultlens.jobs.workspace.overview import background
from faultlens.store.workspace.database import Workspace
from monitored import add_asset, monitoring, starts_of, struck, table_of, until
from support import Listener, machine, read_csv, write_archive

NOTE = "=cmd|' /C calc'!A0 检修时发现松动 <b>&"


@pytest.fixture
def plant(faultlens, tmp_path, model, monkeypatch):
    """A pump that was struck six times, and then began to knock."""
    monkeypatch.setattr(folder, "SETTLE_S", 0)
    (inbox := tmp_path / "in").mkdir()
    write_archive(inbox / "1.h5", struck(14, np.arange(2, 14, 2), 5, 1), unit="g")
    write_archive(inbox / "2.h5", machine("knock", 6, 6), unit="g")

    def run(*words, code=0):
        return faultlens(*words, "--workspace", tmp_path / "ws", code=code)

    run("monitor", inbox, "--asset", "1号泵", "--model", model, "--fast", "--no-steady")
    write_archive(inbox / "3.h5", machine("knock", 6, 7), unit="g")
    run("monitor", inbox, "--fast", "--steady", "--no-bursts")
    return run


@pytest.fixture
def queue_from_a_scan(faultlens, model):
    options = "--model", model, "--out", "v.csv", "--workspace", "ws"
    return lambda *files: faultlens("scan", *files, *options)


def last_steady(tmp_path):
    return [event for event in table_of(tmp_path / "ws", "events") if event["kind"] == "steady"][-1]


def test_from_groups_to_a_new_version_and_back(plant, tmp_path, faultlens, model):
    plant("review", "1号泵", "--out", "groups.csv")
    groups = {row["event"]: row["group"] for row in read_csv(tmp_path / "groups.csv")}
    steady = last_steady(tmp_path)["id"]
    assert len({groups[str(number)] for number in range(1, 7)}) == 1
    assert groups[steady] != groups["1"]
    assert (
        plant("review", "1号泵", "--group", 1, "--sensor-fault").strip() == "6 events: Sensor fault"
    )
    assert "no labelled event" in plant("versions", "1号泵", "--teach", code=2)
    plant("review", "1号泵", "--undo")
    plant("review", "1号泵", "--events", 1, "--name", "Bolt")
    assert "Too few" in plant("versions", "1号泵", "--teach", code=2)
    plant("review", "1号泵", "--events", steady, "--name", "Knock", "--by", "Kim")
    told = plant("versions", "1号泵", "--teach", "--curves", "curves.png")
    assert "Awaits approval" in told
    assert "Knock (new)" in told
    assert "Bolt" not in told

    def judged(number):
        write_archive(
            tmp_path / "in" / f"{number}.h5",
            np.hstack([machine("healthy", 4, number), machine("knock", 6, number)]),
            unit="g",
        )
        plant("monitor", "--asset", "1号泵", "--fast", "--model", model)
        return [last_steady(tmp_path)[name] for name in ("status", "model_version")]

    assert judged(10) == ["unknown", "1"]
    plant("versions", "1号泵", "--approve")
    assert judged(11) == ["known", "2"]
    plant("versions", "1号泵", "--roll-back")
    assert judged(12) == ["unknown", "1"]
    assert "No earlier" in plant("versions", "1号泵", "--roll-back", code=2)
    plant("versions", "1号泵", 2, "--export", "two.flmodel")
    assert "Knock" in faultlens("info", "two.flmodel")
    assert "no event 999" in plant("review", "1号泵", "--events", 1, 999, "--name", "x", code=2)


def test_a_new_condition_joins_the_normal_class_and_an_undone_label_is_unlearnt(plant, tmp_path):
    steady = last_steady(tmp_path)["id"]
    plant("review", "1号泵", "--events", steady, "--name", "Knock")
    plant("versions", "1号泵", "--teach")
    plant("versions", "1号泵", "--approve")
    plant("review", "1号泵", "--undo")
    assert "healthy, at a new" in plant("review", "1号泵", "--events", steady, "--new-condition")
    assert plant("versions", "1号泵", "--teach").splitlines()[2].endswith("healthy, whine")


def test_events_that_a_version_knows_leave_the_queue_while_it_is_in_use(plant, tmp_path):
    def listed(show):
        plant("review", "1号泵", "--show", show, "--out", "listed.csv")
        return {int(row["event"]) for row in read_csv(tmp_path / "listed.csv")}

    def counted():
        return background(tmp_path / "ws", Context()).backdrops[1].waiting

    write_archive(
        tmp_path / "in" / "4.h5", np.hstack([machine(own, 6, 8) for own in ("healthy", "knock")])
    )
    plant("monitor", "--asset", "1号泵", "--fast")
    *_, first, second = (
        int(e["id"]) for e in table_of(tmp_path / "ws", "events") if e["kind"] == "steady"
    )
    plant("review", "1号泵", "--events", first, "--name", "Knock")
    before = listed("waiting")
    plant("versions", "1号泵", "--teach")
    assert listed("waiting") == before > {second}
    plant("versions", "1号泵", "--approve")
    assert second in listed("known") == before - listed("waiting")
    assert counted() == len(listed("waiting")) >= 6
    assert "“Knock”" in plant("review", "1号泵", "--show", "known")
    assert last_steady(tmp_path)["status"] == "unknown"
    plant("versions", "1号泵", "--roll-back")
    assert (listed("waiting"), counted()) == (before, len(before))


def test_labelled_events_without_waveforms_are_told_of(plant, tmp_path):
    plant("review", "1号泵", "--events", *range(1, 7), "--name", "Bolt")
    with Workspace(tmp_path / "ws") as workspace:
        workspace.run("DELETE FROM waveforms WHERE event_id <= 6")
    assert "6 events of Bolt are left out" in plant("versions", "1号泵", "--teach", code=2)
    plant("review", "1号泵", "--events", last_steady(tmp_path)["id"], "--name", "Knock")
    for job, spec in (
        (teach_asset, VersionSpec(tmp_path / "ws", 1)),
        (export_training_set, TrainingSetSpec(tmp_path / "ws", 1, tmp_path / "set")),
    ):
        job(spec, (listener := Listener()).context)
        assert "6 events of Bolt are left out" in listener.notices


def test_a_decision_with_a_stray_event_is_refused_whole(plant):
    words = "review", "1号泵", "--sensor-fault", "--events", 1, 2, 1
    for stray in (0, 999, 2**63, 2**70):
        assert f"no event {stray}." in plant(*words, stray, code=2)
    assert "Nothing to review" in plant("review", "1号泵", "--show", "reviewed")
    assert plant(*words).startswith("2 events")


def test_search_and_the_training_set(plant, tmp_path, faultlens, model):
    plant("review", "1号泵", "--events", 2, "--note", "Heard at the ROUND")
    plant("review", "1号泵", "--search", "round", "--out", "found.csv")
    assert [row["event"] for row in read_csv(tmp_path / "found.csv")] == ["2"]
    assert "Nothing" in plant("review", "1号泵", "--search", "%' OR 1 --")
    plant("review", "1号泵", "--group", 1, "--name", "=Bolt")
    plant("review", "1号泵", "--export", "set")
    assert "not empty" in plant("review", "1号泵", "--export", "set", code=2)
    assert "=Bolt (new)  6" in faultlens("teach", model, "set", "--out", "two.flmodel")


def test_an_asset_with_no_model_is_taught_one_while_monitoring_goes_on(tmp_path):
    workspace, hits = tmp_path / "ws", np.arange(2, 400, 0.5).tolist()
    asset = add_asset(
        workspace,
        "replay",
        write_archive(tmp_path / "a.h5", struck(401, hits)),
        speed=20,
        steady=False,
    )
    with monitoring(workspace, asset):
        until(lambda: len(starts_of(workspace)) > 30)
        decide(DecideSpec(workspace, asset.id, range(1, 31), "class", "Bolt"), Context())
        teach_asset(VersionSpec(workspace, asset.id), Context())
        approve(VersionSpec(workspace, asset.id), Context())
        until(lambda: sum(e["status"] == "known" for e in table_of(workspace, "events")) > 20)
    assert starts_of(workspace) == hits[: len(starts_of(workspace))]


def test_a_scans_unknown_events_are_queued_once(queue_from_a_scan, rig, tmp_path):
    found = []
    for _ in range(2):
        queue_from_a_scan(rig / "fresh-knock.h5", rig / "fresh-whine.h5")
        found.append([(e["asset"], e["status"]) for e in table_of(tmp_path / "ws", "events")])
    assert found[0] == found[1]
    assert set(found[0]) == {("Scans with rig", "unknown")}


def test_the_overview_puts_the_worst_first(plant, tmp_path, model, rig):
    plant("scan", rig / "fresh-knock.h5", "--model", model, "--out", "v.csv")
    plant("monitor", rig / "fresh-healthy.h5", "--fast", "--asset", "A fan")
    lines = plant("overview").splitlines()[2:]
    assert [line.split("  ")[1] for line in lines] == ["1号泵", "Scans with rig", "A fan"]
    assert "to review" in lines[1]


def test_a_simulated_alarm_comes_after_a_real_one_and_the_demo_is_never_one_that_has_ended(
    plant, tmp_path
):
    plant("monitor", "demo:storm", "--fast", "--no-model", "--seconds", 6, "--asset", "0 demo")
    lines = plant("overview").splitlines()[2:]
    assert [line.split("  ")[1] for line in lines] == ["1号泵", "0 demo"]
    assert "Repeated bursts" in lines[1]
    endless = add_asset(tmp_path / "ws", "demo", "tour")
    assert start_the_demo(AssetSpec(tmp_path / "ws", 0), Context()) == endless.id


def test_users_text_is_never_a_formula_in_a_workbook(plant, tmp_path):
    plant("review", "1号泵", "--events", 1, "--note", NOTE)
    for out in ("e.xlsx", "e.csv"):
        plant("events", "--out", out)
    header, first, *_ = openpyxl.load_workbook(tmp_path / "e.xlsx").active.iter_rows()
    cells = {name.value: cell for name, cell in zip(header, first, strict=True)}
    assert (cells["notes"].value, cells["notes"].data_type) == (NOTE, "s")
    assert cells["start_s"].value == pytest.approx(2, abs=0.001)
    assert read_csv(tmp_path / "e.csv")[0]["notes"] == f"'{NOTE}"


def words_of(pdf):
    if not shutil.which("pdftotext"):
        pytest.skip("poppler-utils is not installed")
    fonts = subprocess.run(["pdffonts", pdf], capture_output=True, text=True, check=True).stdout
    assert all(" yes " in line for line in fonts.splitlines()[2:])
    text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, check=True).stdout.decode()
    return "".join(text.split())


def sha256(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


def test_reports_hold_verdicts_versions_notes_and_checksums(plant, tmp_path, model, faultlens):
    plant("review", "1号泵", "--events", 1, "--note", NOTE, "--by", "王工")
    (tmp_path / "in" / "3.h5").unlink()
    plant("report", "--events", 1, "--out", "one.pdf")
    plant("report", "--asset", "1号泵", "--out", "all.pdf")
    for words in map(words_of, ("one.pdf", "all.pdf")):
        wanted = (
            "1号泵",
            "王工",
            "检修时发现松动<b>&",
            "rig,version1",
            "Unknown",
            sha256(model),
            sha256(tmp_path / "in" / "1.h5"),
        )
        assert [each for each in wanted if each not in words] == []
    assert "nolongertobefound" in words
    plant("report", "--asset", "1号泵", "--to", "2020-01-01", "--out", "none.pdf")
    assert "0events,0alarms" in words_of("none.pdf")
    faultlens(
        "scan",
        "in/1.h5",
        "--model",
        model,
        "--out",
        "v.xlsx",
        "--report",
        "scan.pdf",
        "--note",
        "周检",
    )
    assert all(
        each in words_of("scan.pdf")
        for each in ("6events", "周检", sha256(tmp_path / "in" / "1.h5"))
    )


def test_a_report_counts_every_alarm_and_lists_the_open_and_the_latest(plant, tmp_path):
    with Workspace(tmp_path / "ws") as workspace, workspace.transaction():
        first, *others = map(dict, workspace.rows("SELECT * FROM alarms"))
        for day in range(1, 101):
            closed = {"since": 86_400 * day, "cleared_at": 1, "acknowledged_at": 1, "id": None}
            workspace.insert("alarms", first | closed)
        workspace.update("alarms", first["id"], since=0)
        workspace.insert("settings", {"name": "zone", "value": "UTC"})
    plant("report", "--asset", "1号泵", "--out", "all.pdf")
    words, count = words_of("all.pdf"), 101 + len(others)
    assert f"{count}alarms" in words
    assert f"first60of{count}" in words
    assert [day in words for day in ("1970-01-01", "1970-01-02", "1970-04-11")] == [1, 0, 1]


def test_a_bundle_is_reviewed_and_taught_from_elsewhere(plant, tmp_path, faultlens):
    digest = sha256(tmp_path / "in" / "1.h5")
    plant("review", "1号泵", "--group", 1, "--name", "Bolt")
    plant("bundle", "--asset", "1号泵", "--out", "b.flbundle")
    shutil.rmtree(tmp_path / "in")
    assert str(tmp_path).encode() not in zipfile.ZipFile("b.flbundle").read("contents.json")
    for _ in range(2):
        assert (
            faultlens("bundle", "--open", "b.flbundle", "--workspace", "far").strip()
            == "1号泵 (bundle)"
        )
    here, there = (table_of(tmp_path / name, "events") for name in ("ws", "far"))
    for column in (
        "time_utc",
        "status",
        "novelty",
        "arrivals",
        "model_version",
        "has_waveform",
        "decided_label",
    ):
        assert [row[column] for row in here] == [row[column] for row in there]
    assert "Bolt (new)" in faultlens("versions", "1号泵 (bundle)", "--teach", "--workspace", "far")
    faultlens("report", "--events", 1, "--out", "far.pdf", "--workspace", "far")
    assert digest in words_of("far.pdf")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda contents: contents.update(format_version=2), "later FaultLens"),
        (lambda contents: contents["events"][0].update(channel=7), "damaged"),
        (
            lambda contents: contents["events"][-1]["waveform"].update(shape=[1, 1, 3], offsets=[]),
            "damaged",
        ),
        (lambda contents: contents["decisions"][0].update(events=[999]), "damaged"),
        (lambda contents: contents["events"][0].update(time=1e30), "damaged"),
    ],
)
def test_a_bad_bundle_adds_nothing(plant, tmp_path, spoil, cause):
    plant("bundle", "--asset", "1号泵", "--out", "b.flbundle")
    with zipfile.ZipFile("b.flbundle") as good, zipfile.ZipFile("bad.flbundle", "w") as bad:
        spoil(contents := json.loads(good.read("contents.json")))
        for name in good.namelist():
            bad.writestr(name, json.dumps(contents) if name == "contents.json" else good.read(name))
    before = starts_of(tmp_path / "ws")
    assert cause in plant("bundle", "--open", "bad.flbundle", code=2)
    assert starts_of(tmp_path / "ws") == before


def test_rolling_back_passes_over_a_version_that_was_turned_down(plant, tmp_path):
    for name in ("Knock", "Rub"):
        plant("review", "1号泵", "--events", last_steady(tmp_path)["id"], "--name", name)
        for action in ("--teach", "--approve", "--roll-back"):
            told = plant("versions", "1号泵", action)
        assert "1        In use" in told
    assert "ends before" in plant(
        "report",
        "--asset",
        "1号泵",
        "--from",
        "2030-01-01",
        "--to",
        "2020-01-01",
        "--out",
        "a.pdf",
        code=2,
    )


def test_short_files_and_single_records_are_queued_and_keep_their_own_checksums(
    faultlens, queue_from_a_scan, tmp_path
):
    for number in (1, 2):
        (tmp_path / f"d{number}").mkdir()
        write_archive(tmp_path / f"d{number}" / "a.h5", machine("knock", 0.6, number))
    records = np.concatenate(
        [machine(state, 0.1, n) for n, state in enumerate(["healthy", "knock"] * 4)]
    )
    write_archive(tmp_path / "stack.h5", records, "records")
    queue_from_a_scan("d1/a.h5", "d2/a.h5", "stack.h5")
    found = {
        (e["file"][-5:], round(float(e["start_s"]) // 0.0999))
        for e in table_of(tmp_path / "ws", "events")
    }
    assert found >= {("ck.h5", record) for record in (1, 3, 5, 7)}
    faultlens("bundle", "--events", 1, 2, 3, 4, "--out", "b.flbundle", "--workspace", "ws")
    sums = json.loads(zipfile.ZipFile("b.flbundle").read("contents.json"))["checksums"]
    assert sums == {name: sha256(tmp_path / name) for name in ("d1/a.h5", "d2/a.h5")}


def test_an_event_keeps_the_windows_of_one_fault_alone(faultlens, rig, tmp_path):
    faultlens("train", rig / "healthy.h5", "--label", "pump", "--out", "m.flmodel")
    write_archive(tmp_path / "a.h5", np.hstack([machine("whine", 0.8, 1), machine("knock", 4, 2)]))
    faultlens("monitor", "a.h5", "--model", "m.flmodel", "--fast", "--no-bursts")
    faultlens("review", "a.h5", "--events", 1, "--name", "Knock")
    for action in ("--teach", "--approve"):
        faultlens("versions", "a.h5", action)
    for state, kind in (("healthy", "0 alarms"), ("whine", "Unknown")):
        assert kind in faultlens("monitor", rig / f"fresh-{state}.h5", "--asset", "a.h5", "--fast")
    assert "pump, at a new" in faultlens("review", "a.h5", "--events", 2, "--new-condition")
