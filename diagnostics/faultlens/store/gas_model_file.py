"""A gas model as one file."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np

from faultlens.core.gas_card import GAS_FORMAT_VERSION, GasCard
from faultlens.core.text import tr
from faultlens.store.versioned_zip import ARRAYS, ZipKind, opened, save_model_zip, zipped

GAS_SUFFIX = ".flgas"
_KIND = ZipKind("card.json", GAS_FORMAT_VERSION)
_Built = TypeVar("_Built")


def save_gas_model(card: GasCard, arrays: Mapping[str, np.ndarray], path: Path) -> None:
    save_model_zip(zipped(_KIND, card, {ARRAYS: arrays}, compress=True), path)


def load_gas_model(
    path: Path,
    build: Callable[[GasCard, dict[str, np.ndarray]], _Built],
    content: bytes | None = None,
) -> _Built:
    """A file whose arrays `build` cannot use is reported as damaged."""
    damaged = tr("is damaged, or is not a FaultLens gas model. Train it again.")
    with opened(path, _KIND, damaged, content) as file:
        return build(GasCard.model_validate(file.fields), file.arrays())
