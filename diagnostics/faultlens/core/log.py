"""The log for support. It says where in the program things went wrong, and never with what.

An error's own words name files, machines and values, so only its kind and its place are written.
"""

import logging
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path, PurePath

from faultlens import __version__
from faultlens.core.home import home

LOG = logging.getLogger("faultlens")
_BYTES, _OLDER_FILES = 2**20, 4


def log_files() -> list[Path]:
    return sorted((home() / "logs").glob("faultlens.log*"))


def _places(error: BaseException | None) -> list[str]:
    lines: list[str] = []
    while error and len(lines) < 200:
        lines.append(f"  {type(error).__name__}")
        for frame, line in traceback.walk_tb(error.__traceback__):
            file = "/".join(PurePath(frame.f_code.co_filename).parts[-2:])
            lines.append(f"    {file}:{line} {frame.f_code.co_name}")
        error = error.__cause__
    return lines


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        head = f"{self.formatTime(record)} {record.process} {record.levelname}"
        error = record.exc_info[1] if record.exc_info else None
        return "\n".join([f"{head} {record.getMessage()}", *_places(error)])


class _Shared(RotatingFileHandler):
    """Several processes write it, and Windows cannot rotate a file that one holds open."""

    def emit(self, record: logging.LogRecord) -> None:
        super().emit(record)
        with suppress(OSError):
            stream, self.stream = self.stream, None
            if stream:
                stream.close()

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk must not make a fault of its own."""


def start_log(program: str) -> None:
    LOG.handlers.clear()
    LOG.setLevel(logging.INFO)
    if sys.stderr and logging.lastResort:  # the user may see a fault in full
        LOG.addHandler(logging.lastResort)
    with suppress(OSError):
        (folder := home() / "logs").mkdir(parents=True, exist_ok=True)
        handler = _Shared(folder / "faultlens.log", "a", _BYTES, _OLDER_FILES, "utf-8", delay=True)
        handler.setFormatter(_Discreet())
        LOG.addHandler(handler)
    LOG.info("%s began, version %s", program, __version__)
