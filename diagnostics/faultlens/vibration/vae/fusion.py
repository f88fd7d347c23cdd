"""The network's input: a window's waveform beside the log magnitude of its FFT."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from faultlens.signal.bands import band_edges

_BANDS = 128
_FRAMES = 64
_FILTERS, _TAPS = 12, 16
_TAPERED_SHARE = 0.125  # of each end; a full Hann window would hide a burst that comes early
_FLOOR = 1e-12
_CEILING = 1e12  # its square still fits a float32
LOG_POWER_UNIT = 1.5


class Fused(NamedTuple):
    waveform: Tensor  # windows x rows x time
    spectrum: Tensor  # windows x channels x frequency


def _taper(samples: int) -> Tensor:
    position = (torch.arange(samples) + 0.5) / samples
    ramp = (torch.minimum(position, 1 - position) / _TAPERED_SHARE).clamp(max=1)
    return torch.sin(torch.pi / 2 * ramp) ** 2


def _filter_bank() -> Tensor:
    """Taps x filters: short band-passes from zero to near the Nyquist frequency."""
    cycles_per_sample = 0.45 * torch.linspace(0, 1, _FILTERS) ** 1.5
    offsets = torch.arange(_TAPS) - (_TAPS - 1) / 2
    bank = torch.cos(2 * torch.pi * torch.outer(offsets, cycles_per_sample))
    bank *= torch.hann_window(_TAPS + 2, periodic=False)[1:-1, None]
    bank[:, 1:] -= bank[:, 1:].mean(0)
    return bank / bank.square().sum(0).sqrt()


class Fusion(nn.Module):
    """Runs on the CPU. Its scaling is learnt from training windows alone.

    At full resolution the network gets every sample and every FFT line. Otherwise it gets the
    waveform's mean and peak energy by filter and frame, and the spectrum by band.
    """

    scale: Tensor
    waveform_mean: Tensor
    spectrum_mean: Tensor

    def __init__(self, channels: int, samples: int, full_resolution: bool) -> None:
        super().__init__()
        self.full_resolution = full_resolution
        lines = samples // 2
        self.bands = lines if full_resolution else min(_BANDS, lines // 2)
        self._edges = band_edges(lines, self.bands)
        self._taper = _taper(samples)
        self._bank = _filter_bank()
        self._stride = 8 if samples >= 2000 else 4 if samples >= 200 else 1
        positions = (samples - _TAPS) // self._stride + 1
        self._per_frame = max(2, positions // _FRAMES)
        self.frames = samples if full_resolution else positions // self._per_frame
        self.rows = channels if full_resolution else channels * _FILTERS * 2
        self.register_buffer("scale", torch.ones(channels, 1))
        self.register_buffer("waveform_mean", torch.zeros(self.rows, 1))
        self.register_buffer("spectrum_mean", torch.zeros(channels, self.bands))

    def fit(self, windows: Tensor) -> None:
        self.scale = windows.double().std(-1).mean(0)[:, None].float()
        fused = self(windows)
        self.waveform_mean += LOG_POWER_UNIT * fused.waveform.mean((0, 2))[:, None]
        self.spectrum_mean += LOG_POWER_UNIT * fused.spectrum.mean(0)

    def forward(self, windows: Tensor) -> Fused:
        scaled = (windows / self.scale).clamp_(-_CEILING, _CEILING)
        scaled -= scaled.mean(-1, keepdim=True)
        waveform = scaled if self.full_resolution else self._log_envelopes(scaled)
        return Fused(
            (waveform - self.waveform_mean) / LOG_POWER_UNIT,
            (self._log_spectrum(scaled) - self.spectrum_mean) / LOG_POWER_UNIT,
        )

    def _log_spectrum(self, scaled: Tensor) -> Tensor:
        lines = torch.view_as_real(torch.fft.rfft(scaled * self._taper, norm="ortho")).square_()
        sums = np.add.reduceat(lines.flatten(2)[..., 2:].numpy(), 2 * self._edges[:-1], axis=-1)
        return torch.from_numpy(sums / np.diff(self._edges).astype(np.float32)).add_(_FLOOR).log_()

    def _log_envelopes(self, scaled: Tensor) -> Tensor:
        stretches = scaled.unfold(-1, _TAPS, self._stride)[:, :, : self.frames * self._per_frame]
        energy = (stretches @ self._bank).square_()
        energy = torch.unflatten(energy, 2, (self.frames, self._per_frame))
        # The highest value keeps a one-sample spike, which the mean would bury.
        energy = torch.cat([energy.mean(3), energy.amax(3)], -1).transpose(2, 3)
        # Near-silent frames would otherwise swing the logarithm widely.
        energy = energy + 1e-3 * energy.mean(-1, keepdim=True) + _FLOOR
        return energy.log_().flatten(1, 2)
