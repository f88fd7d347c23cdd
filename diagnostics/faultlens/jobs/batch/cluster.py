"""Workers on other machines, through a Dask scheduler."""

import ctypes
import platform
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from faultlens.core.child import ChildEnded
from faultlens.core.errors import InputError
from faultlens.core.events import Event
from faultlens.core.text import tr
from faultlens.core.verdicts import Scanned
from faultlens.jobs.batch.judging import News, Orders, judge_parts
from faultlens.jobs.batch.parts import Part

_CONNECT_S = 10
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # of glibc


def _same(orders: Orders) -> Orders:
    return orders


def _if_in_sight(part: Part) -> Part:
    if part.version and not part.source.file.exists():
        unseen = tr(
            "{file}: a worker cannot see it. Every worker needs the files at the same path.",
            file=part.source.file,
        )
        return replace(part, failure=unseen)
    return part


def _keep_freed_memory() -> None:
    """Dask has glibc hand every freed array back to the system, which halves a scan's speed."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 2**25)
        mallopt(_M_TRIM_THRESHOLD, 2**26)


def _judge_there(orders: Orders, parts: Sequence[Part]) -> list[list[News]]:
    _keep_freed_memory()
    return judge_parts(orders, list(map(_if_in_sight, parts)))


def _as_given(item: News, sent: str, given: str) -> News:
    if isinstance(item, Scanned | Event):
        return replace(item, file=given)
    return replace(item, message=item.message.replace(sent, given, 1))


class Cluster:
    def __init__(self, orders: Orders, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError(tr("A scheduler needs an extra: pip install distributed")) from error
        self._dask: Any = distributed
        self._address = address
        with self._reporting(OSError, ValueError, TypeError), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self._dask.comm.resolve_address(address)  # a client that fails leaves its thread behind
            self._client = self._dask.Client(address, timeout=_CONNECT_S, set_as_default=False)
            # As a task, and not scattered, the model outlives the worker that holds it.
            self._orders = self._client.submit(_same, orders, pure=False)

    @contextmanager
    def _reporting(self, *errors: type[BaseException]) -> Iterator[None]:
        try:
            yield
        except errors as error:
            raise InputError(
                tr(
                    "{address}: the scheduler cannot be used ({cause}). It and its workers need "
                    "the same FaultLens as this computer.",
                    address=self._address,
                    cause=(str(error).strip() or repr(error)).splitlines()[-1],
                )
            ) from error

    def slots(self) -> int:
        with self._reporting(OSError, RuntimeError, CancelledError):
            return 2 * int(sum(self._client.nthreads().values()))  # one at work, and one on its way

    def judge(self, parts: Sequence[Part]) -> list[list[News]]:
        sent = [replace(p, source=replace(p.source, file=p.source.file.absolute())) for p in parts]
        with self._reporting(OSError, RuntimeError, ImportError, CancelledError):
            try:
                found = self._client.submit(_judge_there, self._orders, sent, pure=False).result()
            except self._dask.KilledWorker as error:
                raise ChildEnded from error
        return [
            [_as_given(item, str(there.source.file), str(here.source.file)) for item in news]
            for here, there, news in zip(parts, sent, found, strict=True)
        ]

    def close(self) -> None:
        self._client.close()
