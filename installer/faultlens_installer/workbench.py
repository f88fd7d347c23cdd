"""Where a build keeps its files, and how it runs programs."""

import hashlib
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

SOURCES = Path(__file__).resolve().parents[1]
CHECKOUT = SOURCES.parent
DIST = CHECKOUT / "dist"
CACHE = Path(os.environ.get("FAULTLENS_BUILD_CACHE") or user_cache_path("faultlens-installer"))


class BuildError(Exception):
    """A step or a check failed, and the message says how."""


def require(holds: object, failure: str) -> None:
    if not holds:
        raise BuildError(failure)


def run(*words: object, code: int = 0, timeout: float = 1800, **options: Any) -> str:
    """Returns what the program printed. Python under Wine can write only to a pipe."""
    command = [str(word) for word in words]
    if "input" not in options:
        options["input"] = ""
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", timeout=timeout, **options
    )
    said = (done.stdout + done.stderr)[-6000:]
    require(done.returncode == code, f"{' '.join(command)}\nexited {done.returncode}:\n{said}")
    return str(done.stdout)


@contextmanager
def stage(name: str) -> Iterator[None]:
    began = time.monotonic()
    yield
    print(f"{time.monotonic() - began:6.1f} s  {name}", flush=True)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def cached(name: str, inputs: object, fill: Callable[[Path], object]) -> Path:
    """A folder that is filled once for these inputs, and again if that was interrupted."""
    folder, stamp = CACHE / name, CACHE / f"{name}.done"
    digest = hashlib.sha256(repr(inputs).encode()).hexdigest()
    if not (folder.exists() and stamp.exists() and stamp.read_text() == digest):
        stamp.unlink(missing_ok=True)
        with stage(f"cache: {name}"):
            fill(emptied(folder))
        stamp.write_text(digest)
    return folder


def files_under(root: Path) -> list[str]:
    """Files and links, by their paths from `root`."""
    found = []
    for folder, folders, files in os.walk(root):
        links = [name for name in folders if Path(folder, name).is_symlink()]
        above = folder[len(str(root)) + 1 :]
        found += [f"{above}/{name}" if above else name for name in files + links]
    return sorted(found)


def place(target: Path, content: str | bytes, mode: int = 0o644) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # it may be a hard link into the cache
    target.write_bytes(content.encode() if isinstance(content, str) else content)
    target.chmod(mode)
    return target


def link(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    os.link(source, target, follow_symlinks=False)
