"""The wide residual encoder, its decoder, and the linear classifier on the latent."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from faultlens.core.manifest import NetworkShape
from faultlens.vibration.networks import pooling_matrix
from faultlens.vibration.vae.fusion import Fused, Fusion

_STEM_WIDTH = 16
_SHRINK = 4  # the second and third groups each halve the length
_SPECTRUM_PLACES = 16  # pooling comes before the linear layers, which would otherwise be huge


class _Block(nn.Module):
    """A pre-activation residual block, with dropout at each convolution."""

    def __init__(self, inputs: int, outputs: int, stride: int, shape: NetworkShape) -> None:
        super().__init__()
        self._recomputes = shape.full_resolution
        self.activate = nn.Sequential(nn.BatchNorm1d(inputs, eps=1e-5), nn.ReLU(inplace=True))
        self.residual = nn.Sequential(
            nn.Dropout(shape.dropout),
            nn.Conv1d(inputs, outputs, 3, stride, padding=1, bias=False),
            nn.BatchNorm1d(outputs, eps=1e-5),
            nn.ReLU(inplace=True),
            nn.Dropout(shape.dropout),
            nn.Conv1d(outputs, outputs, 3, padding=1, bias=False),
        )
        reshapes = inputs != outputs or stride > 1
        self.shortcut = nn.Conv1d(inputs, outputs, 1, stride, bias=False) if reshapes else None

    def forward(self, x: Tensor) -> Tensor:
        if self.training and self._recomputes:  # keeping every activation would take 16 GB
            recomputed: Tensor = checkpoint(self._apply_block, x, use_reentrant=False)
            return recomputed
        return self._apply_block(x)

    def _apply_block(self, x: Tensor) -> Tensor:
        active = self.activate(x)
        result: Tensor = self.residual(active) + (self.shortcut(active) if self.shortcut else x)
        return result


def _group(shape: NetworkShape, inputs: int, outputs: int, stride: int) -> nn.Sequential:
    blocks = (shape.depth - 4) // 6
    return nn.Sequential(
        _Block(inputs, outputs, stride, shape),
        *(_Block(outputs, outputs, 1, shape) for _ in range(blocks - 1)),
    )


class Encoder(nn.Module):
    """Waveform and spectrum lie end to end, and pass through the same residual groups.

    The waveform's part is then pooled whole, since it does not matter when a thing happened.
    The spectrum's part keeps its places, since it matters at what frequency.
    """

    pooling: Tensor

    def __init__(self, shape: NetworkShape, fusion: Fusion, channels: int) -> None:
        super().__init__()
        stride = 1 if shape.full_resolution else 2
        self.waveform_stem = nn.Conv1d(fusion.rows, _STEM_WIDTH, 3, padding=1)
        self.spectrum_stem = nn.Conv1d(channels, _STEM_WIDTH, 7, stride, padding=3)
        length = -(-fusion.bands // stride)
        self.frequency_code = nn.Parameter(torch.zeros(_STEM_WIDTH, length))
        widths = pairwise((_STEM_WIDTH, *shape.widths))
        self.groups = nn.Sequential(
            *(_group(shape, *pair, stride=2 if index else 1) for index, pair in enumerate(widths)),
            nn.BatchNorm1d(shape.widths[-1], eps=1e-5),
            nn.ReLU(inplace=True),
        )
        self._spectrum_length = -(-length // _SHRINK)
        places = min(_SPECTRUM_PLACES, self._spectrum_length)
        self.register_buffer(
            "pooling", pooling_matrix(self._spectrum_length, places), persistent=False
        )
        self.head = nn.Linear(shape.widths[-1] * (places + 2), 2 * shape.latent)

    def forward(self, fused: Fused) -> tuple[Tensor, Tensor]:
        """The latent's mean and log variance."""
        spectrum = self.spectrum_stem(fused.spectrum) + self.frequency_code
        features = self.groups(torch.cat([spectrum, self.waveform_stem(fused.waveform)], -1))
        spectrum, waveform = features.tensor_split([self._spectrum_length], -1)
        pooled = [(spectrum @ self.pooling).flatten(1), waveform.mean(-1), waveform.amax(-1)]
        mean, log_variance = self.head(torch.cat(pooled, 1)).chunk(2, 1)
        return mean, log_variance.clamp(max=8)


class Decoder(nn.Module):
    """The encoder's mirror at full resolution; two dense layers for frames and bands."""

    def __init__(self, shape: NetworkShape, fusion: Fusion, channels: int) -> None:
        super().__init__()
        self._shapes = (fusion.rows, fusion.frames), (channels, fusion.bands)
        self._sizes = [rows * length for rows, length in self._shapes]
        if not shape.full_resolution:
            self.layers = nn.Sequential(
                nn.Linear(shape.latent, 128), nn.ReLU(), nn.Linear(128, sum(self._sizes))
            )
            return
        length = fusion.frames + fusion.bands
        coarse = -(-length // _SHRINK)
        narrow, middle, wide = shape.widths
        self.layers = nn.Sequential(
            nn.Linear(shape.latent, _STEM_WIDTH * coarse),
            nn.Unflatten(1, (_STEM_WIDTH, coarse)),
            _group(shape, _STEM_WIDTH, wide, 1),
            nn.Upsample(scale_factor=2),
            _group(shape, wide, middle, 1),
            nn.Upsample(size=length),
            _group(shape, middle, narrow, 1),
            nn.BatchNorm1d(narrow, eps=1e-5),
            nn.ReLU(inplace=True),
            nn.Conv1d(narrow, channels, 3, padding=1),
        )

    def forward(self, latent: Tensor) -> Fused:
        output = self.layers(latent)
        if output.ndim == 3:
            return Fused(*output.split([length for _, length in self._shapes], -1))
        parts = zip(output.split(self._sizes, -1), self._shapes, strict=True)
        return Fused(*(part.unflatten(1, shape) for part, shape in parts))


class OpenSetVae(nn.Module):
    def __init__(self, shape: NetworkShape, fusion: Fusion, channels: int, classes: int) -> None:
        super().__init__()
        self.encoder = Encoder(shape, fusion, channels)
        self.decoder = Decoder(shape, fusion, channels)
        self.classifier = nn.Linear(shape.latent, classes)
