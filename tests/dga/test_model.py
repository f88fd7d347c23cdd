import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier

from dga.made_cases import TYPICAL, made_cases, saved
from faultlens.core.context import Context
from faultlens.core.errors import Cancelled, InputError
from faultlens.core.gases import CLASSES, KEY_GASES
from faultlens.dga.learnt.fitting import fit_afresh
from faultlens.dga.learnt.folds import dealt, families
from faultlens.dga.learnt.learning import cross_validated
from faultlens.dga.learnt.parts import Forest
from faultlens.jobs.dga.models import open_gas_model
from faultlens.jobs.dga.train import GasTrainSpec, train_gas_model
from faultlens.reports.dga.card import card_tables
from faultlens.store.gas_model_file import save_gas_model
from faultlens_resources import DEMO_MODEL, GAS_MODEL
from support import read_csv

STORED = Path(__file__).parents[1] / "stored" / "gas-model-1"
NORMAL = CLASSES.index("NF")
# A site whose inspections find a hot spot behind what is elsewhere partial discharge.
AT_THE_SITE = {**TYPICAL, "T12": (600, 110, 40, 1, 0.05)}


def named(model, gases):
    return [CLASSES[place] for place in model.judge(np.array(gases)).diagnoses]


def any_samples(count):
    chance = np.random.default_rng(1)
    gases = 10 ** chance.uniform(-2, 5, (count, 5)) * (chance.random((count, 5)) > 0.2)
    return np.vstack([gases, np.zeros(5), np.full(5, 1e308), 1e308 * np.eye(5), 5e-324 * np.eye(5)])


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    cases = saved(made_cases({"T12": 20, "T3": 10}, typical=AT_THE_SITE), folder)
    spec = GasTrainSpec(cases, folder / "site.flgas", credit="Our laboratory")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("faultlens.dga.learnt.parts._TREES", 25)
        train_gas_model(spec, Context())
    return open_gas_model(folder / "site.flgas")


@pytest.fixture(params=["shipped", "adapted"])
def gas_model(request, adapted):
    return adapted if request.param == "adapted" else open_gas_model(None)


def test_the_shipped_model_names_textbook_samples_and_credits_its_cases():
    model = open_gas_model(None)
    assert named(model, list(TYPICAL.values())) == list(TYPICAL)
    assert not model.judge(np.array(list(TYPICAL.values()))).is_unfamiliar.any()
    assert "IEC TC 10" in card_tables(model.card)[0].as_text()


def test_any_sample_gets_probabilities_and_a_set_that_holds_its_diagnosis(gas_model):
    opinions = gas_model.judge(any_samples(3000))
    assert (opinions.probabilities >= 0).all()
    assert opinions.probabilities.sum(1) == pytest.approx(1)
    assert np.take_along_axis(opinions.plausible, opinions.diagnoses[:, None], 1).all()
    assert gas_model.judge(np.zeros((0, 5))).probabilities.shape == (0, len(CLASSES))


def test_low_levels_are_always_normal_and_high_ones_never(gas_model):
    low = np.random.default_rng(2).random((1000, 5)) * [40, 20, 15, 5, 0.3]
    assert set(named(gas_model, [*low, np.zeros(5)])) == {"NF"}
    high = gas_model.judge(low + np.tile(np.diag([201, 201, 251, 176, 7.1]), (200, 1)))
    assert NORMAL not in {*high.diagnoses, *high.probabilities.argmax(1)}


def test_an_answer_does_not_depend_on_the_other_samples(gas_model):
    gases = any_samples(9000)
    together = gas_model.judge(gases).probabilities
    for row in (0, 255, 256, 8191, 8192, len(gases) - 1):
        assert gas_model.judge(gases[[row]]).probabilities[0] == pytest.approx(together[row], 1e-6)


def test_odd_samples_are_unfamiliar(gas_model):
    odd = [[0, 0, 9000, 0, 0], [5000, 0, 5000, 0, 5000], [2e5, 6e5, 1.7e5, 1.4e6, 1.2e4]]
    assert gas_model.judge(np.array(odd)).is_unfamiliar.all()


def test_judging_imports_no_heavy_library():
    code = (
        "import sys, numpy, faultlens.jobs.dga.train, faultlens.jobs.dga.study\n"
        "from faultlens.jobs.dga.models import open_gas_model\n"
        "open_gas_model(None).judge(numpy.ones((1, 5)))\n"
        "print(sorted({'torch', 'xgboost', 'sklearn', 'scipy', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_forest_in_arrays_answers_as_scikit_learn_does(monkeypatch):
    chance, fitted, fit = np.random.default_rng(3), [], ExtraTreesClassifier.fit
    monkeypatch.setattr(ExtraTreesClassifier, "fit", lambda *a: fitted.append(fit(*a)) or a[0])
    features, fresh = chance.normal(size=(2, 300, 4)).astype(np.float32)
    found = Forest.fit(features, chance.choice([1, 4, 5], 300), 0).probabilities(fresh)
    assert found[:, [1, 4, 5]] == pytest.approx(fitted[0].predict_proba(fresh), abs=1e-5)


def test_adapting_learns_the_site_and_keeps_the_classes_that_it_lacks(adapted):
    fresh = made_cases({"T12": 30}, seed=9, typical=AT_THE_SITE).gases
    assert named(open_gas_model(None), fresh).count("T12") < 5
    assert named(adapted, fresh).count("T12") > 25
    assert named(adapted, list(TYPICAL.values())) == list(TYPICAL)


def test_an_adapted_card_stands_beside_the_shipped_one_and_keeps_its_credit(adapted):
    card = adapted.card
    assert (card.name, card.counts) == ("site", (0, 0, 0, 0, 20, 10))
    assert card.figures.accuracy > card.base_figures.accuracy + 0.4
    about, figures, confusion = card_tables(card)
    assert all(words in about.as_text() for words in ("Our laboratory", "IEC TC 10"))
    assert figures.header[1:] == ["This model", "Before adapting"]
    assert [row[0] for row in confusion.rows] == ["T12", "T3"]


def test_the_fewest_cases_train_from_scratch_and_the_file_holds_none_of_them(tmp_path, monkeypatch):
    monkeypatch.setattr("faultlens.dga.learnt.parts._TREES", 10)
    cases, out = made_cases({"D2": 9, "T3": 1}), tmp_path / "own.flgas"
    card = train_gas_model(GasTrainSpec(saved(cases, tmp_path), out, from_scratch=True), Context())
    assert card.base is None
    assert card.figures.confusion[CLASSES.index("D2")][CLASSES.index("D2")] == 9
    model = open_gas_model(out)
    assert named(model, [TYPICAL["NF"], TYPICAL["D2"]]) == ["NF", "D2"]
    levels = np.log(cases.gases + 0.5).astype(np.float32)
    assert not any(np.isin(levels, array).any() for array in model.arrays().values())


def test_cross_validation_never_fits_the_cases_that_it_judges():
    cases, seen = made_cases({"NF": 8, "T3": 8, "D1": 8}), []
    judge = open_gas_model(None).learnt
    folds = dealt(cases.labels, families(cases.gases), 0)
    found = cross_validated(lambda own, *_: seen.append(own) or judge, cases, folds, 0, Context())
    assert found.probabilities == pytest.approx(judge.opinions(cases.gases).probabilities)
    assert [own.gases.tolist() for own in seen] == [
        cases.gases[folds != fold].tolist() for fold in range(5)
    ]


def test_a_fault_at_healthy_levels_does_not_make_other_samples_less_normal():
    cases = made_cases({"NF": 20, "T3": 20})
    cases.labels[0] = CLASSES.index("T3")
    assert fit_afresh(cases, families(cases.gases), 0, Context()).settings.least_normal == 0.5


def test_copies_of_a_case_share_a_fold():
    gases = np.array(
        [
            [181, 176, 76, 51, 5],
            [182, 175.5, 76, 50.5, 4.8],  # rounded
            [1810, 176, 76, 51, 5],  # a slip
            [90, 176, 30, 400, 0],
            [0, 0, 0, 4, 0],
            [0, 0, 0, 90, 0],
        ]
    )
    folds = dealt(np.zeros(6, int), families(gases), 0)
    assert len(set(folds[:3])) == 1
    assert len(set(folds)) == 4


@pytest.mark.parametrize(
    ("counts", "options", "words"),
    [
        ({"NF": 4, "T3": 5}, {}, "cases.csv: training needs 10 cases"),
        ({"T3": 30}, {"from_scratch": True}, "cases.csv: holds one class only"),
        ({"T3": 20_001}, {}, "The most is 20,000"),
        ({"T3": 30}, {"seed": -1}, "seed must be"),
    ],
)
def test_unusable_training_is_refused(tmp_path, counts, options, words):
    spec = GasTrainSpec(saved(made_cases(counts), tmp_path), tmp_path / "own.flgas", **options)
    with pytest.raises(InputError, match=words):
        train_gas_model(spec, Context())
    assert not spec.out.exists()


def test_cancelled_training_writes_nothing(tmp_path):
    spec, events = GasTrainSpec(saved(made_cases({"T3": 30}), tmp_path), tmp_path / "a.flgas"), []
    with pytest.raises(Cancelled):
        train_gas_model(spec, Context(events.append, lambda: any(e.share > 0.06 for e in events)))
    assert not spec.out.exists()


@pytest.mark.parametrize("content", [b"", GAS_MODEL.read_bytes()[:9000], DEMO_MODEL], ids=type)
def test_other_files_are_refused(tmp_path, content):
    path = tmp_path / "bad.flgas"
    path.write_bytes(content if isinstance(content, bytes) else content.read_bytes())
    with pytest.raises(InputError, match=r"bad\.flgas: is damaged"):
        open_gas_model(path)


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("judge.panel.forest.leaves", lambda array: array[:3]),
        ("judge.panel.forest.features", lambda array: np.maximum(array, 200 * (array == 7))),
        ("judge.panel.clouds.centres", lambda array: array[:, :4]),
        ("judge.settings.sharpness", lambda array: array * np.nan),
    ],
)
def test_arrays_that_do_not_fit_are_refused(tmp_path, name, spoil):
    model, path = open_gas_model(None), tmp_path / "bad.flgas"
    save_gas_model(model.card, {**model.arrays(), name: spoil(model.arrays()[name])}, path)
    with pytest.raises(InputError, match="is damaged"):
        open_gas_model(path)


def test_a_later_version_asks_for_an_upgrade(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "new.flgas", "w") as archive:
        archive.writestr("card.json", json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match="later FaultLens"):
        open_gas_model(path)


def test_a_version_1_model_gives_the_opinions_that_it_always_gave():
    """Never rewrite these files: add a folder for a new version."""
    then, model = read_csv(STORED / "opinions.csv"), open_gas_model(STORED / "adapted.flgas")

    def columns(names):
        return np.array([[float(row[name]) for name in names] for row in then])

    now = model.judge(columns(KEY_GASES))
    assert now.probabilities == pytest.approx(columns(CLASSES), abs=1e-4)
    assert [CLASSES[place] for place in now.diagnoses] == [row["diagnosis"] for row in then]
    assert [" ".join(np.array(CLASSES)[own]) for own in now.plausible] == [
        row["plausible"] for row in then
    ]
    assert (now.is_unfamiliar == columns(["unfamiliar"])[:, 0]).all()
    assert (model.card.name, model.card.base.credit) == ("Site", "Simulated")
