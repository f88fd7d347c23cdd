"""The trained ensemble: from windows to each member's vote, and their uncertainty."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from faultlens.core.arrays import Floats, Integers, blocks_of
from faultlens.core.context import Context
from faultlens.core.examples import Examples
from faultlens.core.loss import LossPoint
from faultlens.core.manifest import Expectation, MemberShape, Model
from faultlens.core.recipe import Recipe
from faultlens.core.text import tr
from faultlens.vibration.ensemble.members import Member
from faultlens.vibration.ensemble.uncertainty import entropy_of_the_mean, upper_fence
from faultlens.vibration.ensemble.views import VIEWS
from faultlens.vibration.networks import (
    best_device,
    load_weights,
    one_cycle,
    report_loss,
    require_settled,
    seeded,
    weights_of,
)
from faultlens.vibration.overlaps import with_overlaps
from faultlens.vibration.scores import Fitted, Scores
from faultlens.vibration.split import hold_out_a_quarter

_OWN_VIEWS = (
    MemberShape(network="CNN3", view="spectrum"),
    MemberShape(network="CNN5", view="envelope"),
    MemberShape(network="CNN7", view="waveform"),
    MemberShape(network="ResNet", view="time-frequency"),
    MemberShape(network="InceptionNet", view="spectrum"),
)
_PRESETS = {
    "compact": _OWN_VIEWS,
    "paper": tuple(MemberShape(network=each.network, view="waveform") for each in _OWN_VIEWS),
}
_STEPS, _BATCH, _LEARNING_RATE = 600, 32, 5e-3
_HOPS = 8
_BLOCK_SAMPLES, _SCALING_VALUES = 2**19, 2**22
_LOSS_REPORTS = 100


def _blocks(windows: Floats) -> list[Floats]:
    return blocks_of(windows, _BLOCK_SAMPLES // windows[0].size)


def _looked_at(windows: Floats, members: Sequence[Member]) -> dict[str, Tensor]:
    names = {member.view for member in members}
    return {name: torch.from_numpy(VIEWS[name](windows)) for name in names}


def _build(
    shapes: Sequence[MemberShape], expects: Expectation, classes: int, seed: int
) -> list[Member]:
    ramp = np.arange(expects.channels * expects.window_samples, dtype=np.float32)
    any_window, members = ramp.reshape(1, expects.channels, -1), []
    for index, shape in enumerate(shapes):
        _, rows, length = VIEWS[shape.view](any_window).shape
        with seeded(seed * len(shapes) + index):
            members.append(Member(shape, rows, length, classes).to(best_device()).eval())
    return members


def _optimise(
    members: list[Member], windows: Floats, labels: Integers, steps: int, context: Context
) -> None:
    """Members share nothing: each draws its own batches, and Adam treats each weight apart."""
    device, parts = best_device(), []
    for block in _blocks(windows):
        context.progress(0, tr("Preparing the examples"))
        parts.append(_looked_at(block, members))
    seen = {name: torch.cat([part.pop(name) for part in parts]) for name in list(parts[0])}
    for member in members:
        member.fit_scaling(seen[member.view][:: 1 + seen[member.view].numel() // _SCALING_VALUES])
    together = nn.ModuleList(members).train()
    optimiser = torch.optim.Adam(together.parameters(), _LEARNING_RATE, fused=True)
    truth = torch.from_numpy(labels).long()
    evenly_by_class, recent = 1 / torch.bincount(truth)[truth], []
    for step in range(1, steps + 1):
        context.check()
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * one_cycle((step - 1) / steps)
        optimiser.zero_grad()
        for member in members:
            chosen = torch.multinomial(evenly_by_class, _BATCH, replacement=True)
            logits = member(seen[member.view][chosen].to(device))
            loss = functional.cross_entropy(logits, truth[chosen].to(device))
            torch.autograd.backward(loss)
            recent.append(loss.item())
        optimiser.step()
        if step % max(1, steps // _LOSS_REPORTS) == 0:
            report_loss(LossPoint(step, float(np.mean(recent)), 0, 0, 0), steps, context)
            recent.clear()
    together.eval()


@dataclass(frozen=True)
class EnsembleDetector:
    members: list[Member]

    @classmethod
    def fit(
        cls, examples: Examples, expects: Expectation, recipe: Recipe, context: Context
    ) -> Fitted:
        kept, held = hold_out_a_quarter(examples, expects.window_samples, recipe.seed)
        shapes, steps = _PRESETS[recipe.preset], recipe.steps or _STEPS
        detector = cls(_build(shapes, expects, len(examples.class_names), recipe.seed))
        with seeded(recipe.seed):
            _optimise(detector.members, *with_overlaps(examples[kept], _HOPS), steps, context)
        scores = detector.score(examples.windows[held], examples.rpm[held], context)
        require_settled(scores.novelty)
        settings = {"preset": recipe.preset, "members": shapes, "steps": steps}
        return Fitted(detector, upper_fence(scores.novelty), kept, held, scores, settings)

    @torch.inference_mode()
    def _ask(
        self, question: Callable[[Member, Tensor], Tensor], windows: Floats, context: Context
    ) -> list[Floats]:
        """Each member's answers."""
        parts = []
        for block in _blocks(windows):
            context.check()
            seen = {k: v.to(best_device()) for k, v in _looked_at(block, self.members).items()}
            parts.append([question(m, seen[m.view]).cpu().numpy() for m in self.members])
        return [np.concatenate(answers) for answers in zip(*parts, strict=True)]

    def score(self, windows: Floats, rpm: Floats, context: Context) -> Scores:
        answers = self._ask(lambda member, seen: member(seen).double().softmax(1), windows, context)
        votes = np.stack(answers, 1)
        mean = votes.mean(1)
        return Scores(mean.argmax(1), mean.max(1), entropy_of_the_mean(votes), votes=votes)

    def embed(self, windows: Floats, rpm: Floats, context: Context) -> Floats:
        features = self._ask(Member.features, windows, context)
        return np.concatenate(
            [own / (own.std() * own.shape[1] ** 0.5 + 1e-9) for own in features], 1
        )

    def arrays(self) -> dict[str, np.ndarray]:
        return weights_of(nn.ModuleDict({"members": nn.ModuleList(self.members)}))

    @classmethod
    def load(cls, model: Model) -> "EnsembleDetector":
        manifest = model.manifest
        members = _build(manifest.members, manifest.expects, len(manifest.classes), 0)
        load_weights(nn.ModuleDict({"members": nn.ModuleList(members)}), model.arrays)
        return cls(members)
