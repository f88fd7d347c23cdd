"""A convolutional WGAN-GP for each of several sets of samples."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.gases import KEY_GASES
from faultlens.core.text import tr
from faultlens.dga.published.layers import Convolution, Dense, Norm
from faultlens.dga.published.presets import Preset

_PLACES = len(KEY_GASES)
_NOISE, _CHANNELS, _BATCH = 8, 8, 16
_SLOPE, _MOMENTA = 0.2, (0.5, 0.9)
_SAMPLINGS = 5


def _generators(count: int, chance: torch.Generator) -> nn.Sequential:
    return nn.Sequential(
        Dense(count, _NOISE, _CHANNELS * _PLACES, chance),
        nn.Unflatten(1, (_CHANNELS, _PLACES)),
        nn.LeakyReLU(_SLOPE),
        Convolution(count, _CHANNELS, _CHANNELS, chance),
        nn.LeakyReLU(_SLOPE),
        Convolution(count, _CHANNELS, 1, chance),
        nn.Sigmoid(),
    )


def critics(count: int, batch_norm: bool, chance: torch.Generator) -> nn.Sequential:
    return nn.Sequential(
        Convolution(count, 1, _CHANNELS, chance),
        nn.LeakyReLU(_SLOPE),
        Convolution(count, _CHANNELS, _CHANNELS, chance),
        Norm(count, _CHANNELS, batch_norm),
        nn.LeakyReLU(_SLOPE),
        Convolution(count, _CHANNELS, _CHANNELS, chance),
        Norm(count, _CHANNELS, batch_norm),
        nn.LeakyReLU(_SLOPE),
        nn.Flatten(1, 2),
        Dense(count, _CHANNELS * _PLACES, 1, chance),
    )


class _Contest:
    def __init__(self, sets: Sequence[Floats], preset: Preset, seed: int) -> None:
        self.chance = torch.Generator().manual_seed(seed)
        self.penalty = preset.penalty
        self.rows = torch.tensor(np.concatenate(sets), dtype=torch.float32)
        self.sizes = torch.tensor([[len(rows)] for rows in sets])
        self.starts = self.sizes.cumsum(0) - self.sizes
        self.generator = _generators(len(sets), self.chance)
        self.critic = critics(len(sets), preset.batch_norm, self.chance)
        self.optimisers = {
            side: torch.optim.Adam(side.parameters(), preset.gan_rate, _MOMENTA, fused=True)
            for side in (self.generator, self.critic)
        }

    def fakes(self, count: int = _BATCH) -> Tensor:
        noise = torch.randn(len(self.sizes), _NOISE, count, generator=self.chance)
        fakes: Tensor = self.generator(noise)
        return fakes

    def _uniform(self) -> Tensor:
        return torch.rand(len(self.sizes), _BATCH, generator=self.chance)

    def _lower(self, side: nn.Sequential, losses: Tensor) -> None:
        self.optimisers[side].zero_grad()
        torch.autograd.backward(losses.sum() / _BATCH, inputs=list(side.parameters()))
        self.optimisers[side].step()

    def critic_step(self) -> None:
        with torch.no_grad():
            real = self.rows[self.starts + (self._uniform() * self.sizes).long()].mT[:, None]
            fake = self.fakes()
        between = real.lerp(fake, self._uniform()[:, None, None]).requires_grad_()
        (slopes,) = torch.autograd.grad(self.critic(between).sum(), between, create_graph=True)
        excess = (torch.linalg.vector_norm(slopes, dim=2) - 1) ** 2
        self._lower(self.critic, self.critic(fake) - self.critic(real) + self.penalty * excess)

    def generator_step(self) -> None:
        self._lower(self.generator, -self.critic(self.fakes()))


def generate(
    sets: Sequence[Floats], count: int, preset: Preset, seed: int, context: Context
) -> Floats:
    """Sets x count x KEY_GASES, like each set's own rows, which lie between 0 and 1."""
    contest, taken = _Contest(sets, preset, seed), []
    last = preset.iterations + (_SAMPLINGS - 1) * preset.sampling_interval
    for iteration in range(1, last + 1):
        if iteration % 10 == 1:
            context.progress(iteration / last, tr("Training the generators"))
        for _ in range(preset.critic_steps):
            contest.critic_step()
        for _ in range(preset.generator_steps):
            contest.generator_step()
        if iteration >= preset.iterations and (last - iteration) % preset.sampling_interval == 0:
            taken.append(contest.fakes(-(-count // _SAMPLINGS)).detach()[:, 0].mT)
    # The samplings alternate, so that a set that needs fewer still has some of each.
    return torch.stack(taken, 2).flatten(1, 2)[:, :count].double().numpy()
