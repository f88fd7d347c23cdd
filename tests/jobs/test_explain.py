import numpy as np
import pytest

from faultlens.core.context import Context
from faultlens.core.labels import Labelled
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.jobs.explain import ExplainSpec, explain
from faultlens.jobs.scan import ScanSpec, scan
from faultlens.jobs.train import TrainSpec, train
from faultlens.reports.reasons_wording import reasons_text
from support import RATE, machine, read_csv, write_archive


def test_the_bands_that_differ_most_are_where_the_fault_rings(rig, any_model, tmp_path):
    spec = ExplainSpec(Source(rig / "fresh-knock.h5"), any_model, 1.25, tmp_path / "bands.csv")
    reasons = explain(spec, Context())
    first = reasons.likeness.differences[0]
    assert first.low_hz < 2900 < first.high_hz
    assert first.outside_db > 10
    assert reasons_text(reasons).startswith("1.2 s: Unlike anything learnt so far")
    rows = read_csv(tmp_path / "bands.csv")
    above = max(float(row["level_db"]) - float(row["class_high_db"]) for row in rows)
    assert above == pytest.approx(first.outside_db, abs=0.02)


def test_levels_are_power_densities(rig, model):
    levels = explain(ExplainSpec(Source(rig / "fresh-healthy.h5"), model, 0), Context()).levels_db
    assert levels[0, 20:].mean() == pytest.approx(10 * np.log10(0.3**2 / (RATE / 2)), abs=1)


def test_a_learnt_window_is_its_own_most_similar_example(rig, any_model):
    similar = explain(
        ExplainSpec(Source(rig / "whine.h5"), any_model, 7.3), Context()
    ).likeness.similar
    assert (similar.file, similar.start_s, similar.channel) == ("whine.h5", 7.3, None)


def test_every_row_of_a_scan_gets_the_reasons_of_its_own_window(model, tmp_path):
    records = np.vstack([machine(state, 0.35) for state in ("whine", "knock", "healthy")])
    records[1, 900] = np.nan
    source = Source(write_archive(tmp_path / "a.h5", records, "records"))
    scan(ScanSpec((source,), model, tmp_path / "v.csv"), Context())
    for row in read_csv(tmp_path / "v.csv"):
        reasons = explain(ExplainSpec(source, model, float(row["start_s"])), Context())
        novelty = pytest.approx(float(row["novelty"] or "nan"), rel=1e-3, nan_ok=True)
        assert reasons.scanned.verdicts.novelty[0] == novelty
        assert ("data is missing" in reasons_text(reasons)) == (row["status"] == "invalid")


@pytest.mark.parametrize("per_channel", [False, True])
def test_the_channel_at_fault_is_named(tmp_path, per_channel):
    names = {"channel_names": ["x", "y", "z"]}
    normal = write_archive(tmp_path / "n.h5", machine("healthy", 8, channels=3), **names)
    recipe = Recipe(per_channel=per_channel)
    train(TrainSpec((Labelled(Source(normal), "ok"),), tmp_path / "m", recipe), Context())
    signal = machine("healthy", 1, seed=1, channels=3)
    signal[2] = machine("whine", 1, seed=2)
    source = Source(write_archive(tmp_path / "a.h5", signal, **names))
    reasons = explain(ExplainSpec(source, tmp_path / "m", 0.5), Context())
    assert reasons.channel_names[reasons.telling_channel] == "z"
    assert reasons.channels[reasons.telling_channel] == 2
    assert reasons.likeness.differences[0].low_hz < 1500 < reasons.likeness.differences[0].high_hz
