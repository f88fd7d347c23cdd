"""The user's own models: a folder of model files, of which none is ever overwritten."""

import re
from pathlib import Path

from faultlens.core.home import home
from faultlens.core.output import make_folder, unused_path
from faultlens.store.model_file import SUFFIX

_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def _folder() -> Path:
    return home() / "models"


def model_paths() -> list[Path]:
    """The newest first."""
    return sorted(_folder().glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime_ns)


def free_path(name: str) -> Path:
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name)[:60].strip(". ") or "model"
    if _WINDOWS_DEVICES.fullmatch(stem):
        stem = f"_{stem}"
    return unused_path(make_folder(_folder()), stem, SUFFIX)
