import json
import shutil

import pytest

from faultlens.cli.main import main
from faultlens.core.analysis import Selection
from faultlens.core.context import Context
from faultlens.core.machinery import BEARINGS
from faultlens.core.recording import Source
from faultlens.io.archives import describe
from faultlens.jobs.analysis.bearing import BearingSpec, check_bearing
from support import REAL_DATA, read_csv, share

pytestmark = [
    pytest.mark.real_data,
    pytest.mark.skipif(
        not REAL_DATA.is_dir(), reason=f"the public recordings are not in {REAL_DATA}"
    ),
]


def faultlens(*words):
    assert main(list(map(str, words))) == 0


@pytest.mark.parametrize(
    ("file", "channels", "samples", "rate"),
    [
        ("files/bosch/good/M01_Feb_2020_OP10_000_window_3.h5", 3, 10_000, None),
        ("files/bursts/pencil_breaks.h5", 1, 1024, 10_000_000),
        ("files/hdf5/b11aTimeSeries.h5", 8, 480, 48_000),
        ("files/hdf5/beamformer_traj_time_data.h5", 5, 83, 6000),
        ("files/hdf5/terra15_v5_test_file.hdf5", 43, 2060, 1 / 0.00031096),
        ("files/hdf5/h5_simple_1.h5", 100, 200, 250),
        ("files/hdf5/silixa_h5_1.hdf5", 3840, 100, 500),
        ("files/adi/1200_GoB_BS_BaLo_WA_00lb.Wfm.csv", 3, 40_000, 20_000),
        ("files/cwru/105.mat", 1, 121_265, None),
        ("files/drop_tower/Unit105_Series1_1.mat", 6, 100_000, None),
        ("files/femto/acc_02803.csv", 2, 2560, 25_600),
        ("files/mfpt/InnerRaceFault_vload_6.mat", 1, 146_484, 48_828),
        ("files/oedi/b30hz0.csv.gz", 4, 88_320, None),
        ("files/other/A101_4.WAV", 2, 144_140, 48_000),
        ("files/other/raw1.tdms", 7, 2000, 50_000),
        ("files/other/Sample_UFF58b_bin.uff", 1, 79_292, 65_536),
        ("files/other/time-history-not-all-columns-filled.uff", 1, 13, 20_000),
        ("rigs/adi/ball_heavy_1200rpm_00lb.h5", 3, 40_000, 20_000),
    ],
)
def test_archives_open_as_their_makers_meant(capsys, file, channels, samples, rate):
    faultlens("info", REAL_DATA / file, "--json")
    signal = json.loads(capsys.readouterr().out)["signals"][0]
    assert (signal["channels"], signal["samples"]) == (channels, samples)
    assert signal["sample_rate_hz"] == (rate and pytest.approx(rate, rel=1e-4))


def test_the_envelope_shows_an_outer_race_fault_at_its_frequency(tmp_path):
    file = REAL_DATA / "rigs/cwru/outer_007_0hp.h5"
    faultlens("spectrum", file, "--kind", "envelope", "--out", tmp_path / "s.csv")
    peak = max(read_csv(tmp_path / "s.csv"), key=lambda row: float(row["value"]))
    assert float(peak["frequency_hz"]) == pytest.approx(107.6, abs=1)


def test_real_bearing_faults_are_named_and_an_unseen_one_is_flagged(tmp_path):
    rig, learnt = REAL_DATA / "rigs/cwru", ("ball_007", "inner_007", "outer_007")
    rows = "".join(
        f"{file},{name},7\n" for name in learnt for file in sorted(rig.glob(f"{name}_*"))
    )
    (tmp_path / "labels.csv").write_text(f"file,label,stop_s\n{rows}")
    faultlens("train", tmp_path / "labels.csv", "--out", tmp_path / "m")
    for name in (*learnt, "inner_021"):
        faultlens(
            "scan", *rig.glob(f"{name}_*"), "--model", tmp_path / "m", "--out", tmp_path / "v"
        )
        wanted = {"status": "known", "label": name} if name in learnt else {"status": "unknown"}
        fresh = [row for row in read_csv(tmp_path / "v") if float(row["start_s"]) >= 7]
        assert share(fresh, **wanted) > 0.8


def test_a_folder_of_mixed_number_types_trains_and_scans(tmp_path):
    mills = REAL_DATA / "files/bosch"
    faultlens("train", mills, "--out", tmp_path / "m")
    files = sorted(mills.glob("*/*.h5"))
    faultlens("scan", *files, "--rate", 2000, "--model", tmp_path / "m", "--out", tmp_path / "v")
    rows = read_csv(tmp_path / "v")
    assert len(rows) == 50 * len(files)
    assert share(rows, status="invalid") == 0


def test_real_bearing_faults_are_still_named_at_a_load_that_was_never_learnt(tmp_path):
    rig, learnt = REAL_DATA / "rigs/cwru", ("ball_007", "inner_007", "outer_007", "outer_021")
    rows = "".join(f"{rig}/{name}_{n}hp.h5,{name},{n}\n" for name in learnt for n in range(3))
    (tmp_path / "labels.csv").write_text(f"file,label,condition\n{rows}")
    faultlens("train", tmp_path / "labels.csv", "--out", tmp_path / "m")
    for name in (*learnt, "inner_021"):
        faultlens(
            "scan", rig / f"{name}_3hp.h5", "--model", tmp_path / "m", "--out", tmp_path / "v"
        )
        wanted = {"status": "known", "label": name} if name in learnt else {"status": "unknown"}
        assert share(read_csv(tmp_path / "v"), **wanted) > 0.9


def test_every_blade_recording_opens_whether_text_or_workbook(tmp_path):
    folder = REAL_DATA / "files/wind_blade"
    found = [describe(Source(folder / row["file"])) for row in read_csv(folder / "labels.csv")]
    assert {(i.channels, i.record_samples, i.sample_rate_hz) for i in found} == {(1, 500, 1000)}


def races_named(file, bearing, **told):
    check = check_bearing(
        BearingSpec(Selection(Source(REAL_DATA / file, **told)), bearing), Context()
    )
    return [each.fault for each in check.named]


def test_the_bearing_check_names_the_right_race_in_the_makers_own_files():
    for number, rate, race in (
        (97, 48_000, []),
        (105, 12_000, ["inner"]),
        (130, 12_000, ["outer"]),
    ):
        told = {"signal": f"X{number:03}_DE_time", "sample_rate_hz": rate}
        assert races_named(f"files/cwru/{number}.mat", BEARINGS[0], **told) == race
    for race in ("Inner", "Outer"):
        assert races_named(f"files/mfpt/{race}RaceFault_vload_6.mat", BEARINGS[2], rpm=1500) == [
            race.lower()
        ]


@pytest.mark.parametrize("rig", ["cwru", "hit"])
def test_the_bearing_check_is_mostly_right_and_never_wrong_on_a_rig(rig):
    right = []
    for row in read_csv(REAL_DATA / "rigs" / rig / "labels.csv"):
        named, part = (
            races_named(f"rigs/{rig}/{row['file']}", BEARINGS[0]),
            row["label"].split("_")[0],
        )
        assert named in ([], [part.replace("ball", "element")])
        right += [bool(named)] if part in ("inner", "outer") else []
    assert sum(right) >= 0.8 * len(right)


def test_a_bearing_run_to_failure_shows_in_its_folders_trend(tmp_path):
    faultlens("trend", REAL_DATA / "files/femto", "--channel", 0, "--out", tmp_path / "t.csv")
    first, *_, last = read_csv(tmp_path / "t.csv")
    assert [float(first["rms"]), float(last["rms"])] == pytest.approx([0.5, 5.6], abs=0.1)
    assert (last["file"], float(last["elapsed_s"])) == ("acc_02803.csv", 28_000)


def test_a_bearing_run_to_failure_alarms_in_time_and_not_while_healthy(faultlens, tmp_path):
    snapshots = sorted((REAL_DATA / "files" / "femto").iterdir())
    (tmp_path / "early").mkdir()
    for file in snapshots[: len(snapshots) // 5]:
        shutil.copy(file, tmp_path / "early")
    faultlens("train", "early", "--label", "Normal", "--out", "m.flmodel")
    faultlens("monitor", snapshots[0].parent, "--model", "m.flmodel", "--fast")
    faultlens("alarms", "--out", "a.csv")
    shares = {
        row["kind"]: float(row["start_s"]) / (0.1 * len(snapshots))
        for row in read_csv(tmp_path / "a.csv")
    }
    assert 1 / 3 < min(shares.values()) < 3 / 4
    assert shares["unknown"] < 0.9


def test_the_drop_towers_impact_is_one_event_on_all_six_sensors(faultlens, tmp_path):
    faultlens("monitor", *(REAL_DATA / "files" / "drop_tower").iterdir(), "--rate", 1e6, "--fast")
    faultlens("events", "--out", "e.csv")
    (event,) = read_csv(tmp_path / "e.csv")
    assert float(event["start_s"]) == pytest.approx(0.01, abs=5e-4)
    assert sorted(event["arrivals"].split()) == list("012345")
