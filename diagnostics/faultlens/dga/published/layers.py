"""Layers of many independent networks at once, since each alone is too small to fill a core.

Tensors are networks x channels x places x samples. Adam treats each weight alone, so to lower the
sum of the networks' losses is to train each by itself.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Dense(nn.Module):
    """Over the channels, at every place."""

    def __init__(self, networks: int, inputs: int, outputs: int, chance: torch.Generator) -> None:
        super().__init__()
        drawn = 2 * torch.rand(networks, outputs, inputs + 1, generator=chance) - 1
        self.weight = nn.Parameter(drawn[..., 1:] / inputs**0.5)
        self.bias = nn.Parameter(drawn[..., :1] / inputs**0.5)

    def forward(self, batch: Tensor) -> Tensor:
        mixed = torch.baddbmm(self.bias, self.weight, batch.flatten(2))
        return mixed.view(*mixed.shape[:2], *batch.shape[2:])


class Convolution(Dense):
    """Three places wide, padded with zeros."""

    def __init__(self, networks: int, inputs: int, outputs: int, chance: torch.Generator) -> None:
        super().__init__(networks, 3 * inputs, outputs, chance)

    def forward(self, batch: Tensor) -> Tensor:
        shifted = [functional.pad(batch, (0, 0, by, -by)) for by in (1, -1)]
        return super().forward(torch.cat([shifted[0], batch, shifted[1]], 1))


class Norm(nn.Module):
    """Batch norm, or else layer norm."""

    def __init__(self, networks: int, channels: int, over_batch: bool) -> None:
        super().__init__()
        self.over = (2, 3) if over_batch else (1, 2)
        self.gain = nn.Parameter(torch.ones(networks, channels, 1, 1))
        self.bias = nn.Parameter(torch.zeros(networks, channels, 1, 1))

    def forward(self, batch: Tensor) -> Tensor:
        centred = batch - batch.mean(self.over, keepdim=True)
        scale = ((centred * centred).mean(self.over, keepdim=True) + 1e-5).rsqrt()
        return centred * scale * self.gain + self.bias
