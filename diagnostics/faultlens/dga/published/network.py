"""The back-propagation network: 15 sigmoid units, and a softmax over the classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.text import tr
from faultlens.dga.published.layers import Dense
from faultlens.dga.published.presets import Preset

_HIDDEN, _RATE, _ERROR_GOAL = 15, 0.01, 1e-5


@dataclass(frozen=True)
class Questions:
    inputs: Floats  # rows x features
    hints: Floats  # rows x classes, added to the network's own scores


@dataclass(frozen=True)
class Lesson:
    questions: Questions
    targets: Integers  # counted from 0
    weights: Floats


def _stacked(arrays: Sequence[np.ndarray]) -> Tensor:
    """Networks x columns x rows. Rows of padding have no weight."""
    tensors = [torch.tensor(array, dtype=torch.float32).reshape(len(array), -1) for array in arrays]
    return nn.utils.rnn.pad_sequence(tensors, batch_first=True).mT.contiguous()


def train_and_answer(
    lessons: Sequence[Lesson], questions: Questions, preset: Preset, seed: int, context: Context
) -> tuple[Floats, Floats]:
    """A network for each lesson, all from the same first weights.

    Gives their probabilities (lessons x questions x classes) and errors (lessons x epochs).
    """
    classes, chance = questions.hints.shape[1], torch.Generator().manual_seed(seed)
    inputs = _stacked([lesson.questions.inputs for lesson in lessons])
    hints = _stacked([lesson.questions.hints for lesson in lessons])
    targets = _stacked([np.eye(classes)[lesson.targets] for lesson in lessons])
    weights = _stacked([lesson.weights / lesson.weights.sum() for lesson in lessons])
    network = nn.Sequential(
        Dense(len(lessons), inputs.shape[1], _HIDDEN, chance),
        nn.Sigmoid(),
        Dense(len(lessons), _HIDDEN, classes, chance),
    )
    for weight in network.parameters():
        weight.data[1:] = weight.data[0]
    optimiser = torch.optim.Adam(
        network.parameters(), _RATE, weight_decay=preset.weight_decay, fused=True
    )
    curves = np.empty((len(lessons), preset.epochs))
    for epoch in range(preset.epochs):
        if epoch % 50 == 0:
            context.progress(epoch / preset.epochs, tr("Training the networks"))
        logs = (network(inputs) + hints).log_softmax(1)
        errors = (weights * (logs.exp() - targets) ** 2).mean(1).sum(1)
        curves[:, epoch] = errors.detach().numpy()
        optimiser.zero_grad()
        (-(weights * targets * logs) if preset.cross_entropy else errors).sum().backward()
        is_done = errors < _ERROR_GOAL
        kept = [weight.data[is_done] for weight in network.parameters()]
        optimiser.step()
        for weight, before in zip(network.parameters(), kept, strict=True):
            weight.data[is_done] = before
    scores = network(_stacked([questions.inputs] * len(lessons))) + _stacked([questions.hints])
    return scores.softmax(1).mT.detach().double().numpy(), curves
