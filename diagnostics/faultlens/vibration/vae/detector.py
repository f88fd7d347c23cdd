"""The trained method: from windows to a class, a confidence and a novelty."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.manifest import Model
from faultlens.core.text import tr
from faultlens.vibration.vae.fusion import Fused, Fusion
from faultlens.vibration.vae.network import OpenSetVae
from faultlens.vibration.vae.presets import Preset
from faultlens.vibration.vae.training import optimise
from faultlens.vibration.vae.weibull import Tails

_SCALING_SAMPLES = 2**22
_BATCH_SAMPLES = 2**19
_FULL_RESOLUTION_BATCH_SAMPLES = 2**14


class Scores(NamedTuple):
    label: Integers
    confidence: Floats
    novelty: Floats


def _device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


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
        cls, windows: Floats, labels: Integers, preset: Preset, seed: int, context: Context
    ) -> "VaeDetector":
        """Learn from windows x channels x samples, whose labels count up from 0."""
        _, channels, samples = windows.shape
        classes = int(labels.max()) + 1
        tensor = torch.from_numpy(windows)
        fusion = Fusion(channels, samples, preset.network.full_resolution)
        fusion.fit(tensor[:: 1 + windows.size // _SCALING_SAMPLES])
        with torch.random.fork_rng(), torch.backends.cudnn.flags(enabled=True, deterministic=True):
            torch.manual_seed(seed)
            network = OpenSetVae(preset.network, fusion, channels, classes).to(_device())
            optimise(network, fusion, tensor, torch.from_numpy(labels).long(), preset, context)

        latents, probabilities = _embed(fusion, network, windows, context)
        if not np.isfinite(latents).all():
            raise InputError(tr("training did not settle. Try another seed."))
        named_rightly = probabilities.argmax(1) == labels
        by_class = []
        for label in range(classes):
            members = labels == label
            # A class that the classifier all but fails on still needs a tail.
            enough = np.count_nonzero(members & named_rightly) >= 5
            by_class.append(latents[members & named_rightly if enough else members])
        return cls(fusion, network, Tails.fit(by_class, preset.tail_share))

    def score(self, windows: Floats, context: Context) -> Scores:
        latents, probabilities = _embed(self.fusion, self.network, windows, context)
        labels = probabilities.argmax(1)
        return Scores(labels, probabilities.max(1), self.tails.novelty(latents, labels))

    def arrays(self) -> dict[str, np.ndarray]:
        state = _bundle(self.fusion, self.network).state_dict()
        weights = {name: tensor.cpu().numpy() for name, tensor in state.items()}
        return weights | {f"tails.{name}": value for name, value in vars(self.tails).items()}

    @classmethod
    def load(cls, model: Model) -> "VaeDetector":
        shape, expects = model.manifest.network, model.manifest.expects
        classes = len(model.manifest.classes)
        fusion = Fusion(expects.channels, expects.window_samples, shape.full_resolution)
        network = OpenSetVae(shape, fusion, expects.channels, classes)
        bundle = _bundle(fusion, network)
        try:
            bundle.load_state_dict({n: torch.tensor(model.arrays[n]) for n in bundle.state_dict()})
            tails = Tails(*(model.arrays[f"tails.{field.name}"] for field in fields(Tails)))
            tails.novelty(np.zeros((classes, shape.latent)), np.arange(classes))
        except (KeyError, IndexError, RuntimeError, ValueError) as error:
            raise InputError(
                tr("the model is damaged: its weights do not fit its manifest.")
            ) from error
        return cls(fusion, network.to(_device()).eval(), tails)


def _bundle(fusion: Fusion, network: OpenSetVae) -> nn.Module:
    return nn.ModuleDict({"fusion": fusion, "network": network})
