"""The paper's settings, and ours."""

from collections.abc import Mapping
from dataclasses import dataclass

from faultlens.core.gas_study import PresetName


@dataclass(frozen=True)
class Preset:
    in_logs: bool  # for the generator and SMOTE
    batch_norm: bool  # in the critic; otherwise layer norm, which suits a per-sample penalty
    critic_steps: int  # in one iteration
    generator_steps: int
    penalty: float  # on the critic's gradient
    gan_rate: float
    iterations: int  # before the first samples are taken
    sampling_interval: int
    generated_weight: float  # beside a real row's 1; SMOTE's rows too
    with_rules: bool  # the network reads logs, ratios and shares, and corrects the rules' vote
    cross_entropy: bool  # otherwise it lowers the squared error
    weight_decay: float
    epochs: int


PRESETS: Mapping[PresetName, Preset] = {
    "paper": Preset(
        in_logs=False,
        batch_norm=True,
        critic_steps=1,
        generator_steps=2,
        penalty=10,
        gan_rate=2e-4,
        iterations=3000,
        sampling_interval=100,
        generated_weight=1,
        with_rules=False,
        cross_entropy=False,
        weight_decay=0,
        epochs=500,
    ),
    "best": Preset(
        in_logs=True,
        batch_norm=False,
        critic_steps=2,
        generator_steps=1,
        penalty=0.1,
        gan_rate=2e-3,
        iterations=600,
        sampling_interval=50,
        generated_weight=0.2,
        with_rules=True,
        cross_entropy=True,
        weight_decay=0.015,
        epochs=200,
    ),
}
