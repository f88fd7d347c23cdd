import pickle
from dataclasses import replace

import numpy as np
import pytest
import torch

from dga.made_cases import made_cases, saved
from faultlens.core.context import Context, Notice
from faultlens.core.errors import Cancelled, InputError
from faultlens.core.gas_study import REMEDIES
from faultlens.core.gases import CLASSES, KEY_GASES
from faultlens.dga.learnt.folds import families
from faultlens.dga.published.augment import by_smote, by_wgan_gp
from faultlens.dga.published.experiment import runs_of, scores_of
from faultlens.dga.published.gan import critics
from faultlens.dga.published.layers import Convolution
from faultlens.dga.published.presets import PRESETS
from faultlens.dga.published.splits import own_sizes, split
from faultlens.jobs.dga.study import StudySpec, run_study
from faultlens.reports.dga.study import study_charts, study_tables
from support import read_csv

BEST = PRESETS["best"]
SCARCE = {"NF": 24, "D2": 8, "T3": 12}


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    for name, preset in list(PRESETS.items()):
        short = replace(preset, iterations=3, sampling_interval=1, epochs=40)
        monkeypatch.setitem(PRESETS, name, short)


def test_stacked_convolutions_are_ordinary_ones():
    chance = torch.Generator().manual_seed(0)
    layer, batch = Convolution(2, 3, 4, chance), torch.rand(2, 3, 5, 7, generator=chance)
    kernel = layer.weight[1].view(4, 3, 3).mT
    expected = torch.conv1d(batch[1].permute(2, 0, 1), kernel, layer.bias[1, :, 0], padding=1)
    assert torch.allclose(layer(batch)[1], expected.permute(1, 2, 0), atol=1e-6)


@pytest.mark.parametrize("batch_norm", [True, False])
def test_stacked_critics_are_independent_and_only_batch_norm_mixes_samples(batch_norm):
    chance = torch.Generator().manual_seed(0)
    critic, batch = critics(2, batch_norm, chance), torch.rand(2, 1, 5, 6, generator=chance)
    before = critic(batch)
    batch[0, 0, :, 0] += 1
    moved = (critic(batch) != before)[:, 0]
    assert moved.tolist() == [[True, *[batch_norm] * 5], [False] * 6]


def test_each_generator_learns_its_own_class():
    cases = made_cases({"NF": 60, "PD": 15, "T3": 20})
    (grown,) = by_wgan_gp(
        [cases], replace(BEST, iterations=200, sampling_interval=10), 0, Context()
    )
    assert np.bincount(grown.labels).tolist() == [60, 60, 0, 0, 0, 60]
    logs = np.log1p(grown.gases)
    for label in (1, 5):
        real, made = (logs[(grown.labels == label) & (grown.generated == g)] for g in (0, 1))
        assert made.mean(0) == pytest.approx(real.mean(0), abs=0.7)
        assert made.std(0).mean() > 0.05


def test_smote_stays_among_the_cases_of_its_class_without_copying_them():
    cases = made_cases(SCARCE)
    grown = by_smote(cases, PRESETS["paper"], 0)
    real, made = cases.gases[cases.labels == 3], grown.gases[grown.generated & (grown.labels == 3)]
    assert len(made) == 16
    assert ((made >= real.min(0)) & (made <= real.max(0))).all()
    assert np.abs(made[:, None] - real).max(2).min() > 1e-6


@pytest.mark.parametrize("preset", ["paper", "best"])
def test_test_cases_are_real_and_have_no_say_in_training(preset):
    cases = made_cases(SCARCE)
    sizes = own_sizes(cases, Context())
    (first,) = runs_of(cases, sizes, PRESETS[preset], [4], Context())
    assert (first.gases == cases.gases[first.tested]).all()
    assert not set(map(tuple, first.gases)) & set(map(tuple, first.training.gases))
    real = first.training.gases[~first.training.generated]
    assert sorted(map(tuple, [*real, *first.gases])) == sorted(map(tuple, cases.gases))

    cases.gases[first.tested] *= 1000
    with pytest.MonkeyPatch.context() as patch:  # so that the split stays as it was
        groups = families(made_cases(SCARCE).gases)
        patch.setattr("faultlens.dga.published.experiment.families", lambda _: groups)
        (second,) = runs_of(cases, sizes, PRESETS[preset], [4], Context())
    assert (second.training.gases == first.training.gases).all()
    assert (second.error_curves == first.error_curves).all()
    assert (second.test_errors != first.test_errors).all()


def test_retests_of_a_case_stay_on_one_side_whatever_their_labels():
    originals = np.repeat(np.arange(24), np.arange(24) % 4 + 1)
    cases = made_cases({"D1": 12, "T3": 12})[originals]
    cases.labels[2] = cases.labels[-1]
    cases.gases[:] *= np.random.default_rng(0).uniform(0.98, 1.02, cases.gases.shape)
    sizes = own_sizes(cases, Context())
    for seed in range(40):
        trained, tested = split(cases.labels, families(cases.gases), sizes, seed)
        assert not set(originals[trained]) & set(originals[tested])
        assert (len(tested), len(trained) > 30) == (6, True)


def test_the_published_draw_has_the_papers_sizes_and_fills_its_folder(tmp_path):
    cases = made_cases({"NF": 110, "PD": 9, "D1": 20, "D2": 25, "T12": 20, "T3": 30})
    spec = StudySpec(saved(cases, tmp_path), "paper", 2, 7, True, out := tmp_path / "study")
    study = pickle.loads(pickle.dumps(run_study(spec, Context())))

    training, samples = read_csv(out / "training_set.csv"), read_csv(out / "samples.csv")
    kinds = [(row["label"], row["generated"]) for row in training if row["seed"] == "8"]
    assert (len(kinds), kinds.count(("NF", "0")), kinds.count(("D1", "1"))) == (400, 80, 65)
    assert [row["seed"] for row in samples] == ["7"] * 40 + ["8"] * 40
    real = set(map(tuple, cases.gases.tolist()))
    for row in [*training, *samples]:
        is_real = tuple(float(row[gas]) for gas in KEY_GASES) in real
        assert is_real == (row.get("generated") != "1")
    for row, remedy in zip(read_csv(out / "accuracy.csv"), REMEDIES, strict=True):
        right = np.mean([sample[remedy] == sample["label"] for sample in samples])
        assert float(row["accuracy"]) == pytest.approx(right, abs=1e-4)
    assert sum(int(row[c]) for row in read_csv(out / "confusion.csv") for c in CLASSES) == 4 * 80
    assert sorted(p.name for p in out.glob("*.png")) == ["errors.png", "samples.png", "tsne.png"]

    charts = study_charts(study)
    assert [chart.title.split(":")[0] for chart in charts[:4]] == ["D1", "D2", "T12", "T3"]
    for chart in charts:
        for axis, side in ((chart.x, "x"), (chart.y, "y")):
            values = np.concatenate([getattr(series, side) for series in chart.series])
            assert len(axis.ticks) > 1
            assert axis.low <= values.min() <= values.max() <= axis.high
    assert "Gain in points" in study_tables(study)[0].as_text()


def test_balanced_classes_need_no_generator_and_a_rare_one_is_left_out(tmp_path):
    cases, events = saved(made_cases({"D1": 8, "T3": 8, "PD": 2}), tmp_path), []
    study = run_study(StudySpec(cases), Context(events.append))
    assert Notice("PD is left out, as it has fewer than 5 distinct cases.") in events
    assert not study.runs[0].training.generated.any()
    accuracy = study.scores[1].accuracy
    assert (accuracy.value, accuracy.low) == pytest.approx((1, 0.5101), abs=1e-4)  # Wilson's, of 4
    assert study_charts(study)[0].title == "Error on the training set"
    assert study_tables(study)[0].rows[1][:3] == ["WGAN-GP", "100.0%", "51.0% to 100.0%"]


def test_gains_are_paired_by_seed():
    cases = made_cases(SCARCE)
    (run,) = runs_of(cases, own_sizes(cases, Context()), PRESETS["best"], [0], Context())

    def with_right(*counts):
        answers = np.array([np.arange(10) >= count for count in counts]).astype(int)
        return replace(run, labels=np.zeros(10, int), answers=answers)

    none, gan, *_ = scores_of(
        [with_right(4, 5, 4, 4), with_right(6, 8, 6, 6), with_right(5, 8, 5, 5)]
    )
    reach = 4.3027 * 0.1 / 3**0.5
    assert (none.accuracy.low, none.gain) == (pytest.approx(0.5 - reach, abs=1e-4), None)
    assert (gan.gain.value, gan.gain.high) == pytest.approx((0.2, 0.2 + reach), abs=1e-4)


@pytest.mark.parametrize(
    ("counts", "options", "words"),
    [
        ({"NF": 30, "T3": 4}, {}, "cases.csv: the study needs two classes"),
        (SCARCE, {"as_published": True}, r"too few of NF \(24\), D1 \(0\)"),
        (SCARCE, {"seeds": 0}, "seeds must number"),
    ],
)
def test_an_unusable_study_is_refused(tmp_path, counts, options, words):
    spec = StudySpec(saved(made_cases(counts), tmp_path), out=tmp_path / "study", **options)
    with pytest.raises(InputError, match=words):
        run_study(spec, Context())
    assert not spec.out.exists()


def test_a_study_can_be_cancelled_while_the_generators_train(tmp_path):
    spec, events = StudySpec(saved(made_cases(SCARCE), tmp_path), out=tmp_path / "study"), []
    context = Context(events.append, lambda: any("generators" in e.activity for e in events))
    with pytest.raises(Cancelled):
        run_study(spec, context)
    assert not spec.out.exists()
