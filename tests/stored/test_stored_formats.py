"""Files as each format version wrote them. Never rewrite these: add a folder for a new version."""

import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from faultlens.core.context import Context
from faultlens.core.home import home
from faultlens.core.labels import Labelled
from faultlens.core.recording import Source
from faultlens.jobs.card import CardSpec, make_card
from faultlens.jobs.chargers.kept import Address, view_fleet
from faultlens.jobs.explain import ExplainSpec, explain
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.reports.reasons_wording import reasons_text
from faultlens.store.marks import read_marks
from faultlens.store.workspace.database import FILE, Workspace, usual_folder
from faultlens.store.workspace.migrations import MIGRATIONS
from gas_samples import LABORATORY
from support import read_csv, write_archive

VERSION_1 = Path(__file__).parent / "version-1"
VERSION_2 = Path(__file__).parent / "version-2"
VERSION_3 = (
    Path(__file__).parent / "version-3"
)  # of models, and the first of workspaces and bundles
WORKSPACES = sorted(Path(__file__).parent.glob("*/workspace.flbackup"))


def sweep():
    """Made without a random generator, whose stream may change with numpy."""
    time = np.arange(8 * 2048) / 8000
    noise = np.array([zlib.crc32(b"%d" % n**3) for n in range(len(time))]) / 2**32 - 0.5
    return noise + np.sin(2 * np.pi * 120 * time) + time / 4 * np.sin(2 * np.pi * 900 * time**2)


def sweeps_at_speeds(folder):
    for rpm in (0, 1200, 1350, 1500):
        yield Source(write_archive(folder / f"{rpm}.h5", sweep() * (1 + rpm / 3000), rpm=rpm))


def test_a_version_1_model_gives_the_verdicts_that_it_always_gave(tmp_path):
    source = Source(write_archive(tmp_path / "sweep.h5", sweep()))
    scan(ScanSpec((source,), VERSION_1 / "rig.flmodel", tmp_path / "now.csv"), Context())
    assert_alike(read_csv(tmp_path / "now.csv"), read_csv(VERSION_1 / "verdicts.csv"))


def test_a_version_1_model_gets_a_card_and_says_why_it_has_no_reasons(tmp_path):
    source, model = Source(write_archive(tmp_path / "a.h5", sweep())), VERSION_1 / "rig.flmodel"
    assert "Train it again" in reasons_text(explain(ExplainSpec(source, model, 0), Context()))
    card = make_card(CardSpec((Labelled(source, "sweep"),), model), Context())
    assert [(row.name, row.known) for row in card.confusion] == [("sweep", False)]


@pytest.mark.parametrize("method", ["signature", "ensemble"])
def test_a_version_2_model_gives_the_verdicts_and_reasons_that_it_always_gave(tmp_path, method):
    sources, model = tuple(sweeps_at_speeds(tmp_path)), VERSION_2 / f"{method}.flmodel"
    scan(ScanSpec(sources, model, tmp_path / "now.csv"), Context())
    assert_alike(read_csv(tmp_path / "now.csv"), read_csv(VERSION_2 / f"{method}.csv"))
    assert explain(ExplainSpec(sources[1], model, 0), Context()).likeness.similar.file == "1200.h5"


def assert_alike(now, then):
    for column in ("status", "label"):
        assert [row[column] for row in now] == [row[column] for row in then]
    for column in ("novelty", "confidence"):
        expected = pytest.approx([float(row[column]) for row in then], rel=5e-3, abs=1e-3)
        assert [float(row[column]) for row in now] == expected


def test_version_1_marks_open_whole():
    home().mkdir()
    shutil.copy(VERSION_1 / "marks.json", home())
    (mark,) = read_marks()
    assert (mark.label, mark.start_s, mark.stop_s) == ("内圈", 1.5, 2)
    assert mark.source == Source(Path("pump.h5"), "run/x", 1, 2000, "g", ("samples", "channels"))


def test_a_version_3_model_gives_its_verdicts_and_can_be_taught(tmp_path, faultlens):
    source, model = (
        write_archive(tmp_path / "sweep.h5", sweep() * 1.3),
        VERSION_3 / "taught.flmodel",
    )
    faultlens("scan", source, "--model", model, "--out", "now.csv")
    assert_alike(read_csv(tmp_path / "now.csv"), read_csv(VERSION_3 / "taught.csv"))
    told = faultlens("teach", model, source, "--label", "Loud", "--out", "next.flmodel")
    assert all(name in told for name in ("Normal", "Knock", "Loud (new)"))


@pytest.mark.parametrize(
    "words",
    [("workspace", "--restore", "workspace.flbackup"), ("bundle", "--open", "evidence.flbundle")],
)
def test_the_first_workspace_and_bundle_open_whole(tmp_path, faultlens, words):
    faultlens(*words[:2], VERSION_3 / words[2])
    faultlens("events", "--out", "events.csv")
    first, second = read_csv(tmp_path / "events.csv")
    assert (first["decided_label"], first["sensor"], second["arrivals"]) == (
        "Bolt",
        "Drive end",
        "0 1",
    )
    assert first["time_utc"].startswith("2027-01-02T08:00:02")
    assert first["asset"] in faultlens("overview")
    faultlens("waveform", 2, "--out", "second.h5")
    assert "2 channels, 0.1 s, 8,000 Hz, g" in faultlens("info", "second.h5")


def test_a_workspace_with_transformers_and_chargers_opens_whole(tmp_path, faultlens):
    faultlens(
        "workspace", "--restore", Path(__file__).parent / "workspace-3" / "workspace.flbackup"
    )
    assert "of 8 chargers failing" in faultlens("overview")
    faultlens("chargers", "timeline", "SIM-01-1", "--out", "line.csv")
    assert (
        ",".join(read_csv(tmp_path / "line.csv")[-1].values())
        == "2024-10-11,0.11319,0,0,0,0,19.0,0.0,0.0,8.8"
    )
    assert "8 chargers on 2024-10-11" in faultlens("chargers", "forecast")
    assert "built 1995 · 220 kV" in (shown := faultlens("dga", "show", "Main 2"))
    assert all(part in shown for part in ("degassed 2024-03-01", "2024-01-15", "2,060"))
    (tmp_path / "lab.csv").write_text(LABORATORY)
    assert "0 samples were added. 5 were" in faultlens("dga", "import", "lab.csv")
    assert faultlens("dga", "model") != faultlens("dga", "model", "--use-shipped")


def test_a_fleet_stored_without_offsets_takes_no_event_again_on_another_clock(tmp_path, faultlens):
    faultlens("workspace", "--restore", VERSION_1.with_name("workspace-3") / "workspace.flbackup")
    with Workspace(usual_folder()) as workspace:
        name = workspace.value("SELECT name FROM fleets")

    def bring(*moments, options=(), code=0):
        rows = (f"SIM-01-1,{moment},Faulted,1" for moment in moments)
        (tmp_path / "log.csv").write_text("\n".join(["charger,time,status,simulated", *rows]))
        return faultlens("chargers", "import", "log.csv", "--fleet", name, *options, code=code)

    assert "another clock" in bring("2024-10-10T20:00Z", options=("--time-zone", "CET"), code=2)
    bring("2024-10-10T20:00Z", "2024-10-11T01:00+08:00")
    log = view_fleet(Address(usual_folder(), name), Context()).data.log
    assert {"2024-10-10T20:00:00", "2024-10-11T01:00:00"} <= set(map(str, log.time))


def as_stored(file):
    return closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True))


def test_the_latest_schema_has_a_stored_workspace():
    versions = set()
    for file in WORKSPACES:
        with as_stored(file) as stored:
            versions |= set(stored.execute("PRAGMA user_version").fetchone())
    assert versions >= {1, 3, len(MIGRATIONS)}


@pytest.mark.parametrize("file", WORKSPACES, ids=lambda file: file.parent.name)
def test_upgrading_keeps_every_row_and_gives_the_schema_of_a_new_workspace(tmp_path, file):
    shutil.copyfile(file, tmp_path / FILE)
    with as_stored(file) as old, Workspace(tmp_path) as now, Workspace(home(), True) as new:
        for (table,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            rows = old.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{column[0]}"' for column in rows.description)
            assert set(rows) <= set(map(tuple, now.each(f"SELECT {columns} FROM {table}"))), table
        for query in ("SELECT name, sql FROM sqlite_master ORDER BY 1", "PRAGMA foreign_key_check"):
            assert now.rows(query) == new.rows(query)
        highest = (f"SELECT max(highest_rms) FROM {own}" for own in ("trends", "trend_hours"))
        assert len(set(map(now.value, highest))) == 1


def test_a_workspace_keeps_what_was_recognised_removed_and_can_be_undone(tmp_path, faultlens):
    faultlens("workspace", "--restore", VERSION_1.with_name("workspace-4") / "workspace.flbackup")
    assert "Nothing to review" in faultlens("review", "Pump")
    assert "3       Bursts, nearest “Bolt”" in faultlens("review", "Pump", "--show", "known")
    assert "2        Awaits approval" in faultlens("versions", "Pump", "--teach")
    (tmp_path / "lab.csv").write_text(LABORATORY)
    assert "1 that you removed stays out" in faultlens("dga", "import", "lab.csv")
    assert "february.csv: is no longer part" in faultlens("chargers", "undo")
    assert "january.csv" in faultlens("chargers", "list")
