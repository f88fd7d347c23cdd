"""The ways in which work stops short."""

import errno
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from faultlens.core.text import listed, tr


class InputError(Exception):
    """Something that the user can mend. The message names the file, the cause and the mend."""


class FileIsHeld(InputError):
    """Another program has it open for writing, so a later try may succeed."""


class NoSignal(InputError):
    """A sound file with nothing in it to analyse, or nothing yet."""


class StoreIsFull(InputError):
    """The workspace's disk has no room."""


class StoreIsBusy(InputError):
    """Another program has held the workspace for long."""


class AssetIsTaken(InputError):
    """Another monitor has it."""


class Cancelled(Exception):
    """The user asked for the work to stop."""


def not_allowed(name: str, value: object, allowed: str) -> InputError:
    return InputError(
        tr("{name} cannot be {value}. Allowed: {allowed}", name=name, value=value, allowed=allowed)
    )


def require_one_of(name: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise not_allowed(name, value, listed(map(str, choices)))


def os_cause(error: OSError) -> str:
    """Python words these in English, whatever the system's language."""
    return {
        errno.ENOENT: tr("No such file or directory"),
        errno.EACCES: tr("Permission denied"),
        errno.EISDIR: tr("Is a directory"),
        errno.ENOTDIR: tr("Not a directory"),
        errno.EEXIST: tr("File exists"),
        errno.ENOSPC: tr("No space left on device"),
        errno.EROFS: tr("Read-only file system"),
        errno.ENAMETOOLONG: tr("File name too long"),
        errno.EIO: tr("Input/output error"),
    }.get(error.errno or 0, str(error.strerror or error))


def unpacks_too_large(most_bytes: int) -> InputError:
    return InputError(tr("unpacks to more than {limit} MiB.", limit=most_bytes // 2**20))


def too_many_values(most: int) -> InputError:
    return InputError(tr("holds more than {limit:,} values.", limit=most))


@contextmanager
def naming(subject: Path | str) -> Iterator[None]:
    """Put the file, or the line of it, before any bad input or refusal by the system met inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{subject}: {error}") from error
    except OSError as error:
        raise InputError(f"{subject}: {os_cause(error)}") from error


@contextmanager
def reporting_any_damage() -> Iterator[None]:
    """Around a library that reads a format, since each has its own ways of meeting damage."""
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(tr("is too large for this computer's memory, or damaged.")) from error
    except Exception as error:
        raise InputError(tr("the file is damaged ({cause}).", cause=error)) from error
