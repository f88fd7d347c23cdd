"""Say what signals a file holds, or what model."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import is_zipfile

from faultlens.core.context import Context
from faultlens.core.recording import SignalInfo, Source
from faultlens.io.archives import ALL_SUFFIXES, describe, survey
from faultlens.jobs.notices import note_left_out

if TYPE_CHECKING:
    from faultlens.core.manifest import Manifest


def manifest_if_model(file: Path) -> "Manifest | None":
    if file.suffix.casefold() in ALL_SUFFIXES or not (file.is_file() and is_zipfile(file)):
        return None
    from faultlens.store.model_file import read_manifest  # archives need not wait for pydantic

    return read_manifest(file)


def list_signals(source: Source, context: Context) -> tuple[SignalInfo, ...]:
    """The likeliest first, or only the one that `source` names. A layout is the first one's."""
    signals = survey(source.file, context).signals
    note_left_out(source.file, signals[0], context)
    paths = [source.signal] if source.signal else [info.path for info in signals]
    rest = replace(source, layout=None, channel=None)
    return tuple(
        describe(replace(rest if index else source, signal=path))
        for index, path in enumerate(paths)
    )
