"""What a dropped file is, and what the user chose for earlier files of its kind."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from faultlens.core.context import Context
from faultlens.core.errors import FileIsHeld, InputError
from faultlens.core.recording import Layout, SignalInfo, Source
from faultlens.core.tables import TableSource
from faultlens.core.text import tr
from faultlens.io.archives import ALL_SUFFIXES
from faultlens.io.folders import snapshot_files
from faultlens.io.labels import LABELS, TABLE_IN_A_FOLDER
from faultlens.io.tables.records import preview
from faultlens.jobs.info import list_signals
from faultlens.store.settings_file import change_file, read_file

_NAME = "imports.json"
_WAIT_S, _WAITS_PER_TRY = 0.1, 10


class _Choice(BaseModel):
    signal: str
    sample_rate_hz: float | None
    unit: str | None
    layout: Layout | None
    sensitivity_mv: float | None


class _Choices(BaseModel):
    format_version: Literal[1] = 1
    by_kind: dict[str, _Choice]


@dataclass(frozen=True)
class Opened:
    file: Path
    signals: tuple[SignalInfo, ...]
    remembered: Source | None  # to be offered, and never assumed: like files can differ in rate


@dataclass(frozen=True)
class RememberSpec:
    opened: Opened
    source: Source | None  # None forgets


def _unnumbered(name: str) -> str:
    return re.sub(r"\d+", "#", name)


def _kind(file: Path, signals: Sequence[SignalInfo]) -> str:
    first = signals[0]
    suffix = Path(first.snapshots[0].file if first.snapshots else file).suffix.casefold()
    rates = [f"{rate.hz:.4g}" for rate in first.stated_rates]
    facts = _unnumbered(suffix), _unnumbered(first.path), first.layout, first.channels
    return ascii((*facts, first.channel_names[:8], first.unit, rates))


def _signals_once_free(file: Path, context: Context) -> tuple[SignalInfo, ...]:
    has_said_so = False
    while True:
        try:
            return list_signals(Source(file), context)
        except FileIsHeld as error:
            if not has_said_so:
                context.notice(str(error))
            has_said_so = True
        for _ in range(_WAITS_PER_TRY):
            context.progress(0, tr("Waiting for {file}", file=file.name))
            time.sleep(_WAIT_S)


def open_file(file: Path, context: Context) -> Opened:
    signals, choice = _signals_once_free(file, context), None
    try:
        choice = read_file(_NAME, _Choices(by_kind={})).by_kind.get(_kind(file, signals))
    except InputError as error:
        context.notice(str(error))
    if choice:
        alike = sorted(signals, key=lambda info: info.path != choice.signal)
        for info in (
            each for each in alike if _unnumbered(each.path) == _unnumbered(choice.signal)
        ):
            source = replace(Source(file, **dict(choice)), signal=info.path)
            with suppress(InputError):
                info.overruled_by(source)
                return Opened(file, signals, source)
    return Opened(file, signals, None)


def remember(spec: RememberSpec, context: Context) -> None:
    kind = _kind(spec.opened.file, spec.opened.signals)

    def change(old: _Choices) -> _Choices:
        others = {key: choice for key, choice in old.by_kind.items() if key != kind}
        own = {kind: _Choice.model_validate(vars(spec.source))} if spec.source else {}
        return _Choices(by_kind=others | own)

    change_file(_NAME, _Choices(by_kind={}), change)


def holds_labels(path: Path, context: Context) -> bool:
    """Rather than a signal. A folder does if it has a table of them, or no snapshots of its own."""
    with suppress(OSError, InputError):
        if path.is_dir():
            return (path / TABLE_IN_A_FOLDER).is_file() or not snapshot_files(path, ALL_SUFFIXES)
        return not LABELS.lacking(preview(TableSource(path), LABELS, Context()).columns)
    return False
