"""Files are first read in a child process, because a damaged file can crash or hang a library."""

import atexit
import faulthandler
import os
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from faultlens.core.child import Child, ChildEnded, Tell
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.limits import PROBE_SECONDS
from faultlens.core.output import draft_for
from faultlens.core.recording import Survey
from faultlens.core.text import tr

Answer = TypeVar("Answer")
Reader = Callable[[Path, Callable[[float], None]], Answer]  # of a file, telling its progress
_Request = tuple[Reader[Any], Path, float]  # and the seconds for which it may be silent
_UNHEARD = Context()
_SLOWEST_BYTES_PER_S = 5e6  # some libraries read a whole file before they say anything
# Readers do no matrix work, and a team of threads is slow to start.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


class Probe:
    """One child serves every file, and is replaced when a file kills it."""

    def __init__(self, seconds: float = PROBE_SECONDS) -> None:
        self.seconds = seconds
        self._turn = threading.Lock()
        self._child: Child[_Request, Any] | None = None

    def warm_up(self) -> None:
        """Start the child now, so that the first file need not wait for it."""
        if self._child is None:
            with self._turn:
                self._living_child()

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
        has_begun = False

        def hear(share: float) -> None:
            nonlocal has_begun
            has_begun = True
            context.progress(share, tr("Opening {file}", file=path.name))

        try:
            with self._turn:
                request = reader, path.absolute(), seconds
                return cast(Answer, self._living_child().ask(request, hear))
        except ChildEnded as error:
            context.check()  # a window that closes ends the child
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

    def close(self) -> None:
        """Also ends a survey that another thread is waiting for."""
        if child := self._child:
            child.kill()
        with self._turn:
            child, self._child = self._child, None
            if child:
                child.close()

    def _living_child(self) -> Child[_Request, Any]:
        if self._child and not self._child.is_alive:
            self._child.close()
            self._child = None
        self._child = self._child or Child(_read, "faultlens.io.hdf5.survey", _ONE_THREAD)
        return self._child


PROBE = Probe()
atexit.register(PROBE.close)
if hasattr(os, "register_at_fork"):  # two processes must not talk to one child
    os.register_at_fork(after_in_child=lambda: vars(PROBE).update(vars(Probe())))


def _survey(
    mirror: Path | None, draft: Path | None, path: Path, progress: Callable[[float], None]
) -> Survey:
    from faultlens.io.hdf5.survey import survey

    if mirror and draft and not mirror.exists():
        from faultlens.io.formats.copying import write_mirror

        write_mirror(path, mirror, draft, progress)
    return survey(mirror or path)


def _read(request: _Request, tell: Tell) -> object:
    reader, path, seconds = request

    def progress(share: float) -> None:
        # This watchdog needs no interpreter lock, and so works while a library hangs.
        faulthandler.dump_traceback_later(seconds, exit=True)
        tell(float(share))

    try:
        progress(0)
        return reader(path, progress)
    except InputError:
        raise
    except Exception as error:
        raise SystemExit from error  # a library that has met damage is not to be trusted again
    finally:
        faulthandler.cancel_dump_traceback_later()
