"""What the two published methods share of torch."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.loss import LossPoint
from faultlens.core.text import tr


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng(), torch.backends.cudnn.flags(enabled=True, deterministic=True):
        torch.manual_seed(seed)
        yield


def pooling_matrix(length: int, places: int) -> Tensor:
    """Averages as a matrix: adaptive pooling has no repeatable gradient on a GPU."""
    place_of = torch.arange(length) * places // length
    members = functional.one_hot(place_of, places).float()
    return members / members.sum(0)


def one_cycle(share: float) -> float:
    """The learning rate's factor: up over the first fifth, then down along a cosine."""
    if share < 0.2:
        return 0.04 + 0.96 * share / 0.2
    return 0.5 + 0.5 * math.cos(math.pi * (share - 0.2) / 0.8)


def report_loss(point: LossPoint, steps: int, context: Context) -> None:
    context.emit(point)
    activity = tr("Step {step:,}, loss {loss:.3f}", step=point.step, loss=point.total)
    context.progress(point.step / steps, activity)


def require_settled(outputs: Floats) -> None:
    if not np.isfinite(outputs).all():
        raise InputError(tr("training did not settle. Try another seed."))


def weights_of(module: nn.Module) -> dict[str, np.ndarray]:
    return {name: tensor.cpu().numpy() for name, tensor in module.state_dict().items()}


def load_weights(module: nn.Module, arrays: Mapping[str, np.ndarray]) -> None:
    module.load_state_dict({name: torch.tensor(arrays[name]) for name in module.state_dict()})
