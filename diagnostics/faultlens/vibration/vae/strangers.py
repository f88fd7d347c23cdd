"""Altered copies of training windows, which show the network what "something else" is like.

Left to itself, a VAE ignores whatever never varied in its training data, so a new fault can land
in the middle of a known class. The alterations know nothing of any machine: they turn a patch of
the window's own time-frequency plane up or down, or blend the spectra of two classes.
"""

import math

import torch
from torch import Tensor

_GAIN_DB = (6.0, 32.0)
_BLENDED_SHARE = 0.5


def _uniform(count: int, low: float = 0.0, high: float = 1.0) -> Tensor:
    return torch.empty(count, 1, 1).uniform_(low, high)


def _bumps(count: int, axis: Tensor, narrowest: float, widest: float) -> Tensor:
    width = _uniform(count, math.log(narrowest), math.log(widest)).exp()
    return ((axis - _uniform(count)) / width).square_().clamp_(max=60).mul_(-0.5).exp_()


def _patched(windows: Tensor, spectra: Tensor) -> Tensor:
    count, channels, samples = windows.shape
    kind = _uniform(count)
    all_the_time, at_all_frequencies = kind < 0.4, kind > 0.75
    band = _bumps(count, torch.linspace(0, 1, spectra.shape[-1]).sqrt(), 0.004, 0.4)
    moment = _bumps(count, torch.linspace(0, 1, samples), 0.002, 0.15)
    gain_db = _uniform(count, *_GAIN_DB)
    gain_db = torch.where(
        all_the_time, torch.where(_uniform(count) < 0.3, -gain_db, gain_db), gain_db + 3
    )
    # A fault may show on every channel, or on some alone.
    draw = torch.rand(count, channels, 1)
    touched = draw <= torch.maximum(_uniform(count, 0, 2), draw.amin(1, keepdim=True))
    log_gain = touched * gain_db * (math.log(10) / 20) * band.masked_fill(at_all_frequencies, 1)
    change: Tensor = torch.fft.irfft(spectra * log_gain.expm1(), samples)
    return windows + change * moment.masked_fill(all_the_time, 1)


def strangers(windows: Tensor, labels: Tensor, count: int) -> Tensor:
    own, other = torch.randint(len(windows), (2, count))
    chosen = windows[own] - windows[own].mean(-1, keepdim=True)
    spectra = torch.fft.rfft(chosen)
    altered = _patched(chosen, spectra)

    blend = (labels[own] != labels[other]) & (torch.rand(count) < _BLENDED_SHARE)
    if blend.any():
        share = _uniform(int(blend.sum()), 0.3, 0.7)
        first, second = spectra[blend], torch.fft.rfft(windows[other[blend]])
        magnitude = first.abs() ** share * second.abs() ** (1 - share)
        altered[blend] = torch.fft.irfft(first.sgn() * magnitude, windows.shape[-1])
    return altered
