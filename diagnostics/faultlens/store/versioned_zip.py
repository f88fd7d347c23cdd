"""What every model and bundle is: a zip of versioned JSON and plain data. Nothing in it can run."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy
from pydantic import BaseModel
from safetensors import SafetensorError

from faultlens.core.errors import InputError, naming, unpacks_too_large
from faultlens.core.limits import MAX_MANIFEST_BYTES, MAX_MODEL_BYTES
from faultlens.core.output import replacing
from faultlens.core.text import tr

ARRAYS = "arrays.safetensors"
_BOUNDED_PACKINGS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED  # Python unpacks the others whole
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    SafetensorError,
    ArithmeticError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True)
class ZipKind:
    heading: str  # the JSON member
    newest_version: int
    most_bytes: int = MAX_MODEL_BYTES
    most_heading_bytes: int = MAX_MANIFEST_BYTES


def zipped(
    kind: ZipKind,
    fields: BaseModel,
    members: Mapping[str, Mapping[str, np.ndarray] | None],
    compress: bool = False,
) -> bytes:
    """A member without arrays is left out."""
    content = io.BytesIO()
    packing = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(content, "w", packing) as archive:
        archive.writestr(kind.heading, fields.model_dump_json(indent=1))
        for member, arrays in members.items():
            if arrays:
                in_order = {name: np.asarray(array, order="C") for name, array in arrays.items()}
                archive.writestr(member, safetensors.numpy.save(in_order))
    return content.getvalue()


def save_model_zip(content: bytes, path: Path) -> None:
    with replacing(path, is_model=True) as draft:
        draft.write_bytes(content)


class VersionedZip:
    def __init__(self, archive: zipfile.ZipFile, kind: ZipKind) -> None:
        self._archive, members = archive, archive.infolist()
        if sum(member.file_size for member in members) > kind.most_bytes:
            raise unpacks_too_large(kind.most_bytes)
        if any(member.compress_type not in _BOUNDED_PACKINGS for member in members):
            raise ValueError("it is packed in another way")
        self.fields = json.loads(self.read(kind.heading, kind.most_heading_bytes))
        if self.fields["format_version"] > kind.newest_version:
            raise InputError(tr("was made by a later FaultLens. Upgrade to open it."))

    def has(self, member: str) -> bool:
        return member in self._archive.namelist()

    def read(self, member: str, most_bytes: int = MAX_MODEL_BYTES) -> bytes:
        if (size := self._archive.getinfo(member).file_size) > most_bytes:
            raise unpacks_too_large(most_bytes)
        with self._archive.open(member) as file:
            return file.read(size + 1)  # without a size, it would unpack all that is there

    def arrays(self, member: str = ARRAYS) -> dict[str, np.ndarray]:
        return safetensors.numpy.load(self.read(member))


@contextmanager
def opened(
    path: Path, kind: ZipKind, damaged: str, content: bytes | None = None
) -> Iterator[VersionedZip]:
    """What goes wrong in using it is reported as `damaged`. With `content`, the path names it."""
    with naming(path):
        try:
            with zipfile.ZipFile(path if content is None else io.BytesIO(content)) as archive:
                yield VersionedZip(archive, kind)
        except _DAMAGE as error:
            raise InputError(damaged) from error
