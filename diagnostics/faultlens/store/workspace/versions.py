"""Each asset's models, numbered as its versions."""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.change import Change
from faultlens.core.manifest import Model
from faultlens.core.text import tr
from faultlens.store.model_file import load_model
from faultlens.store.workspace.database import Workspace

ON_TORCH = "vae", "ensemble"


@dataclass(frozen=True)
class Version:
    id: int
    number: int
    name: str
    sha256: str
    made_at: float
    classes: tuple[str, ...]
    method: str
    root_id: int | None  # the model, not itself taught here, that this one was taught from
    against: int | None  # the number of the version that was then in use
    change: Change | None
    was_used: bool
    replaced_id: int | None  # the model that was in use until this one was chosen


def add_model(workspace: Workspace, asset_id: int, name: str, file: bytes, **taught: object) -> int:
    """As the asset's next version, unless it has that very model already."""
    digest = hashlib.sha256(file).hexdigest()
    if known := workspace.value(
        "SELECT id FROM models WHERE asset_id = ? AND sha256 = ?", asset_id, digest
    ):
        return int(known)
    manifest = load_model(Path(name), file).manifest
    classes = "\n".join(manifest.class_names)
    version = 1 + (
        workspace.value("SELECT max(version) FROM models WHERE asset_id = ?", asset_id) or 0
    )
    about = {
        "asset_id": asset_id,
        "version": version,
        "name": name,
        "sha256": digest,
        "classes": classes,
    }
    model_id = workspace.insert(
        "models", about | {"made_at": time.time(), "method": manifest.method} | taught
    )
    workspace.insert("model_files", {"model_id": model_id, "file": file})
    return model_id


def versions_of(workspace: Workspace, asset_id: int) -> list[Version]:
    """The latest first."""
    return [
        Version(
            row["id"],
            row["version"],
            row["name"],
            row["sha256"],
            row["made_at"],
            tuple(row["classes"].split("\n")),
            row["method"],
            row["root_id"],
            row["against"],
            Change.model_validate_json(row["change"]) if row["change"] else None,
            bool(row["was_used"]),
            row["replaced_id"],
        )
        for row in workspace.rows(
            "SELECT * FROM models WHERE asset_id = ? ORDER BY version DESC", asset_id
        )
    ]


def file_of(workspace: Workspace, model_id: int) -> bytes:
    return bytes(workspace.value("SELECT file FROM model_files WHERE model_id = ?", model_id))


def model_with(
    workspace: Workspace, model_id: int, with_examples: bool = False
) -> tuple[Path, Model]:
    """With a name for messages."""
    name = Path(workspace.value("SELECT name FROM models WHERE id = ?", model_id))
    return name, load_model(name, file_of(workspace, model_id), with_examples)


def method_of(workspace: Workspace, model_id: int | None) -> str:
    return str(workspace.value("SELECT method FROM models WHERE id = ?", model_id) or "")


def classes_of(workspace: Workspace, model_id: int | None) -> list[str]:
    names = workspace.value("SELECT classes FROM models WHERE id = ?", model_id)
    return str(names).split("\n") if names else []


def model_title(workspace: Workspace, model_id: int | None) -> str:
    rows = workspace.rows("SELECT name, version FROM models WHERE id = ?", model_id)
    return tr("{name}, version {version}", **dict(rows[0])) if rows else ""
