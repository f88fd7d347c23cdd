"""What every model file is: a zip of versioned JSON and safetensors. Nothing in it can run."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import BaseModel
from safetensors import SafetensorError

from faultlens.core.errors import InputError, naming
from faultlens.core.limits import MAX_MODEL_BYTES
from faultlens.core.text import tr

ARRAYS = "arrays.safetensors"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    SafetensorError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


def zipped(
    heading: str,
    fields: BaseModel,
    members: Mapping[str, Mapping[str, np.ndarray] | None],
    compress: bool = False,
) -> bytes:
    """`heading` names the JSON member. A member without arrays is left out."""
    content = io.BytesIO()
    packing = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(content, "w", packing) as archive:
        archive.writestr(heading, fields.model_dump_json(indent=1))
        for member, arrays in members.items():
            if arrays:
                in_order = {name: np.asarray(array, order="C") for name, array in arrays.items()}
                archive.writestr(member, safetensors.numpy.save(in_order))
    return content.getvalue()


@contextmanager
def opened(
    path: Path, heading: str, newest_version: int, damaged: str, content: bytes | None = None
) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """Yield the zip and its JSON. What goes wrong in using them is reported as `damaged`."""
    with naming(path):
        try:
            with zipfile.ZipFile(path if content is None else io.BytesIO(content)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                    raise InputError(
                        tr("unpacks to more than {limit} MiB.", limit=MAX_MODEL_BYTES // 2**20)
                    )
                fields = json.loads(archive.read(heading))
                if fields["format_version"] > newest_version:
                    raise InputError(tr("was made by a later FaultLens. Upgrade to open it."))
                yield archive, fields
        except _DAMAGE as error:
            raise InputError(damaged) from error


def read_arrays(archive: zipfile.ZipFile, member: str = ARRAYS) -> dict[str, np.ndarray]:
    return safetensors.numpy.load(archive.read(member))
