"""A folder of snapshots as one timeline: a stack, with a record for each file."""

import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.limits import MAX_SNAPSHOTS
from faultlens.core.recording import (
    CHANNELS,
    RECORDS,
    SAMPLES,
    Recording,
    SignalInfo,
    Snapshot,
    Source,
    Survey,
    rates_agree,
)
from faultlens.core.text import tr
from faultlens.core.units import conversion_factor

_STAMP_IN_A_NAME = re.compile(r"((?:19|20)\d\d)\D?(\d\d)\D?(\d\d)(?:\D?(\d\d)\D?(\d\d)\D?(\d\d))?")
_TIME_OF_DAY = re.compile(r"(\d{1,4}):(\d\d?):(\d\d?(?:\.\d*)?)")
_DAY_S = 86_400


def natural_order(path: Path) -> list[tuple[int, str]]:
    parts = re.findall(r"(\d+)|(\D+)", path.name.casefold())
    return [(int(digits or -1), letters) for digits, letters in parts]


def is_snapshot(name: str, suffixes: tuple[str, ...]) -> bool:
    """Loggers that name files by the time give them no telling suffix."""
    suffix = os.path.splitext(name)[1].casefold()  # noqa: PTH122 (a path is slow to make)
    is_known = suffix in suffixes or not suffix.strip(".0123456789")
    return is_known and name[0] not in ".~" and name != "labels.csv"


def snapshot_files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    files = [f for f in folder.iterdir() if is_snapshot(f.name, suffixes) and f.is_file()]
    if len(files) > MAX_SNAPSHOTS:
        raise InputError(tr("holds more than {limit:,} files.", limit=MAX_SNAPSHOTS))
    return sorted(files, key=natural_order)


def time_in_name(file: Path, with_clock: bool = False) -> datetime | None:
    with suppress(ValueError):
        if (found := _STAMP_IN_A_NAME.search(file.name)) and (found[4] or not with_clock):
            year, month, day, hour, minute, second = (int(part or 0) for part in found.groups())
            return datetime(year, month, day, hour, minute, second)
    return None


def _dated(file: Path, info: SignalInfo) -> float | None:
    with suppress(ValueError):
        moment = datetime.fromisoformat(info.start_time or "")
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    named = time_in_name(file)
    return named.replace(tzinfo=UTC).timestamp() if named else None


def _starts_s(members: list[tuple[Path, SignalInfo]]) -> list[float] | None:
    dates = [date for member in members if (date := _dated(*member)) is not None]
    if len(set(dates)) == len(members):
        return dates
    clocks = [_TIME_OF_DAY.fullmatch(info.start_time or "") for _, info in members]
    of_day = [np.dot([3600, 60, 1], np.array(c.groups(), float)) for c in clocks if c]
    if len(of_day) < len(members):
        return None
    # With no date, the files' order tells where midnight fell.
    return list(np.cumsum([0, *np.diff(of_day) % _DAY_S]))


@dataclass(frozen=True)
class _Kind:
    """What the files of one timeline share."""

    path: str
    channels: int
    channel_names: tuple[str, ...]

    @classmethod
    def of(cls, info: SignalInfo) -> "_Kind":
        return cls(re.sub(r"\d+", "#", info.path), info.channels, info.channel_names)


def _timeline(kind: _Kind, members: list[tuple[Path, SignalInfo | None]]) -> SignalInfo:
    found = [(file, info) for file, info in members if info]
    usual_rate = Counter(info.sample_rate_hz for _, info in found).most_common(1)[0][0]
    model = next(info for _, info in found if info.sample_rate_hz == usual_rate)

    def fits(info: SignalInfo) -> bool:
        rates = info.sample_rate_hz, usual_rate
        same_rate = rates_agree(*rates) if rates[0] and rates[1] else not rates[0]  # type: ignore[arg-type]
        return same_rate and conversion_factor(info.unit, model.unit) is not None

    found = [(file, info) for file, info in found if fits(info)]
    starts = dict(zip(dict(found), _starts_s(found) or (), strict=False))
    origin = min(starts.values(), default=0)
    snapshots = [
        Snapshot(file.name, info.path, starts[file] - origin if starts else None)
        for file, info in found
    ]
    snapshots.sort(key=lambda snapshot: snapshot.start_s or 0)
    speeds, used = [info.rpm for _, info in found if info.rpm], dict(found)
    return SignalInfo(
        kind.path,
        (len(found), kind.channels, max(info.record_samples for _, info in found)),
        (RECORDS, CHANNELS, SAMPLES),
        usual_rate,
        model.stated_rates,
        model.unit,
        float(np.median(speeds)) if speeds and np.ptp(speeds) < 0.02 * abs(speeds[0]) else None,
        channel_names=model.channel_names,
        channel_units=model.channel_units,
        simulated=any(info.simulated for _, info in found),
        snapshots=tuple(snapshots),
        left_out=tuple(file.name for file, _ in members if file not in used),
    )


def survey_folder(files: list[Path], survey: Callable[[Path], Survey], context: Context) -> Survey:
    """A timeline for each kind of signal that the files hold. A bad file costs only itself."""
    surveys: dict[Path, dict[_Kind, SignalInfo]] = {}
    cause = tr("it holds no file in a format that FaultLens reads.")
    for number, file in enumerate(files):
        context.progress(number / len(files), tr("Opening {file}", file=file.name))
        try:
            signals = [info for info in survey(file).signals if not info.is_stack]
        except InputError as error:
            signals, cause = [], str(error)
        surveys[file] = {_Kind.of(info): info for info in reversed(signals)}
    kinds = Counter(kind for found in surveys.values() for kind in reversed(found)).most_common()
    if not kinds:
        raise InputError(tr("is not a folder of snapshots: {cause}", cause=cause))
    by_path = {kind.path: kind for kind, _ in reversed(kinds)}
    timelines = [
        _timeline(kind, [(file, found.get(kind)) for file, found in surveys.items()])
        for kind, count in kinds
        if by_path[kind.path] == kind and 2 * count >= kinds[0][1]
    ]
    return Survey(tuple(timelines), len(timelines) == 1)


class FolderRecording(Recording):
    """A file that is shorter than the longest ends in missing data."""

    def __init__(
        self, source: Source, info: SignalInfo, open_one: Callable[[Source], Recording]
    ) -> None:
        super().__init__(source, info)
        self._open_one = open_one

    def read_stored(self, channels: range, start: int, stop: int) -> Floats:
        size = self.info.record_samples
        block = np.full((len(channels), stop - start), np.nan, np.float32)
        for record in range(start // size, (stop - 1) // size + 1):
            snapshot, first = self.info.snapshots[record], max(start, record * size)
            member = Source(
                self.source.file / snapshot.file, snapshot.signal, None, self.sample_rate_hz
            )
            try:
                with self._open_one(member) as one:
                    last = min(stop, record * size + min(size, one.info.total_samples))
                    if first < last:
                        own = one.read(channels, first % size, last - record * size)
                        factor = conversion_factor(one.info.unit, self.info.stored_unit) or 1
                        block[:, first - start : last - start] = own * np.float32(factor)
            except InputError:
                self.met_damage = True
        return block

    def close(self) -> None:
        """Each file is open only while it is read."""

    def record_labels(self) -> tuple[list[str], Integers]:
        raise InputError(
            tr("{file}: a folder of snapshots names no classes.", file=self.source.file)
        )

    def record_starts_s(self) -> Floats | None:
        starts = [snapshot.start_s for snapshot in self.info.snapshots]
        return None if starts[0] is None else np.array(starts)
