from xml.etree import ElementTree

import numpy as np
import pytest

from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.core.rejection import Trial
from faultlens.jobs.evaluate import RoundsSpec, TrialSpec, run_rounds, run_trial
from support import Listener, read_csv


def test_a_trial_counts_rightly_at_any_threshold():
    labels, predicted = np.array([0, 0, 0, 0, 1, 1]), np.array([1, 1, 0, 1, 0, 0])
    novelty = np.array([0, 1, 1, 3, 2, 5], np.float32)
    trial = Trial(
        ("other", "OK"), ("ok", "new"), 1, False, labels, predicted, novelty, "vae", novelty
    )
    ok, new = trial.class_results(1)
    assert (ok.known, ok.rejected, ok.named_rightly) == (True, 0.25, 0.5)
    assert (new.known, new.rejected, new.named_rightly) == (False, 1, None)
    assert trial.class_results(2)[1].rejected == 0.5
    assert [group.unknown_class for group in trial.groups] == [None, "new"]


def test_a_test_scan_reports_as_it_goes(rig, model):
    heard = Listener()
    trial = run_trial(TrialSpec(Source(rig / "fresh.csv"), model), heard.context)
    assert len(heard.of(Trial)[0].labels) < len(trial.labels) == 180
    assert trial.known_result(trial.threshold).named_rightly > 0.85
    assert trial.class_results(trial.threshold)[-1].rejected > 0.95
    assert not heard.notices


def test_testing_on_the_training_data_is_called_flattering(rig, model):
    heard = Listener()
    run_trial(TrialSpec(Source(rig / "labels.csv"), model), heard.context)
    assert "400 of these 400 windows were used to train" in heard.notices


def test_the_rounds_add_a_class_each_and_write_matching_tables(rig, tmp_path):
    labels = tmp_path / "labels.csv"
    names = {"healthy": "healthy", "whine": "whine", "knock": "=<knock>&"}
    labels.write_text("file,label\n" + "".join(f"{rig / f}.h5,{n}\n" for f, n in names.items()))
    spec = RoundsSpec(Source(labels), Recipe(), ("Whine",), out=tmp_path / "out")
    trials = run_rounds(spec, Listener().context)
    assert [trial.known_classes for trial in trials] == [("whine",), ("whine", "healthy")]

    table = {(r["round"], r["class"]): r for r in read_csv(tmp_path / "out" / "table.csv")}
    assert [table[n, "healthy"]["kind"] for n in "12"] == ["unknown", "known"]
    assert [table[n, "healthy"]["windows"] for n in "12"] == ["200", "50"]
    assert float(table["2", "'=<knock>&"]["rejected"]) > 0.9
    assert float(table["2", "(all known)"]["rejected"]) < 0.2

    curves = read_csv(tmp_path / "out" / "curves.csv")
    known = [row for row in curves if (row["round"], row["kind"]) == ("2", "known")]
    rejected = [float(row["rejected"]) for row in known]
    assert rejected == sorted(rejected, reverse=True)
    at_omega = next(row for row in known if row["novelty"] == table["2", "(all known)"]["novelty"])
    assert float(at_omega["rejected"]) == pytest.approx(
        float(table["2", "(all known)"]["rejected"])
    )
    picture = ElementTree.parse(tmp_path / "out" / "curves.svg")
    texts = list(picture.getroot().itertext())
    assert [texts.count(name) for name in ("Known classes", "healthy", "=<knock>&")] == [2, 1, 2]
