"""A file for support: versions, sizes and the log, with no name, path or reading from the plant."""

import json
import os
import platform
import shutil
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from faultlens import __version__
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.language import language
from faultlens.core.log import log_files
from faultlens.core.output import replacing
from faultlens.store.workspace.database import Workspace


@dataclass(frozen=True)
class DiagnosticsSpec:
    out: Path
    workspace: Path


def _of_the_workspace(folder: Path) -> dict[str, object]:
    try:
        with Workspace(folder) as workspace:
            tables = workspace.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
            return {
                "format_version": workspace.value("PRAGMA user_version"),
                "used_bytes": workspace.used_bytes,
                "cap_bytes": workspace.cap_bytes,
                "free_disk_bytes": shutil.disk_usage(folder).free,
                "rows": {
                    own: workspace.value(f'SELECT count(*) FROM "{own}"') for (own,) in tables
                },
            }
    except InputError as error:
        cause = getattr(error.__cause__, "sqlite_errorname", None)
        return {"unopened": cause or type(error).__name__}


def save_diagnostics(spec: DiagnosticsSpec, context: Context) -> Path:
    facts = {
        "format_version": 1,
        "faultlens": __version__,
        "python": platform.python_version(),
        "system": platform.platform(),
        "cores": os.cpu_count(),
        "language": language(),
        "workspace": _of_the_workspace(spec.workspace),
        "libraries": dict(sorted((str(own.name), own.version) for own in distributions())),
    }
    with replacing(spec.out) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        archive.writestr("system.json", json.dumps(facts, indent=1))
        for file in log_files():
            with suppress(FileNotFoundError):  # it was rotated meanwhile
                archive.writestr(file.name, file.read_bytes())
    return spec.out
