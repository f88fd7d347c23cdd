"""The training loop and its loss."""

import math
from collections.abc import Iterable, Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from faultlens.core.context import Context
from faultlens.core.loss import LossPoint
from faultlens.core.text import tr
from faultlens.vibration.networks import one_cycle, report_loss
from faultlens.vibration.vae.fusion import LOG_POWER_UNIT, Fused, Fusion
from faultlens.vibration.vae.network import OpenSetVae
from faultlens.vibration.vae.presets import Preset
from faultlens.vibration.vae.strangers import strangers

_BLOCK_SAMPLES = 2**20
_STRANGER_POOL = 16_000
_STRANGER_POOL_SAMPLES = 2**28  # long or many-channelled windows get a smaller pool
_MARGIN = 8.0  # the least distance from a stranger to any class
_PULL = 0.15  # on a known window, towards its class
_LEVEL_JITTER_DB = 1.5
_TIME_JITTER_FRAMES = 4
_LOSS_REPORTS = 120


def _joined(parts: list[Fused]) -> Fused:
    return Fused(*(torch.cat(views) for views in zip(*parts, strict=True)))


def _fused_blocks(fusion: Fusion, blocks: Iterable[Tensor], context: Context) -> Fused:
    parts = []
    for block in blocks:
        context.check()
        parts.append(fusion(block))
    return _joined(parts)


def _stranger_blocks(windows: Tensor, labels: Tensor, wanted: int, block: int) -> Iterator[Tensor]:
    count = min(wanted, _STRANGER_POOL, max(256, _STRANGER_POOL_SAMPLES // windows[0].numel()))
    for start in range(0, count, block):
        yield strangers(windows, labels, min(block, count - start))


def _drawn(pool: Fused, chosen: Tensor) -> Fused:
    return Fused(pool.waveform[chosen], pool.spectrum[chosen])


def _jittered(batch: Fused) -> Fused:
    """A little louder or softer, and a little sooner or later: still the same thing."""
    reach = _LEVEL_JITTER_DB * math.log(10) / 10 / LOG_POWER_UNIT
    level = torch.empty(len(batch.spectrum), 1, 1).uniform_(-reach, reach)
    delay = int(torch.randint(-_TIME_JITTER_FRAMES, _TIME_JITTER_FRAMES + 1, ()))
    return Fused(batch.waveform.roll(delay, -1) + level, batch.spectrum + level)


def _losses(
    network: OpenSetVae, anchors: Tensor, batch: Fused, labels: Tensor, kl_weight: float
) -> Tensor:
    """Classification, reconstruction, KL and separation. Strangers follow the known windows."""
    known = len(labels)
    mean, log_variance = network.encoder(batch)
    latent = mean + torch.randn_like(mean) * (log_variance / 2).exp()
    classification = functional.cross_entropy(network.classifier(latent[:known]), labels)
    reconstruction = torch.stack(
        [
            functional.mse_loss(output, target)
            for output, target in zip(network.decoder(latent), batch, strict=True)
        ]
    ).mean()
    divergence = 0.5 * (mean.square() + log_variance.exp() - 1 - log_variance)[:known].mean()
    separation = mean.new_zeros(())
    if len(mean) > known:
        distances = torch.linalg.vector_norm(mean[:, None] - anchors, dim=-1)
        own = (distances[:known] * functional.one_hot(labels, len(anchors))).sum(1)
        intrusion = functional.relu(_MARGIN - distances[known:].amin(1))
        separation = _PULL * own.mean() + intrusion.square().mean() / _MARGIN
    return torch.stack([classification, reconstruction, kl_weight * divergence, separation])


def optimise(
    network: OpenSetVae,
    fusion: Fusion,
    windows: Tensor,
    labels: Tensor,
    preset: Preset,
    context: Context,
) -> None:
    """Train in place, on the network's device. All chance comes from torch's seeded generators."""
    device = network.classifier.weight.device
    classes, latent = network.classifier.weight.shape
    block = max(1, _BLOCK_SAMPLES // windows[0].numel())
    context.progress(0, tr("Preparing the examples"))
    known = _fused_blocks(fusion, torch.split(windows, block), context)
    if preset.strangers:
        blocks = _stranger_blocks(windows, labels, preset.strangers * preset.steps, block)
        strange = _fused_blocks(fusion, blocks, context)

    spread = _MARGIN / math.sqrt(2 * latent) if classes > 1 else 0.0
    anchors = nn.Parameter((spread * torch.randn(classes, latent)).to(device))
    optimiser = torch.optim.Adam([*network.parameters(), anchors], preset.learning_rate, fused=True)
    evenly_by_class = 1 / torch.bincount(labels)[labels]
    recent: list[Tensor] = []
    network.train()
    for step in range(preset.steps):
        context.check()
        if preset.one_cycle:
            optimiser.param_groups[0]["lr"] = preset.learning_rate * one_cycle(step / preset.steps)
        chosen = torch.multinomial(evenly_by_class, preset.batch, replacement=True)
        batch = _drawn(known, chosen)
        if preset.strangers:
            others = _drawn(strange, torch.randint(len(strange.spectrum), (preset.strangers,)))
            batch = _jittered(_joined([batch, others]))
        batch = Fused(*(view.to(device) for view in batch))
        losses = _losses(network, anchors, batch, labels[chosen].to(device), preset.kl_weight)
        optimiser.zero_grad()
        torch.autograd.backward(losses.sum())
        optimiser.step()

        recent.append(losses.detach())
        if len(recent) * _LOSS_REPORTS >= preset.steps or preset.network.full_resolution:
            point = LossPoint(step + 1, *torch.stack(recent).mean(0).tolist())
            report_loss(point, preset.steps, context)
            recent.clear()
    network.eval()
