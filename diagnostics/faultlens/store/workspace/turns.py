"""One monitor at a time for each asset. The system frees a lock when its process dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from faultlens.core.errors import AssetIsTaken, naming
from faultlens.core.output import make_folder
from faultlens.core.text import tr


def live_folder(workspace: Path) -> Path:
    return make_folder(workspace / "live")


@contextmanager
def turn_at(workspace: Path, asset_id: int, name: str, wait_s: float = 0) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(live_folder(workspace) / f"{asset_id}.lock", wait_s)
    with naming(name):
        try:
            lock.acquire()
        except Timeout as error:
            raise AssetIsTaken(tr("is being monitored already. Stop that first.")) from error
    try:
        yield
    finally:
        lock.release()
