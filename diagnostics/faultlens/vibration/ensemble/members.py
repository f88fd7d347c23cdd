"""The five networks. Their kinds are the published ones, and their sizes are ours."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn

from faultlens.core.manifest import MemberShape
from faultlens.vibration.ensemble.views import ALONG_FREQUENCY
from faultlens.vibration.networks import pooling_matrix

_STEM, _WIDTH = 16, 32
_LONGEST_AFTER_THE_STEM, _PLACES = 256, 16
_CEILING = 1e6  # in standard deviations; beyond it a float32 would overflow further in


def _convolution(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Sequential:
    layer = nn.Conv1d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm1d(outputs), nn.ReLU())


def _halving() -> nn.Module:
    return nn.MaxPool1d(2, ceil_mode=True)


def _plain(convolutions: int) -> list[nn.Module]:
    """The stem is the first convolution."""
    layers: list[nn.Module] = []
    for index, widths in enumerate(pairwise([_STEM, *[_WIDTH] * (convolutions - 1)])):
        layers += [*([_halving()] if index < 4 else []), _convolution(*widths, 3)]
    return layers


class _Residual(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        last = nn.Conv1d(_WIDTH, _WIDTH, 3, padding=1, bias=False)
        self.path = nn.Sequential(_convolution(inputs, _WIDTH, 3, 2), last, nn.BatchNorm1d(_WIDTH))
        self.shortcut = nn.Conv1d(inputs, _WIDTH, 1, 2, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(self.path(x) + self.shortcut(x))


class _Inception(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        width = _WIDTH // 4
        pooled = nn.Sequential(nn.MaxPool1d(3, 1, 1), _convolution(inputs, width, 1))
        self.branches = nn.ModuleList(
            [*(_convolution(inputs, width, k) for k in (1, 5, 11)), pooled]
        )

    def forward(self, x: Tensor) -> Tensor:
        return torch.cat([branch(x) for branch in self.branches], 1)


_BODIES: dict[str, Callable[[], list[nn.Module]]] = {
    "CNN3": partial(_plain, 3),
    "CNN5": partial(_plain, 5),
    "CNN7": partial(_plain, 7),
    "ResNet": lambda: [_Residual(_STEM), _Residual(_WIDTH), _Residual(_WIDTH)],
    "InceptionNet": lambda: [_halving(), _Inception(_STEM), _halving(), _Inception(_WIDTH)],
}


class Member(nn.Module):
    """Its scaling is learnt from training windows alone."""

    centre: Tensor
    scale: Tensor
    pooling: Tensor

    def __init__(self, shape: MemberShape, rows: int, length: int, classes: int) -> None:
        super().__init__()
        self.view = shape.view
        self._keeps_places = shape.view in ALONG_FREQUENCY
        self.register_buffer("centre", torch.zeros(rows, length if self._keeps_places else 1))
        self.register_buffer("scale", torch.ones(rows, 1))
        stride = -(-length // _LONGEST_AFTER_THE_STEM)
        stem = _convolution(rows, _STEM, 4 * stride + 1, stride)
        self.body = nn.Sequential(stem, *_BODIES[shape.network]())
        with torch.no_grad():
            remaining = self.body.eval()(torch.zeros(1, rows, length)).shape[-1]
        places = min(_PLACES, remaining) if self._keeps_places else 1
        self.register_buffer("pooling", pooling_matrix(remaining, places), persistent=False)
        self.head = nn.Linear(_WIDTH * (places + 1), classes)

    def fit_scaling(self, seen: Tensor) -> None:
        seen = seen.double()
        centre = seen.mean(0) if self._keeps_places else seen.mean((0, 2))[:, None]
        self.centre.copy_(centre)
        self.scale.copy_((seen - centre).square().mean((0, 2)).sqrt()[:, None].clamp(min=1e-30))

    def features(self, seen: Tensor) -> Tensor:
        found = self.body(((seen - self.centre) / self.scale).clamp(-_CEILING, _CEILING))
        return torch.cat([(found @ self.pooling).flatten(1), found.amax(-1)], 1)

    def forward(self, seen: Tensor) -> Tensor:
        logits: Tensor = self.head(self.features(seen))
        return logits
