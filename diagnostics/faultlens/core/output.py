"""Writing files so that none is ever half written, and no archive or input is ever replaced."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

from faultlens.core.errors import InputError, os_cause
from faultlens.core.text import tr

_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_SQLITE_SIGNATURE = b"SQLite format 3\0"


def is_hdf5(path: Path) -> bool:
    """The format puts its signature at byte 0, or after a user block of 512, 1024, 2048..."""
    with path.open("rb") as file:
        offset = 0
        while head := file.read(len(_HDF5_SIGNATURE)):
            if head == _HDF5_SIGNATURE:
                return True
            offset = max(512, 2 * offset)
            file.seek(offset)
    return False


def _is_a_workspace(path: Path) -> bool:
    """Or a backup of one, or the log that holds its latest changes."""
    with path.open("rb") as file:
        return file.read(16).startswith(_SQLITE_SIGNATURE) or path.name.startswith("workspace.db")


def _holds_weights(path: Path) -> bool:
    """As a model does, and no workbook or bundle."""
    with suppress(BadZipFile, NotImplementedError, ValueError), ZipFile(path) as packed:
        return any(name.endswith(".safetensors") for name in packed.namelist())
    return False


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            tr("{file}: cannot be written: {cause}.", file=path, cause=os_cause(error))
        ) from error


def draft_for(path: Path, token: str | None = None) -> Path:
    return path.resolve().with_name(f".faultlens-{token or secrets.token_hex(6)}.part")


def check_output(path: Path, inputs: Iterable[Path] = (), is_model: bool = False) -> None:
    """Refuse now, rather than after the work is done."""
    with _writing(path):
        if path.exists():
            if not path.is_file():
                raise InputError(tr("{file}: is not an ordinary file. Name a file.", file=path))
            # A folder stands for the snapshots in it.
            files = (other / path.name if other.is_dir() else other for other in inputs)
            is_input = any(other.exists() and path.samefile(other) for other in files)
            if (
                is_input
                or is_hdf5(path)
                or _is_a_workspace(path)
                or (is_zipfile(path) and not (is_model and _holds_weights(path)))
            ):
                raise InputError(
                    tr(
                        "{file}: is an archive, a model, a workbook, a workspace or an input, "
                        "which FaultLens never overwrites. Choose another name.",
                        file=path,
                    )
                )
            path.open("rb+").close()  # on Windows, a spreadsheet may be holding it
        draft = draft_for(path)
        draft.touch()
        draft.unlink()


def check_folder(folder: Path, names: Iterable[str], inputs: Iterable[Path]) -> None:
    """For these files in it. The folder itself is made last, so that a failure leaves nothing."""
    if folder.exists():
        files = list(inputs)
        for name in names:
            check_output(folder / name, files)
    else:
        check_output(next(f for f in (folder, *folder.parents) if f.parent.exists()))


@contextmanager
def replacing(path: Path, is_model: bool = False, draft: Path | None = None) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only once it is whole."""
    check_output(path, is_model=is_model)
    draft = draft or draft_for(path)
    try:
        with _writing(path):
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path.resolve())
    finally:
        draft.unlink(missing_ok=True)


def numbered(stem: str) -> Iterator[str]:
    return (f"{stem} ({number})" if number > 1 else stem for number in count(1))


def unused_name(stem: str, taken: Iterable[str]) -> str:
    folded = {name.casefold() for name in taken}
    return next(name for name in numbered(stem) if name.casefold() not in folded)


def unused_path(folder: Path, stem: str, suffix: str = "") -> Path:
    return next(
        path for name in numbered(stem) if not (path := folder / f"{name}{suffix}").exists()
    )


def make_folder(path: Path) -> Path:
    with _writing(path):
        path.mkdir(parents=True, exist_ok=True)
    return path
