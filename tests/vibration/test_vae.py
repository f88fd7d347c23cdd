from dataclasses import replace

import numpy as np
import pytest
import torch

from faultlens.core.context import Context
from faultlens.core.loss import LossPoint
from faultlens.core.recipe import PRESET_NAMES
from faultlens.vibration.vae.detector import VaeDetector
from faultlens.vibration.vae.fusion import Fusion
from faultlens.vibration.vae.network import OpenSetVae
from faultlens.vibration.vae.presets import PRESETS
from support import Listener, machine


def windows_of(state, count, samples, channels=1):
    signal = machine(state, count * samples / 8000, channels=channels)
    return np.ascontiguousarray(signal.reshape(channels, count, samples).swapaxes(0, 1))


def test_every_preset_can_be_asked_for():
    assert tuple(PRESETS) == PRESET_NAMES


def test_only_the_compact_preset_trains_for_less_on_few_windows():
    assert [PRESETS["compact"].steps_for(n) for n in (12, 100, 10_000)] == [300, 500, 1600]
    assert PRESETS["paper"].steps_for(12) == 3000


def test_the_paper_preset_is_a_wrn_16_10_with_the_published_settings():
    preset = PRESETS["paper"]
    network = OpenSetVae(preset.network, Fusion(1, 5000, True), 1, 6)
    parts = list(network.encoder.groups.modules())
    widths = [part.out_channels for part in parts if getattr(part, "kernel_size", 0) == (3,)]
    assert widths == [160] * 4 + [320] * 4 + [640] * 4
    assert [part.p for part in parts if isinstance(part, torch.nn.Dropout)] == [0.1] * 12
    assert network.classifier.weight.shape == (6, 128)
    assert (preset.learning_rate, preset.batch, preset.strangers) == (0.001, 32, 0)


def test_the_full_resolution_path_learns_to_classify_and_to_reconstruct():
    paper, heard = PRESETS["paper"], Listener()
    narrow = replace(
        paper, network=paper.network.model_copy(update={"widths": (8, 8, 8)}), steps=120
    )
    windows = np.concatenate([windows_of(state, 40, 101) for state in ("healthy", "whine")])
    labels = np.arange(80) // 40
    detector = VaeDetector.trained(windows, labels, narrow, 0, heard.context)
    first, *_, last = heard.of(LossPoint)
    assert last.reconstruction < 0.8 * first.reconstruction
    assert last.separation == 0 < last.divergence
    assert np.mean(detector.score(windows, None, Context()).label == labels) > 0.95


@pytest.mark.parametrize(
    ("samples", "channels"), [(32, 1), (33, 2), (199, 1), (2001, 3), (40_000, 1)]
)
def test_any_window_length_trains_and_any_level_scores(samples, channels):
    windows = windows_of("healthy", 12, samples, channels)
    preset = replace(PRESETS["compact"], steps=3)
    detector = VaeDetector.trained(windows, np.zeros(12, int), preset, 0, Context())
    for level in (1e-30, 1, 1e37):
        assert np.isfinite(
            detector.score(windows * np.float32(level), None, Context()).novelty
        ).all()
