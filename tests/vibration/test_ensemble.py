import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from torch import nn

from faultlens.core.context import Context
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.jobs.evaluate import RoundsSpec, run_rounds
from faultlens.jobs.models import load_judge
from faultlens.jobs.train import TrainSpec, train
from faultlens.store.model_file import load_model
from faultlens.vibration.ensemble.uncertainty import entropy_of_the_mean, upper_fence
from support import machine, read_csv, write_archive


def test_votes_of_three_to_two_give_the_published_uncertainty():
    assert entropy_of_the_mean(np.eye(4)[[[0, 0, 0, 1, 1], [2] * 5]]) == pytest.approx(
        [0.673, 0], abs=5e-4
    )


@given(st.integers(2, 9), st.integers(0, 99))
def test_uncertainty_is_the_entropy_of_the_mean_softmax(classes, seed):
    votes = np.random.default_rng(seed).dirichlet(np.ones(classes), (7, 5))
    assert entropy_of_the_mean(votes) == pytest.approx(entropy(votes.mean(1), axis=1), rel=1e-6)


def test_the_threshold_is_q3_plus_one_and_a_half_iqr_of_held_out_windows(ensemble_model):
    assert upper_fence(np.array([1, 2, 3, 4, 100])) == 4 + 1.5 * 2
    model = load_model(ensemble_model)
    assert len(model.held_out_novelty) == 100
    assert model.manifest.threshold == pytest.approx(upper_fence(model.held_out_novelty))


def test_the_members_are_the_published_five_and_look_in_four_ways(ensemble_model):
    judge = load_judge(ensemble_model)
    names = [member.network for member in judge.manifest.members]
    assert names == ["CNN3", "CNN5", "CNN7", "ResNet", "InceptionNet"]
    assert len({member.view for member in judge.manifest.members}) == 4
    depths = [
        sum(isinstance(m, nn.Conv1d) for m in own.modules()) for own in judge.detector.members
    ]
    assert depths[:3] == [3, 5, 7]


@pytest.mark.parametrize(("samples", "channels"), [(32, 1), (33, 2), (2001, 3)])
@pytest.mark.parametrize("preset", ["compact", "paper"])
def test_any_shape_trains_alike_twice_and_any_level_scores(tmp_path, samples, channels, preset):
    for state in ("healthy", "whine"):
        (tmp_path / state).mkdir()
        signal = machine(state, 12 * samples / 8000, channels=channels)
        write_archive(tmp_path / state / "a.h5", signal)
    recipe = Recipe("ensemble", preset, samples / 8000, steps=2)
    for name in ("first", "again"):
        manifest = train(TrainSpec(Source(tmp_path), tmp_path / name, recipe), Context())
    first, again = (load_model(tmp_path / name).arrays for name in ("first", "again"))
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert ({member.view for member in manifest.members} == {"waveform"}) == (preset == "paper")
    detector = load_judge(tmp_path / "first").detector
    for level in (1e-30, 1e37):
        window = signal[None, :, :samples] * np.float32(level)
        assert np.isfinite(detector.score(window, None, Context()).novelty).all()


def test_the_rounds_begin_with_two_classes_and_write_no_omega(rig, tmp_path):
    spec = RoundsSpec(Source(rig / "fresh.csv"), Recipe("ensemble", steps=5), out=tmp_path)
    assert [trial.known_classes for trial in run_rounds(spec, Context())] == [("healthy", "whine")]
    assert {row["omega"] for row in read_csv(tmp_path / "curves.csv")} == {""}
