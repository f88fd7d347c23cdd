"""From the files and folders that the user names to parts, each of which is judged alone."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from faultlens.core.cache import version_of
from faultlens.core.context import Context
from faultlens.core.errors import InputError, os_cause
from faultlens.core.limits import MAX_SCANNED_FILES
from faultlens.core.output import is_hdf5
from faultlens.core.recording import Source
from faultlens.core.text import tr
from faultlens.core.windows import Grid, windows_per_block
from faultlens.io.archives import ALL_SUFFIXES, SUFFIXES, open_recording
from faultlens.io.folders import is_snapshot, natural_order
from faultlens.io.held import HeldSource
from faultlens.reports.verdict_table import COLUMNS
from faultlens.reports.workspace_tables import EVENT_COLUMNS

PART_BYTES = 2**27  # about a second's work
_OPENING_BYTES = 2**20  # opening a file takes as long as judging this much
_TEXT_COST = 4  # of a byte, beside a binary one
_OUR_HEADERS = tuple(",".join(columns[:5]).encode() for columns in (COLUMNS, EVENT_COLUMNS))


@dataclass(frozen=True)
class Part:
    number: int  # of its file, among all that are scanned
    source: Source
    version: tuple[int, ...] = ()  # of an ordinary file, which any process can read
    cost: int = _OPENING_BYTES
    windows: range | None = None  # by default all of them
    may_be_notes: bool = False  # a text file among recordings of another kind
    failure: str = ""  # it is a folder that could not be listed


def _is_text(file: Path) -> bool:
    return file.suffix.casefold() not in SUFFIXES


def _is_our_table(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as stream:
        return stream.read(100).startswith(_OUR_HEADERS)
    return False


def _walk(folder: Path, seen: set[Path], context: Context) -> Iterator[Path | OSError]:
    """In natural order. Links are followed, but no folder is visited twice."""
    context.progress(0, tr("Listing {folder}", folder=folder))
    if (real := folder.resolve()) in seen:
        return
    seen.add(real)
    try:
        with os.scandir(folder) as listing:
            entries = {folder / entry.name: entry.is_dir() for entry in listing}
    except OSError as error:
        yield error
        return
    for path in sorted(entries, key=lambda path: (natural_order(path), path.name)):
        if entries[path]:
            if not path.name.startswith("."):
                yield from _walk(path, seen, context)
        elif is_snapshot(path.name, ALL_SUFFIXES) and not (_is_text(path) and _is_our_table(path)):
            yield path


def _folder_parts(folder: Source, context: Context) -> list[Part]:
    parts = []
    for found in _walk(folder.file, set(), context):
        if isinstance(found, OSError):
            parts.append(Part(0, folder, failure=f"{found.filename}: {os_cause(found)}"))
        else:
            parts.append(Part(0, replace(folder, file=found)))
        if len(parts) > MAX_SCANNED_FILES:
            cause = tr("holds more than {limit:,} files.", limit=MAX_SCANNED_FILES)
            raise InputError(f"{folder.file}: {cause}")
    if not parts:
        cause = tr("it holds no file in a format that FaultLens reads.")
        return [Part(0, folder, failure=f"{folder.file}: {cause}")]
    # Some loggers end each name in a number, which is then no suffix.
    kinds = [part.source.file.suffix.casefold().strip(".0123456789") for part in parts]
    counts = Counter(kinds)
    usual = max(counts, key=lambda kind: (counts[kind], f".{kind}" in SUFFIXES))
    return [
        replace(part, may_be_notes=kind != usual and _is_text(part.source.file))
        for part, kind in zip(parts, kinds, strict=True)
    ]


def _measured(part: Part, number: int) -> Part:
    file = part.source.file
    with suppress(OSError):  # judging it will name the cause
        if file.is_file() and not isinstance(part.source, HeldSource):
            version = version_of(file)
            cost = _OPENING_BYTES + version[0] * (_TEXT_COST if _is_text(file) else 1)
            return replace(part, number=number, version=version, cost=cost)
    return replace(part, number=number)


def files_of(sources: Sequence[Source], as_timeline: bool, context: Context) -> list[Part]:
    """A part for each whole file."""
    parts: list[Part] = []
    for source in sources:
        is_folder = os.path.isdir(source.file)  # noqa: PTH112 (this one never raises)
        is_listed = is_folder and not as_timeline and not isinstance(source, HeldSource)
        parts += _folder_parts(source, context) if is_listed else [Part(0, source)]
    return [_measured(part, number) for number, part in enumerate(parts)]


def cut(whole: Part, window_samples: int, context: Context) -> list[Part]:
    """A large archive is cut between blocks, so that its verdicts are the same to the last bit."""
    if whole.cost < 2 * PART_BYTES:
        return [whole]
    try:
        if not is_hdf5(whole.source.file):  # every worker would make its own copy of all of it
            return [whole]
        with open_recording(whole.source, context) as recording:
            count = len(Grid.over(recording, range(recording.info.total_samples), window_samples))
            block = windows_per_block(len(recording.channels), window_samples)
    except (InputError, OSError):  # judging it will name the cause
        return [whole]
    step = block * max(1, count * PART_BYTES // whole.cost // block)
    spans = [range(first, min(first + step, count)) for first in range(0, count, step)]
    parts = [replace(whole, windows=span, cost=whole.cost * len(span) // count) for span in spans]
    return parts or [whole]
