import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from faultlens.core.recipe import Recipe
from support import RATE, machine, read_csv, share, write_archive


def test_info_gives_the_fixed_keys_and_null_for_what_is_not_said(faultlens, tmp_path):
    write_archive(
        tmp_path / "a.h5", np.ones((500, 3)), "run/data", rate=None, beside={"b": [1] * 50}
    )
    first, second = json.loads(faultlens("info", "a.h5", "--json"))["signals"]
    fixed = {
        "path": "run/data",
        "channels": 3,
        "samples": 500,
        "sample_rate_hz": None,
        "unit": None,
    }
    assert fixed.items() <= first.items()
    assert second["path"] == "b"
    assert "3 channels, 5 s, 100 Hz, g" in faultlens("info", "a.h5", "--rate", 100, "--unit", "g")


def test_info_describes_a_model(faultlens, model):
    assert json.loads(faultlens("info", model, "--json"))["expects"]["window_samples"] == 800
    assert "whine: learnt from 200 windows" in faultlens("info", model)


@pytest.mark.parametrize(
    ("options", "hz", "value"),
    [
        ((), 120, 2),
        (("--channel", 1), 2000, 1),
        (("--rate", 2 * RATE), 240, 2),
        (("--kind", "psd"), 120, 2 / 1.5),
        (("--kind", "psd", "--resolution", 4), 120, 2 / 6),
        (("--kind", "envelope", "--channel", 1), 30, 0.5),
        (("--start", 1, "--stop", 1.25), 120, 2),
    ],
)
def test_spectrum_writes_physical_values(faultlens, tmp_path, options, hz, value):
    angle = 2 * np.pi * np.arange(3 * RATE) / RATE
    modulated = (1 + 0.5 * np.sin(30 * angle)) * np.sin(2000 * angle)
    write_archive(tmp_path / "a.h5", [2 * np.sin(120 * angle), modulated])
    faultlens("spectrum", "a.h5", "--out", "s.csv", *options)
    peak = max(read_csv(tmp_path / "s.csv"), key=lambda row: float(row["value"]))
    assert float(peak["frequency_hz"]) == hz
    assert float(peak["value"]) == pytest.approx(value, rel=1e-3)


def test_train_scan_and_evaluate_on_the_demo_plant(faultlens, tmp_path):
    faultlens("demo", "--out", "d", "--seconds", 2, "--records", 16)
    records, quick = "d/simulated-records.h5", ("--steps", 10, "--method", "vae")
    assert "simulated" in faultlens("train", records, "--per-channel", "--out", "m", *quick)
    faultlens("scan", "d/simulated-plant.h5", "--model", "m", "--out", "v.csv")
    rows = read_csv(tmp_path / "v.csv")
    fixed = ["file", "channel", "start_s", "status", "label", "confidence", "novelty"]
    assert list(rows[0])[:7] == fixed
    assert (len(rows), share(rows, simulated="1")) == (2 * 10 * 13, 1)
    assert faultlens("evaluate", records, "--out", "e", *quick).count("simulated data") == 6
    last = [row for row in read_csv(tmp_path / "e" / "table.csv") if row["round"] == "6"]
    assert [row["class"] for row in last if row["kind"] == "unknown"] == ["Other"]
    assert "Knowing Wave, Noise" in faultlens("evaluate", records, "--model", "m", "--out", "e")


def test_one_recording_can_be_learnt_as_one_class(faultlens, rig):
    card = faultlens("train", rig / "healthy.h5", "--label", "Normal", "--steps", 5, "--out", "m")
    assert "Normal: learnt from 200 windows" in card


def test_omega_can_be_set_for_a_scan(faultlens, rig, model, tmp_path):
    known = []
    for omega in (0, 0.999):
        faultlens("scan", rig / "healthy.h5", "--model", model, "--omega", omega, "--out", "v.csv")
        known.append(share(read_csv(tmp_path / "v.csv"), status="known"))
    assert known[0] < 0.9 < known[1]


@pytest.fixture
def bad_files(tmp_path, rig, model):
    signal = machine("healthy", 2)
    (tmp_path / "text.h5").write_text("time,value\n")
    (tmp_path / "cut.h5").write_bytes((rig / "healthy.h5").read_bytes()[:9000])
    (tmp_path / "cut.flmodel").write_bytes(model.read_bytes()[:9000])
    (tmp_path / "good.flmodel").write_bytes(model.read_bytes())
    write_archive(tmp_path / "good.h5", signal)
    write_archive(tmp_path / "no-rate.h5", signal, rate=None)
    write_archive(tmp_path / "slow.h5", signal, rate=4000)
    write_archive(tmp_path / "velocity.h5", signal, unit="mm/s")
    write_archive(tmp_path / "three.h5", machine("healthy", 2, channels=3))
    write_archive(tmp_path / "short.h5", signal[:, :500])
    (tmp_path / "small.csv").write_text("file,label,stop_s\ngood.h5,ok,\nvelocity.h5,rare,0.2\n")
    (tmp_path / "mixed.csv").write_text("file,label\ngood.h5,ok\nslow.h5,other\n")
    (tmp_path / "out").write_text("earlier results")


@pytest.mark.usefixtures("bad_files")
@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("spectrum text.h5", ["text.h5", "not an HDF5 file"]),
        ("spectrum gone.h5", ["gone.h5"]),
        ("spectrum cut.h5", ["cut.h5", "cut short"]),
        ("spectrum no-rate.h5", ["no-rate.h5", "--rate"]),
        ("spectrum good.h5 --rate nan", ["good.h5", "cannot be a sample rate"]),
        ("spectrum good.h5 --channel 1", ["good.h5", "no channel 1"]),
        ("spectrum good.h5 --signal x", ["good.h5", "It has: signal"]),
        ("spectrum good.h5 --start 5", ["good.h5", "from 0 to 2 s"]),
        ("spectrum good.h5 --kind envelope --band 9 5", ["good.h5", "band"]),
        ("scan slow.h5 --model good.flmodel", ["slow.h5", "4000 Hz", "8000 Hz"]),
        ("scan three.h5 --model good.flmodel", ["three.h5", "is 3", "for 1"]),
        ("scan velocity.h5 --model good.flmodel", ["velocity.h5", "mm/s", "for g"]),
        ("scan short.h5 --model good.flmodel", ["short.h5", "needs 0.1 s"]),
        ("scan good.h5 --model cut.flmodel", ["cut.flmodel", "damaged"]),
        ("scan good.h5 --model good.h5", ["good.h5", "not a FaultLens model"]),
        ("scan good.h5 --model good.flmodel --omega 1", ["--omega"]),
        ("scan good.h5 --model good.flmodel --threshold nan", ["--threshold"]),
        ("scan good.h5 --model good.flmodel --rpm inf", ["good.h5", "cannot be a shaft speed"]),
        ("explain good.h5 --model good.flmodel --at 2", ["good.h5", "from 0 to 2 s"]),
        ("explain good.h5 --model good.flmodel --at nan", ["good.h5", "no whole window"]),
        ("explain slow.h5 --model good.flmodel --at 0", ["slow.h5", "4000 Hz"]),
        ("evaluate small.csv --compare --turns 0", ["--turns"]),
        ("train good.h5 --label ok --method ensemble", ["good.h5", "needs two"]),
        ("train small.csv", ["small.csv", "“rare” is too small", "2 usable windows"]),
        ("train mixed.csv", ["slow.h5", "4000 Hz", "8000 Hz"]),
        ("train good.h5", ["good.h5", "labels"]),
        ("train small.csv --window 0.001", ["8 samples"]),
        ("train small.csv --seed -1", ["seed cannot be -1"]),
    ],
)
def test_bad_input_exits_2_names_its_cause_and_loses_nothing(faultlens, tmp_path, command, said):
    message = faultlens(*command.split(), "--out", "out", code=2)
    assert [words for words in said if words not in message] == []
    assert (tmp_path / "out").read_text() == "earlier results"


@pytest.mark.usefixtures("bad_files")
@pytest.mark.parametrize(
    "command",
    [
        "scan good.h5 --model good.flmodel --out slow.h5",
        "scan good.h5 --model good.flmodel --out good.flmodel",
        "train small.csv --out small.csv",
        "explain good.h5 --model good.flmodel --at 0 --out good.h5",
        "spectrum good.h5 --out good.h5",
        "spectrum good.h5 --out good.flmodel",
    ],
)
def test_output_never_replaces_an_archive_or_an_input(faultlens, tmp_path, command):
    before = (tmp_path / command.split()[-1]).read_bytes()
    assert "never overwrites" in faultlens(*command.split(), code=2)
    assert (tmp_path / command.split()[-1]).read_bytes() == before


@pytest.mark.parametrize("out", ["whine.wav", "healthy.npz", "notes.xlsx"])
def test_a_model_replaces_a_model_and_no_labelled_recording_or_workbook(faultlens, model, out):
    np.savez("healthy.npz", signal=machine("healthy", 2), sample_rate_hz=RATE)
    faultlens("convert", "healthy.npz", "--out", "whine.wav")
    faultlens("levels", "whine.wav", "--out", "notes.xlsx")
    Path("labels.csv").write_text("file,label\nhealthy.npz,healthy\nwhine.wav,whine\n")
    before = Path(out).read_bytes()
    for command in ["train"], ["teach", model]:
        assert "never overwrites" in faultlens(*command, "labels.csv", "--out", out, code=2)
    assert Path(out).read_bytes() == before
    Path("old.flmodel").write_bytes(model.read_bytes())
    faultlens("train", "healthy.npz", "--label", "alone", "--out", "old.flmodel")
    assert "alone" in faultlens("info", "old.flmodel")


@pytest.mark.usefixtures("bad_files")
def test_a_bad_file_in_a_batch_costs_only_itself(faultlens, tmp_path):
    command = "scan cut.h5 good.h5 slow.h5 --model good.flmodel --out out"
    message = faultlens(*command.split(), code=2)
    assert "cut.h5" in message
    assert "slow.h5" in message
    assert [row["file"] for row in read_csv(tmp_path / "out")] == ["good.h5"] * 20


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("faultlens.cli.main", {"numpy", "torch", "h5py", "PySide6"}),
        ("faultlens_desktop.app.window", {"torch", "h5py", "scipy"}),
    ],
)
def test_start_up_waits_for_no_slow_import(module, unwanted):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not unwanted & set(loaded)


def test_wildcards_work_without_a_shell_and_a_chosen_channel_is_named(faultlens, tmp_path, model):
    for name in ("a.h5", "b.h5"):
        write_archive(tmp_path / name, machine("healthy", 0.1, channels=2))
    faultlens("scan", "*.h5", "--channel", 1, "--model", model, "--out", "v.csv")
    rows = read_csv(tmp_path / "v.csv")
    assert [(row["file"], row["channel"]) for row in rows] == [("a.h5", "1"), ("b.h5", "1")]


def test_the_unwritten_end_of_a_file_does_not_lower_its_spectrum(faultlens, tmp_path):
    sine = np.sin(2 * np.pi * 100 * np.arange(20 * RATE) / RATE)
    write_archive(tmp_path / "a.h5", np.concatenate([sine, np.zeros(60 * RATE)]))
    faultlens("spectrum", "a.h5", "--out", "s.csv")
    assert float(read_csv(tmp_path / "s.csv")[100]["value"]) == pytest.approx(1, abs=0.02)


def test_the_default_method_trains_and_scans_without_torch(rig, tmp_path):
    code = (
        "import sys; from faultlens.cli.main import main;"
        f"assert not main(['train', {str(rig)!r}, '--out', 'm']);"
        f"assert not main(['scan', {str(rig / 'knock.h5')!r}, '--model', 'm', '--out', 'v']);"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_the_paper_preset_alone_still_means_the_vae():
    assert Recipe(preset="paper").chosen_method == "vae"
    assert Recipe(steps=5).chosen_method == "signature"


def test_an_ensemble_takes_a_threshold_in_nats_and_shows_its_votes(faultlens, rig, ensemble_model):
    words = rig / "fresh-knock.h5", "--model", ensemble_model
    assert "in nats" in faultlens("scan", *words, "--omega", 0.5, "--out", "v", code=2)
    assert "60 known" in faultlens("scan", *words, "--threshold", 0.7, "--out", "v")
    assert faultlens("explain", *words, "--at", 1).count(" votes “") == 5


def test_evaluate_writes_a_report_card_and_a_comparison(
    faultlens, geared_rig, geared_model, tmp_path
):
    said = faultlens("evaluate", geared_rig, "--model", geared_model, "--turns", 1, "--out", "e")
    assert "Leaving one condition out" in said
    written = {"table.csv", "curves.csv", "curves.svg", "card.html", "card.json"}
    assert {path.name for path in (tmp_path / "e").iterdir()} == written
    said = faultlens("evaluate", geared_rig, "--compare", "--steps", 3, "--turns", 1, "--out", "c")
    assert said.splitlines()[1].split() == ["Signatures", "VAE", "Ensemble"]
    rows = read_csv(tmp_path / "c" / "comparison.csv")
    turns = [("nothing", ""), ("class", "healthy"), ("condition", "at 1200")]
    assert [(row["kind"], row["left_out"]) for row in rows] == turns * 3
    assert len({(row["kind"], row["known_windows"]) for row in rows}) == 3
