import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from faultlens.core import metrics
from faultlens.core.card import Card
from faultlens.core.context import Context
from faultlens.core.home import home
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.core.rejection import Trial
from faultlens.jobs.card import CardSpec, latest_card, make_card
from faultlens.jobs.compare import CompareSpec, compare
from faultlens.reports.card_content import card_text
from support import read_csv

NOVELTIES = st.lists(st.integers(0, 12), min_size=1, max_size=30)


@given(NOVELTIES, NOVELTIES)
def test_the_roc_and_its_area_agree_with_a_reference_even_on_ties(known, unknown):
    roc = metrics.roc("", *(np.sort(np.float32(values)) for values in (known, unknown)))
    expected = roc_auc_score([0] * len(known) + [1] * len(unknown), known + unknown)
    assert roc.area == pytest.approx(expected)
    assert np.trapezoid(roc.caught, roc.false_unknown) == pytest.approx(expected, abs=1e-3)


def test_confusion_calibration_and_disagreement_count_rightly():
    trial = Trial(
        ("a", "b"),
        ("new", "B", "a"),
        1.0,
        False,
        labels=np.array([0, 0, 1, 1, 2, 2]),
        predicted=np.array([0, 1, 1, 0, 0, 0]),
        novelty=np.array([2, 0, 0, 0, 0, 2], np.float32),
        method="ensemble",
        confidence=np.full(6, 0.9),
        votes=np.array([[0, 1, 1]] * 2 + [[0, 0, 0]] * 4),
    )
    rows = [(row.name, row.known, row.counts) for row in metrics.confusion(trial)]
    assert rows == [("a", True, (1, 0, 1)), ("B", True, (1, 1, 0)), ("new", False, (0, 1, 1))]
    assert metrics.calibration_error(trial) == pytest.approx(0.9 - 2 / 3)
    found = metrics.outcome("new", trial)
    assert (found.named_rightly, found.false_unknown, found.caught) == (0.5, 0.25, 0.5)
    assert (found.disagreement.known, found.disagreement.unknown) == (0, pytest.approx(2 / 3))


def test_a_card_on_fresh_data_has_every_part(rig, any_model):
    card = make_card(CardSpec(Source(rig / "fresh.csv"), any_model, leave_out=False), Context())
    assert card.held_out_classes == ()
    assert [(row.name, sum(row.counts)) for row in card.confusion] == [
        (name, 60) for name in ("healthy", "whine", "knock")
    ]
    assert card.rocs[0].area > 0.85
    assert (card.disagreement is not None) == (card.manifest.method == "ensemble")
    points = np.concatenate([np.transpose([group.x, group.y]) for group in card.latent_map])
    nearest = np.linalg.norm(points[:, None] - points, axis=-1).argsort()[:, 1]
    assert np.mean(nearest // 60 == np.arange(180) // 60) > 0.95


def test_windows_that_were_learnt_never_flatter_a_card(rig, vae_model, tmp_path):
    def card_on(*rows):
        lines = "".join(f"{rig / file}.h5,{label},{start}\n" for file, label, start in rows)
        (tmp_path / "labels.csv").write_text(f"file,label,start_s\n{lines}")
        card = make_card(CardSpec(Source(tmp_path), vae_model), Context())
        assert card.study is None
        return card.held_out_classes, [row.counts for row in card.confusion]

    stand_ins, counts = card_on(("healthy", "healthy", 0), ("fresh-knock", "knock", 0))
    assert (stand_ins, list(map(sum, counts))) == (("healthy", "whine"), [50, 50, 60])
    assert card_on(("healthy", "healthy", 2.03), ("fresh-knock", "knock", 0)) == (stand_ins, counts)
    stand_ins, counts = card_on(("fresh-knock", "healthy", 0), ("whine", "whine", 0))
    assert (stand_ins, counts[0]) == (("whine",), (0, 0, 60))


def test_windows_that_were_learnt_under_another_name_are_no_unknown_class(rig, model, tmp_path):
    rows = f"{rig / 'whine.h5'},hum\n{rig / 'fresh-knock.h5'},knock\n"
    (tmp_path / "labels.csv").write_text(f"file,label\n{rows}")
    heard = []
    card = make_card(CardSpec(Source(tmp_path), model, leave_out=False), Context(heard.append))
    assert [row.name for row in card.confusion if not row.known] == ["knock"]
    assert "Tested on 60 windows" in card_text(card)
    assert "Of 60 windows of classes not learnt, 100.0% were caught" in card_text(card)
    assert "windows of hum under another name" in str(heard)


def test_each_class_and_condition_is_left_out_in_turn(geared_rig, geared_model):
    card = make_card(CardSpec(Source(geared_rig), geared_model), Context())
    study = card.study
    assert [(t.left_out, t.known_windows, t.unknown_windows) for t in study.by_class] == [
        (name, 60, 120) for name in ("healthy", "inner", "outer")
    ]
    assert [(t.left_out, t.known_windows) for t in study.by_condition] == [
        (f"at {rpm}", 120) for rpm in (1200, 1500, 2100)
    ]
    assert min(turn.caught for turn in study.by_class) > 0.8
    assert study.by_condition[1].named_rightly > 0.8
    caught = sum(turn.caught for turn in study.by_class) / 3
    assert f"Of a class left out, {caught:.1%} was caught" in card_text(card)


def test_speeds_stand_for_conditions_and_a_turn_that_cannot_run_says_why(geared_rig, tmp_path):
    rows = "".join(
        f"{geared_rig}/inner-{rpm}.h5,inner,{s}\n" for rpm, s in ((1200, 4), (1500, 0.2))
    )
    (tmp_path / "labels.csv").write_text(f"file,label,stop_s\n{rows}")
    spec = CompareSpec(Source(tmp_path), Recipe(), ("auto", "ensemble"), out=tmp_path)
    signature, ensemble = compare(spec, Context()).studies
    assert [turn.left_out for turn in signature.by_condition] == ["1500 rpm"]
    assert re.match("Leaving out 1200 rpm.*“inner” is too small", signature.skipped[0])
    assert "needs two" in ensemble.skipped[0]
    assert {row["method"] for row in read_csv(tmp_path / "comparison.csv")} == {"signature"}


def test_a_card_is_there_from_training_and_a_fuller_one_follows_its_model(rig, model, tmp_path):
    first = latest_card(model, Context())
    assert [sum(row.counts) for row in first.confusion] == [200, 200]
    assert "No class or condition has been left out" in card_text(first)
    fuller = make_card(CardSpec(Source(rig / "fresh.csv"), model, leave_out=False), Context())
    assert latest_card(shutil.copy(model, tmp_path / "moved"), Context()) == fuller
    next((home() / "cards").iterdir()).write_text("{")
    assert latest_card(model, Context()) == first


def test_users_text_stays_text_on_the_page(rig, model, tmp_path):
    name = "<script>alert(1)</script>&"
    (tmp_path / "labels.csv").write_text(f"file,label\n{rig}/fresh-knock.h5,{name}\n")
    card = make_card(CardSpec(Source(tmp_path), model, out=tmp_path / "out"), Context())
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.handle_data = texts.append
    parser.feed((tmp_path / "out" / "card.html").read_text("utf-8"))
    assert "script" not in tags
    assert f"{name} (not learnt)" in texts
    assert tags.count("img") == 4
    assert Card.model_validate_json((tmp_path / "out" / "card.json").read_bytes()) == card
