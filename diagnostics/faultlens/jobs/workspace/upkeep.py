"""A workspace's settings, and its backups."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.site_time import zone_named
from faultlens.core.text import tr
from faultlens.store.workspace import backup, journal
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.turns import live_folder, turn_at

_CAP_GB = 0.001, 100_000


@dataclass(frozen=True)
class SettingsSpec:
    workspace: Path
    zone: str | None = None
    cap_gb: float | None = None
    who: str = ""


@dataclass(frozen=True)
class BackupSpec:
    workspace: Path
    file: Path
    who: str = ""


def change_settings(spec: SettingsSpec, context: Context) -> None:
    """A lower cap takes effect as a monitor runs."""
    values: dict[str, object] = {"zone": zone_named(spec.zone.strip()).key} if spec.zone else {}
    if spec.cap_gb is not None:
        if not _CAP_GB[0] <= spec.cap_gb <= _CAP_GB[1]:
            raise InputError(
                tr("The cap must be from {low:g} to {high:,} GB.", low=_CAP_GB[0], high=_CAP_GB[1])
            )
        values["cap_bytes"] = round(spec.cap_gb * 1e9)
    with Workspace(spec.workspace, create=True) as workspace, workspace.transaction():
        for name, value in values.items():
            if workspace.setting(name) != value:
                workspace.insert("settings", {"name": name, "value": value}, replace=True)
                journal.note(workspace, spec.who, "changed", None, f"{name} = {value}")


def back_up(spec: BackupSpec, context: Context) -> Path:
    with Workspace(spec.workspace) as workspace:
        backup.back_up(workspace, spec.file, context)
        with suppress(InputError):  # a full disk is just when a backup is wanted
            journal.note(workspace, spec.who, "backed_up", None, spec.file.name)
    return spec.file


def restore(spec: BackupSpec, context: Context) -> Path | None:
    """Returns where the workspace that it replaced is kept."""
    with ExitStack() as turns:
        for lock in live_folder(spec.workspace).glob("[0-9]*.lock"):
            turns.enter_context(
                turn_at(spec.workspace, int(lock.stem), str(spec.workspace), wait_s=1)
            )
        kept = backup.restore(spec.file, spec.workspace, context)
    with Workspace(spec.workspace) as workspace:
        journal.note(workspace, spec.who, "restored", None, spec.file.name)
    return kept
