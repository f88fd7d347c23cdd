"""Files are first read in a child process, because a damaged file can crash or hang a library."""

import atexit
import faulthandler
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TypeVar, cast

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.limits import PROBE_SECONDS
from faultlens.core.output import draft_for
from faultlens.core.recording import Survey
from faultlens.core.text import tr

Answer = TypeVar("Answer")
Reader = Callable[[Path, Callable[[float], None]], Answer]  # of a file, telling its progress
_UNHEARD = Context()
_SLOWEST_BYTES_PER_S = 5e6  # some libraries read a whole file before they say anything


class Probe:
    """One child serves every file, and is replaced when a file kills it."""

    def __init__(self, seconds: float = PROBE_SECONDS) -> None:
        self.seconds = seconds
        self._turn = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def warm_up(self) -> None:
        """Start the child now, so that the first file need not wait for it."""
        with self._turn:
            self._child = self._child or self._start()

    def survey(self, path: Path, mirror: Path | None = None, context: Context = _UNHEARD) -> Survey:
        """With a `mirror`, the file is in another format, and is copied there if it is not yet."""
        draft = mirror and draft_for(mirror)
        try:
            return self.ask(partial(_survey, mirror, draft), path, context, bool(mirror))
        finally:
            if draft:  # a child that was killed could not remove it
                draft.unlink(missing_ok=True)

    def ask(
        self, reader: Reader[Answer], path: Path, context: Context, reads_all: bool = True
    ) -> Answer:
        seconds = self.seconds + reads_all * path.stat().st_size / _SLOWEST_BYTES_PER_S
        with self._turn:
            child = self._child if self._child and self._child.poll() is None else self._start()
            assert child.stdin
            assert child.stdout
            has_begun = False
            try:
                child.stdin.write(pickle.dumps((reader, path.absolute(), seconds)))
                child.stdin.flush()
                while isinstance(answer := pickle.load(child.stdout), float):
                    has_begun = True
                    context.progress(answer, tr("Opening {file}", file=path.name))
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                self._discard()
                if not has_begun:
                    message = "the HDF5 library did not start; try: python -c 'import h5py'"
                    raise RuntimeError(message) from error
                raise InputError(
                    tr(
                        "the file is damaged: it crashed the library that reads it, or kept it "
                        "busy for {seconds:g} s.",
                        seconds=self.seconds,
                    )
                ) from error
            except BaseException:
                self._discard()  # or its answer would be taken for the next file's
                raise
        if isinstance(answer, InputError):
            raise answer
        return cast(Answer, answer)

    def close(self) -> None:
        """Also ends a survey that another thread is waiting for."""
        if child := self._child:
            child.kill()
        with self._turn:
            self._discard()

    def _start(self) -> "subprocess.Popen[bytes]":
        self._discard()
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return self._child

    def _discard(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            with suppress(OSError):
                child.communicate()


PROBE = Probe()
atexit.register(PROBE.close)


def _survey(
    mirror: Path | None, draft: Path | None, path: Path, progress: Callable[[float], None]
) -> Survey:
    from faultlens.io.hdf5.survey import survey

    if mirror and draft and not mirror.exists():
        from faultlens.io.formats.copying import write_mirror

        write_mirror(path, mirror, draft, progress)
    return survey(mirror or path)


def _serve() -> None:
    import_module("faultlens.io.hdf5.survey")  # before any file's time begins
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr  # a library may print

    def tell(reply: object) -> None:
        pipe.write(pickle.dumps(reply))
        pipe.flush()

    def progress(share: float) -> None:
        # This watchdog needs no interpreter lock, and so works while a library hangs.
        faulthandler.dump_traceback_later(seconds, exit=True)
        tell(float(share))

    while True:
        reader, path, seconds = pickle.load(sys.stdin.buffer)
        try:
            progress(0)
            tell(reader(path, progress))
        except InputError as error:
            tell(error)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve()
