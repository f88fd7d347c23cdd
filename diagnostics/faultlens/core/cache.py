"""Files that can be made again, such as overviews. Those least lately used give way."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from faultlens import __version__
from faultlens.core.home import home
from faultlens.core.limits import MAX_CACHE_BYTES
from faultlens.core.output import make_folder

_DRAFT_LIFE_S = 24 * 3600  # a younger one may be another process's work in hand


def version_of(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def cache_path(key: object, suffix: str) -> Path:
    digest = hashlib.sha256(ascii((__version__, key)).encode()).hexdigest()[:32]
    return make_folder(home() / "cache") / f"{digest}{suffix}"


def still_cached(path: Path) -> bool:
    """Asking counts as using it."""
    try:
        os.utime(path)
    except FileNotFoundError:
        return False
    return True


def trim_cache(keep: Path, most_bytes: int = MAX_CACHE_BYTES) -> None:
    entries = []
    for entry in os.scandir(keep.parent):
        with suppress(OSError):  # another process may be trimming too
            entries.append((entry.stat().st_mtime, entry.stat().st_size, Path(entry)))
    total = sum(size for _, size, _ in entries)
    for used_at, size, path in sorted(entries):
        is_draft = path.suffix == ".part"
        is_due = time.time() - used_at > _DRAFT_LIFE_S if is_draft else total > most_bytes
        if is_due and path != keep:
            with suppress(OSError):  # on Windows, one that is open stays
                path.unlink()
                total -= size
