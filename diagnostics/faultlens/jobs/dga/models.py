"""What samples are judged by: a gas model, a workspace's choice of one, and the limits."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.gas_card import GasCard
from faultlens.dga.model import GasModel
from faultlens.store.gas_limits import editable_limits
from faultlens.store.gas_model_file import load_gas_model
from faultlens.store.workspace import journal, transformers
from faultlens.store.workspace.database import FILE, Workspace
from faultlens_resources import GAS_MODEL


@dataclass(frozen=True)
class UseModelSpec:
    workspace: Path
    model: Path | None  # None is the shipped one
    who: str = ""


@cache
def _shipped() -> GasModel:
    return load_gas_model(GAS_MODEL, GasModel.from_arrays)


def open_gas_model(path: Path | None, content: bytes | None = None) -> GasModel:
    """None is the one that ships. Given its `content`, the path only names it."""
    return _shipped() if path is None else load_gas_model(path, GasModel.from_arrays, content)


def model_of(workspace: Workspace) -> GasModel:
    own = workspace.setting("gas_model")
    return open_gas_model(workspace.file, own) if own else open_gas_model(None)


def model_in_use(folder: Path) -> GasModel:
    if not (folder / FILE).exists():
        return open_gas_model(None)
    with Workspace(folder) as workspace:
        return model_of(workspace)


def card_in_use(folder: Path, context: Context) -> GasCard:
    return model_in_use(folder).card


def read_gas_card(file: Path, context: Context) -> GasCard:
    return open_gas_model(file).card


def use_model(spec: UseModelSpec, context: Context) -> None:
    """The workspace keeps a copy, so that its backups are whole."""
    card = open_gas_model(spec.model).card
    with transformers.changing(spec.workspace, create=True) as workspace:
        workspace.run("DELETE FROM settings WHERE name = 'gas_model'")
        if spec.model:
            workspace.insert("settings", {"name": "gas_model", "value": spec.model.read_bytes()})
        journal.note(workspace, spec.who, "gas_model_chosen", None, card.name)


def limits_to_edit(spec: None, context: Context) -> Path:
    return editable_limits()
