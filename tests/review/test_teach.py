import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultlens.signal.grouping import grouped
from faultlens.store.model_file import load_model
from faultlens.vibration import kept_examples
from faultlens.vibration.teaching import examples_of
from support import machine, read_csv, share, write_archive

OLD_MODEL = Path(__file__).parents[1] / "stored" / "version-2" / "signature.flmodel"


def scanned(faultlens, model, file):
    faultlens("scan", file, "--model", model, "--out", "v.csv")
    return read_csv(Path("v.csv"))


def test_a_model_learns_from_20_windows_when_its_archives_are_gone(faultlens, rig, tmp_path):
    shutil.copytree(rig, tmp_path / "first", ignore=shutil.ignore_patterns("*.flmodel"))
    faultlens("train", "first/labels.csv", "--out", "one.flmodel")
    shutil.rmtree(tmp_path / "first")
    (tmp_path / "new.csv").write_text(f"file,label,stop_s\n{rig / 'knock.h5'},Knock,2\n")
    told = faultlens("teach", "one.flmodel", "new.csv", "--out", "two.flmodel")
    assert "Knock (new)  20            0.0%" in told
    for name, label in (("healthy", "healthy"), ("whine", "whine"), ("knock", "Knock")):
        fresh = write_archive(tmp_path / "fresh.h5", machine(name, 30, 77), unit="g")
        before, now = (
            share(scanned(faultlens, m, fresh), status="known", label=label)
            for m in ("one.flmodel", "two.flmodel")
        )
        assert now >= max(0.9, before - 0.01)
    other = write_archive(
        tmp_path / "other.h5",
        machine("healthy", 5, 3) + np.sin(np.arange(40_000) * 0.5).astype("f4"),
    )
    assert share(scanned(faultlens, "two.flmodel", other), status="unknown") == 1
    assert "never" in faultlens("teach", "one.flmodel", "new.csv", "--out", "one.flmodel", code=2)


def test_a_label_given_again_corrects_the_old_one(faultlens, rig, model):
    faultlens("teach", model, rig / "whine.h5", "--label", "gear tone", "--out", "two.flmodel")
    faultlens(
        "teach",
        "two.flmodel",
        rig / "fresh-healthy.h5",
        "--label",
        "HEALTHY",
        "--out",
        "three.flmodel",
    )
    classes = load_model(Path("three.flmodel")).manifest.classes
    assert [(own.name, own.fitted_windows) for own in classes] == [
        ("healthy", 260),
        ("gear tone", 200),
    ]


def test_a_network_is_taught_too_and_the_method_can_change(faultlens, rig, vae_model):
    for words, method in (((), "vae"), (("--method", "auto"), "signature")):
        faultlens(
            "teach", vae_model, rig / "knock.h5", "--label", "knock", "--out", "two.flmodel", *words
        )
        assert load_model(Path("two.flmodel")).manifest.method == method
        assert (
            share(
                scanned(faultlens, "two.flmodel", rig / "fresh-knock.h5"),
                status="known",
                label="knock",
            )
            > 0.85
        )


def test_a_model_without_examples_says_what_it_would_forget(faultlens, rig):
    faultlens("train", rig / "labels.csv", "--no-examples", "--out", "bare.flmodel")
    assert "examples.safetensors" not in zipfile.ZipFile("bare.flmodel").namelist()
    for bare in ("bare.flmodel", OLD_MODEL):
        assert "would forget" in faultlens(
            "teach", bare, rig / "knock.h5", "--label", "k", "--out", "x", code=2
        )
    assert "knock (new)" in faultlens(
        "teach", "bare.flmodel", rig / "fresh.csv", "--out", "x.flmodel"
    )


def test_kept_examples_are_faithful_and_a_small_class_stays_whole(model, monkeypatch):
    whole = examples_of(load_model(model, with_examples=True))
    assert np.allclose(whole.windows[:200].ravel(), machine("healthy", 20, 0).ravel(), atol=1e-4)
    monkeypatch.setattr(kept_examples, "_MOST_VALUES", 800 * 100)
    thinned = kept_examples.unpacked(kept_examples.packed(whole[np.arange(235)]), False, None)
    assert thinned.counts().tolist() == [65, 35]


@given(st.lists(st.integers(1, 900), min_size=1, max_size=6), st.integers(0, 9))
def test_kinds_that_lie_apart_become_the_groups(sizes, seed):
    random, kinds = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    groups = grouped(3.0 * np.eye(6)[kinds] + random.normal(0, 0.1, (len(kinds), 6)), 1, 24)
    assert len(set(zip(kinds, groups, strict=True))) == len(set(groups)) == len(sizes)


@pytest.mark.parametrize("rare", [1, 5])
def test_a_rare_kind_is_not_lost_in_a_storm(rare):
    points = np.random.default_rng(0).normal(0, 0.15, (30_000, 6))
    points[:rare] += 2
    assert sorted(np.bincount(grouped(points, 1, 24)).tolist()) == [rare, 30_000 - rare]
