"""A process that answers one request after another, and may crash without harm.

Unlike a child of `multiprocessing`, it never runs the user's script again, and may have children.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, Generic, TypeVar, cast

Request = TypeVar("Request")
Answer = TypeVar("Answer")
Tell = Callable[[Any], None]  # news of a request, before its answer


class ChildEnded(Exception):
    """It crashed, or was killed."""


class Child(Generic[Request, Answer]):
    def __init__(
        self,
        serve: Callable[[Request, Tell], Answer],
        preload: str,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        """It starts at once, and imports the module `preload` while it waits for a request."""
        self._unsent: list[object] = [serve]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, preload],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **(variables or {})},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: Request, hear: Tell = lambda news: None) -> Answer:
        """Raises what `serve` raised."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests
        assert replies
        messages, self._unsent = [*self._unsent, request], []
        try:
            requests.writelines(map(pickle.dumps, messages))
            requests.flush()
            while (reply := pickle.load(replies))[0] == "news":
                hear(reply[1])
        except BaseException as error:
            self.close()  # or its answer would be taken for the next request's
            if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise ChildEnded from error
            raise
        if reply[0] == "error":
            raise reply[1]
        return cast(Answer, reply[1])

    def kill(self) -> None:
        """Safe from any thread. It ends a request that another is waiting for."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()
        self._process.wait()


def _serve() -> None:
    """Its parent's end closes the pipes, which ends it too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr  # a library may print
    import_module(sys.argv[1])

    def send(kind: str, value: object) -> None:
        pipe.write(pickle.dumps((kind, value)))
        pipe.flush()

    serve = pickle.load(sys.stdin.buffer)
    while True:
        request = pickle.load(sys.stdin.buffer)
        try:
            send("answer", serve(request, lambda news: send("news", news)))
        except Exception as error:  # noqa: BLE001 (the parent raises it)
            send("error", error)


if __name__ == "__main__":
    _serve()
