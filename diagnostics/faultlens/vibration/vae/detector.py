"""The trained method: from windows to a class, a confidence and a novelty."""

from dataclasses import dataclass, fields, replace

import numpy as np
import torch
from torch import nn

from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.examples import Examples
from faultlens.core.manifest import Expectation, Model
from faultlens.core.recipe import Recipe
from faultlens.vibration.calibration import conformal_threshold
from faultlens.vibration.networks import (
    best_device,
    load_weights,
    require_settled,
    seeded,
    weights_of,
)
from faultlens.vibration.overlaps import with_overlaps
from faultlens.vibration.scores import Fitted, Scores
from faultlens.vibration.split import hold_out_a_quarter
from faultlens.vibration.vae.fusion import Fused, Fusion
from faultlens.vibration.vae.network import OpenSetVae
from faultlens.vibration.vae.presets import PRESETS, Preset
from faultlens.vibration.vae.training import optimise
from faultlens.vibration.vae.weibull import Tails

_HOPS = 16
_SCALING_SAMPLES = 2**22
_BATCH_SAMPLES = 2**19
_FULL_RESOLUTION_BATCH_SAMPLES = 2**14


@torch.inference_mode()
def _embed(
    fusion: Fusion, network: OpenSetVae, windows: Floats, context: Context
) -> tuple[Floats, Floats]:
    """Latent means, never samples, so that a window's verdict owes nothing to chance."""
    device = network.classifier.weight.device
    budget = _FULL_RESOLUTION_BATCH_SAMPLES if fusion.full_resolution else _BATCH_SAMPLES
    means = []
    for batch in torch.split(torch.from_numpy(windows), max(1, budget // windows[0].size)):
        context.check()
        means.append(network.encoder(Fused(*(view.to(device) for view in fusion(batch))))[0])
    latents = torch.cat(means)
    return latents.cpu().numpy(), network.classifier(latents).softmax(1).cpu().numpy()


@dataclass(frozen=True)
class VaeDetector:
    fusion: Fusion
    network: OpenSetVae
    tails: Tails

    @classmethod
    def fit(
        cls, examples: Examples, expects: Expectation, recipe: Recipe, context: Context
    ) -> Fitted:
        kept, held = hold_out_a_quarter(examples, expects.window_samples, recipe.seed)
        preset = PRESETS[recipe.preset]
        windows, labels = with_overlaps(examples[kept], _HOPS)
        preset = replace(preset, steps=recipe.steps or preset.steps_for(len(labels)))
        detector = cls.trained(windows, labels, preset, recipe.seed, context)
        scores = detector.score(examples.windows[held], examples.rpm[held], context)
        threshold = conformal_threshold(scores.novelty, recipe.false_unknown_rate)
        settings = {"preset": recipe.preset, "network": preset.network, "steps": preset.steps}
        return Fitted(detector, threshold, kept, held, scores, settings)

    @classmethod
    def trained(
        cls, windows: Floats, labels: Integers, preset: Preset, seed: int, context: Context
    ) -> "VaeDetector":
        """Learn from windows x channels x samples, whose labels count up from 0."""
        _, channels, samples = windows.shape
        classes = int(labels.max()) + 1
        tensor = torch.from_numpy(windows)
        fusion = Fusion(channels, samples, preset.network.full_resolution)
        fusion.fit(tensor[:: 1 + windows.size // _SCALING_SAMPLES])
        with seeded(seed):
            network = OpenSetVae(preset.network, fusion, channels, classes).to(best_device())
            optimise(network, fusion, tensor, torch.from_numpy(labels).long(), preset, context)

        latents, probabilities = _embed(fusion, network, windows, context)
        require_settled(latents)
        named_rightly = probabilities.argmax(1) == labels
        by_class = []
        for label in range(classes):
            members = labels == label
            # A class that the classifier all but fails on still needs a tail.
            enough = np.count_nonzero(members & named_rightly) >= 5
            by_class.append(latents[members & named_rightly if enough else members])
        return cls(fusion, network, Tails.fit(by_class, preset.tail_share))

    def score(self, windows: Floats, rpm: Floats, context: Context) -> Scores:
        latents, probabilities = _embed(self.fusion, self.network, windows, context)
        labels = probabilities.argmax(1)
        return Scores(labels, probabilities.max(1), self.tails.novelty(latents, labels))

    def embed(self, windows: Floats, rpm: Floats, context: Context) -> Floats:
        return _embed(self.fusion, self.network, windows, context)[0]

    def arrays(self) -> dict[str, np.ndarray]:
        weights = weights_of(_bundle(self.fusion, self.network))
        return weights | {f"tails.{name}": value for name, value in vars(self.tails).items()}

    @classmethod
    def load(cls, model: Model) -> "VaeDetector":
        shape, expects = model.manifest.network, model.manifest.expects
        assert shape
        classes = len(model.manifest.classes)
        fusion = Fusion(expects.channels, expects.window_samples, shape.full_resolution)
        network = OpenSetVae(shape, fusion, expects.channels, classes)
        load_weights(_bundle(fusion, network), model.arrays)
        tails = Tails(*(model.arrays[f"tails.{field.name}"] for field in fields(Tails)))
        tails.novelty(np.zeros((classes, shape.latent)), np.arange(classes))
        return cls(fusion, network.to(best_device()).eval(), tails)


def _bundle(fusion: Fusion, network: OpenSetVae) -> nn.Module:
    return nn.ModuleDict({"fusion": fusion, "network": network})
