"""Open a gas model."""

from functools import cache
from pathlib import Path

from faultlens.dga.model import GasModel
from faultlens.store.gas_model_file import load_gas_model
from faultlens_resources import GAS_MODEL


@cache
def _shipped() -> GasModel:
    return load_gas_model(GAS_MODEL, GasModel.from_arrays)


def open_gas_model(path: Path | None, content: bytes | None = None) -> GasModel:
    """None is the one that ships. Given its `content`, the path only names it."""
    return _shipped() if path is None else load_gas_model(path, GasModel.from_arrays, content)
