"""From a file's first bytes to the code that copies it. Runs in the probe."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import h5py

from faultlens.core.errors import reporting_any_damage
from faultlens.core.output import replacing
from faultlens.io.formats.arrays import copy_mat, copy_numpy
from faultlens.io.formats.instruments import copy_sound, copy_tdms, copy_uff
from faultlens.io.formats.mirror import Mirror

Copier = Callable[[Path, Mirror], None]
_BY_SIGNATURE: dict[bytes, Copier] = {
    rb"MATLAB 5": copy_mat,
    rb"\x93NUMPY": copy_numpy,
    rb"RIFF|RIFX|RF64|riff|fLaC": copy_sound,
    rb"TDSm": copy_tdms,
    rb"\s{4,}-1\s*[\r\n]\s+\d+b?\s": copy_uff,
}
_BY_SUFFIX: dict[str, Copier] = {".mat": copy_mat, ".uff": copy_uff, ".unv": copy_uff}


def _copier(path: Path) -> Copier:
    with path.open("rb") as file:
        head = file.read(256)
    for signature, copier in _BY_SIGNATURE.items():
        if re.match(signature, head) and (copier != copy_uff or b"58" in head):
            return copier
    if head.startswith(b"PK"):
        with ZipFile(path) as packed:
            if all(name.endswith(".npy") for name in packed.namelist()):
                return copy_numpy
    if by_suffix := _BY_SUFFIX.get(path.suffix.casefold()):
        return by_suffix
    from faultlens.io.formats.text import copy_text, copy_workbook  # pandas is slow to import

    if head.startswith((b"PK", b"\xd0\xcf")):
        return copy_workbook
    return partial(copy_text, is_packed=head.startswith(b"\x1f\x8b"))


def write_mirror(path: Path, mirror: Path, draft: Path, progress: Callable[[float], None]) -> None:
    with replacing(mirror, draft=draft), h5py.File(draft, "w") as file, reporting_any_damage():
        _copier(path)(path, Mirror(file, progress))
