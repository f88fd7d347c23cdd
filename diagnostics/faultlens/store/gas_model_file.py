"""A gas model as one file."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np

from faultlens.core.gas_card import GAS_FORMAT_VERSION, GasCard
from faultlens.core.output import replacing
from faultlens.core.text import tr
from faultlens.store.model_zip import ARRAYS, opened, read_arrays, zipped

GAS_SUFFIX = ".flgas"
_CARD = "card.json"
_Built = TypeVar("_Built")


def save_gas_model(card: GasCard, arrays: Mapping[str, np.ndarray], path: Path) -> None:
    with replacing(path, is_model=True) as draft:
        draft.write_bytes(zipped(_CARD, card, {ARRAYS: arrays}, compress=True))


def load_gas_model(
    path: Path,
    build: Callable[[GasCard, dict[str, np.ndarray]], _Built],
    content: bytes | None = None,
) -> _Built:
    """A file whose arrays `build` cannot use is reported as damaged."""
    damaged = tr("is damaged, or is not a FaultLens gas model. Train it again.")
    with opened(path, _CARD, GAS_FORMAT_VERSION, damaged, content) as (archive, fields):
        return build(GasCard.model_validate(fields), read_arrays(archive))
