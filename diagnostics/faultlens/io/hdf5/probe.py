"""Surveys run in a child process, because a damaged file can crash or hang the HDF5 library."""

import atexit
import faulthandler
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from faultlens.core.errors import InputError
from faultlens.core.limits import PROBE_SECONDS
from faultlens.core.recording import Survey
from faultlens.core.text import tr


class Probe:
    """One child serves every file, and is replaced when a file kills it."""

    def __init__(self, seconds: float = PROBE_SECONDS) -> None:
        self.seconds = seconds
        self._turn = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def survey(self, path: Path) -> Survey:
        with self._turn:
            child = self._child if self._child and self._child.poll() is None else self._start()
            assert child.stdin
            assert child.stdout
            try:
                child.stdin.write(pickle.dumps((path.absolute(), self.seconds)))
                child.stdin.flush()
                answer: Survey | InputError = pickle.load(child.stdout)
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                self._discard()
                raise InputError(
                    tr(
                        "the file is damaged: it crashed the HDF5 library, or kept it busy for "
                        "{seconds:g} s.",
                        seconds=self.seconds,
                    )
                ) from error
            except BaseException:
                self._discard()  # or its answer would be taken for the next file's
                raise
        if isinstance(answer, InputError):
            raise answer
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
        assert self._child.stdout
        if not self._child.stdout.read(1):
            raise RuntimeError("the HDF5 library did not start; try: python -c 'import h5py'")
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

    reply = b"!"
    while True:
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()
        path, seconds = pickle.load(sys.stdin.buffer)
        # This watchdog needs no interpreter lock, and so works while the library hangs.
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            reply = pickle.dumps(survey(path))
        except InputError as error:
            reply = pickle.dumps(error)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve()
