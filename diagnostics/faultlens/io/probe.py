"""Surveys run in a child process, because a damaged file can crash or hang a library."""

import atexit
import faulthandler
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.limits import PROBE_SECONDS
from faultlens.core.output import draft_for
from faultlens.core.recording import Survey
from faultlens.core.text import tr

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
        with self._turn:
            child = self._child if self._child and self._child.poll() is None else self._start()
            assert child.stdin
            assert child.stdout
            has_begun, draft = False, mirror and draft_for(mirror)
            try:
                child.stdin.write(pickle.dumps((path.absolute(), mirror, draft, self.seconds)))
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
            finally:
                if draft:  # a child that was killed could not remove it
                    draft.unlink(missing_ok=True)
        if isinstance(answer, InputError):
            raise answer
        assert isinstance(answer, Survey)
        return answer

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


def _serve() -> None:
    from faultlens.io.hdf5.survey import survey

    pipe, sys.stdout = sys.stdout.buffer, sys.stderr  # a library may print

    def tell(reply: object) -> None:
        pipe.write(pickle.dumps(reply))
        pipe.flush()

    def progress(share: float) -> None:
        # This watchdog needs no interpreter lock, and so works while a library hangs.
        faulthandler.dump_traceback_later(seconds, exit=True)
        tell(float(share))

    while True:
        path, mirror, draft, seconds = pickle.load(sys.stdin.buffer)
        try:
            seconds += path.stat().st_size / _SLOWEST_BYTES_PER_S if mirror else 0
            progress(0)
            if mirror and not mirror.exists():
                from faultlens.io.formats.copying import write_mirror

                write_mirror(path, mirror, draft, progress)
            tell(survey(mirror or path))
        except InputError as error:
            tell(error)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve()
