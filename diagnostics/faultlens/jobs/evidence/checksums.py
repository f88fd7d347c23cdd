"""The SHA-256 of source files, as they now are."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from faultlens.core.assets import Asset
from faultlens.core.context import Context
from faultlens.core.text import tr
from faultlens.io.archives import ALL_SUFFIXES
from faultlens.io.folders import snapshot_files
from faultlens.store.workspace.database import Workspace

_BLOCK_BYTES = 2**22
_MOST_FILES = 1000


def _digest(file: Path, context: Context) -> str:
    digest, size = hashlib.sha256(), file.stat().st_size
    with file.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            digest.update(block)
            context.progress(min(1, stream.tell() / size), tr("Checking {file}", file=file.name))
    return digest.hexdigest()


def checksums(files: Iterable[str], context: Context) -> dict[str, str]:
    """A folder stands for its snapshots. A file that is gone has an empty one."""
    found: dict[str, str] = {}
    for number, path in enumerate(paths := [Path(file) for file in dict.fromkeys(files) if file]):
        try:
            for file in snapshot_files(path, ALL_SUFFIXES) if path.is_dir() else [path]:
                is_due = len(found) < _MOST_FILES
                found[str(file)] = (
                    _digest(file, context.step(number, len(paths))) if is_due else "…"
                )
        except OSError:
            found[str(path)] = ""
    return found


def checksums_setting(asset_id: int) -> str:
    return f"checksums {asset_id}"


def checksums_for(
    workspace: Workspace, asset: Asset, files: Iterable[str], context: Context
) -> dict[str, str]:
    """A bundle's files are on another computer, and it brought theirs with it."""
    if asset.kind == "bundle":
        brought, wanted = (
            json.loads(workspace.setting(checksums_setting(asset.id)) or "{}"),
            set(files),
        )
        return {
            name: digest
            for name, digest in brought.items()
            if wanted & {name, name.rpartition("/")[0]}
        }
    return checksums(files, context)
