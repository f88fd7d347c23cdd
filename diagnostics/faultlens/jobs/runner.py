"""Running a job so that it always ends as done, failed or cancelled, here or in a child process."""

import multiprocessing
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from faultlens.core.context import Context
from faultlens.core.errors import Cancelled, InputError
from faultlens.core.log import LOG, start_log
from faultlens.core.text import tr

Spec = TypeVar("Spec")
Result = TypeVar("Result")
Job = Callable[[Spec, Context], Result]

_POLL_S = 0.05
_GRACE_S = 2.0  # for a cancelled child to tidy up, before it is killed


@dataclass(frozen=True)
class Done(Generic[Result]):
    result: Result


@dataclass(frozen=True)
class Failed:
    message: str
    bad_input: bool


@dataclass(frozen=True)
class Stopped:
    """Cancelled by the user."""


Outcome = Done[Result] | Failed | Stopped


def run(job: Job[Spec, Result], spec: Spec, context: Context) -> Outcome[Result]:
    try:
        context.check()
        return Done(job(spec, context))
    except (Cancelled, KeyboardInterrupt):
        return Stopped()
    except InputError as error:
        LOG.info("a job refused its input", exc_info=True)
        return Failed(str(error), bad_input=True)
    except MemoryError:
        LOG.info("a job ran out of memory", exc_info=True)
        return Failed(tr("There is not enough memory. Close other programs and retry."), False)
    except Exception as error:  # noqa: BLE001 (a job must end, whatever went wrong)
        LOG.exception("a job failed")
        return Failed(tr("FaultLens met a fault of its own: {error!r}", error=error), False)


def _child_main(job: Job[Any, Any], spec: object, pipe: Connection, keeps_a_log: bool) -> None:
    if keeps_a_log:
        start_log(f"a worker for {job.__module__}")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    # The parent only ever writes to cancel. Its death also makes the pipe readable.
    pipe.send(run(job, spec, Context(pipe.send, pipe.poll)))


def run_in_child(job: Job[Spec, Result], spec: Spec, context: Context) -> Outcome[Result]:
    """For work that would hold the interpreter lock, and so freeze a window."""
    spawning = multiprocessing.get_context("spawn")
    pipe, far_end = spawning.Pipe()
    child = spawning.Process(
        target=_child_main, args=(job, spec, far_end, bool(LOG.handlers)), daemon=True
    )
    deadline = None
    try:
        with far_end:
            child.start()
        while deadline is None or time.monotonic() < deadline:
            if pipe.poll(_POLL_S):
                event = pipe.recv()
                if isinstance(event, Done | Failed | Stopped):
                    return event
                context.emit(event)
            if deadline is None and context.is_cancelled():
                deadline = time.monotonic() + _GRACE_S
                pipe.send(None)
    except (EOFError, OSError):
        if deadline is None:
            LOG.info("a worker ended early")
            message = tr("The worker process ended early. The computer may be out of memory.")
            return Failed(message, bad_input=False)
    finally:
        pipe.close()
        if child.pid is not None:
            child.kill()
            child.join()
    return Stopped()
