"""Judging one part, which is the same here, in a worker process and on another machine."""

import hashlib
import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from faultlens import __version__
from faultlens.core.child import Tell
from faultlens.core.context import Context, Notice, Progress
from faultlens.core.errors import InputError
from faultlens.core.events import Event
from faultlens.core.language import VARIABLE
from faultlens.core.limits import MAX_LIVE_CHANNELS
from faultlens.core.manifest import Model
from faultlens.core.recording import Recording
from faultlens.core.text import catalogue, tr
from faultlens.core.threads import at_most_threads, side_by_side
from faultlens.core.verdicts import Scanned, Verdicts
from faultlens.core.windows import Grid, Windows, read_grid
from faultlens.io.archives import open_recording, survey
from faultlens.jobs.batch.parts import Part
from faultlens.jobs.expectations import factor_to_suit
from faultlens.jobs.models import judge_of
from faultlens.jobs.notices import note_new_speed, note_oddities
from faultlens.jobs.scan_events import events_in
from faultlens.vibration.methods import on_one_thread

if TYPE_CHECKING:
    from faultlens.vibration.judge import Judge

_WINDOWS_SHARE = 0.4  # of the work, where events are wanted too


def _spoken() -> str:
    return catalogue().info().get("language", "en")


@dataclass(frozen=True)
class Orders:
    """What is the same for every part of a scan."""

    model: Model  # itself, since a worker may not see its file
    events_at: float | None  # the threshold, if events are wanted
    waveforms_of: tuple[str, ...]  # the statuses of the events that keep theirs
    version: str = __version__
    language: str = field(default_factory=_spoken)  # a channel without a name is named in it

    @cached_property
    def judge(self) -> "Judge":
        """A worker's."""
        return judge_of(self.model, Path("model"))

    def digest(self) -> str:
        """Of all that decides a part's news, beside the part itself."""
        about = self.events_at, self.waveforms_of, self.language
        digest = hashlib.sha256(ascii((self.model.manifest.model_dump_json(), about)).encode())
        for name in sorted(self.model.arrays):
            digest.update(self.model.arrays[name].tobytes())
        return digest.hexdigest()

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "judge"}


@dataclass(frozen=True)
class Failure:
    message: str
    keeps_rows: bool = False  # only stretches of the file are damaged, and are judged invalid
    is_notes: bool = False  # it is no recording, and only lies in the same folder


News = Scanned | Event | Notice | Failure


def judged(judge: "Judge", recording: Recording, windows: Windows, context: Context) -> Scanned:
    info, source = recording.info, recording.source
    return Scanned(
        str(source.file),
        recording.sample_rate_hz,
        judge.manifest.expects.window_samples,
        info.record_samples if info.is_stack else None,
        judge.manifest.class_names,
        info.simulated,
        judge(windows, recording.channels, source.channel, info.running_rpm, context),
    )


def _verdicts(
    judge: "Judge", recording: Recording, part: Part, factor: float, context: Context
) -> Iterator[Scanned]:
    expects, info, file = judge.manifest.expects, recording.info, part.source.file
    grid = Grid.over(recording, range(info.total_samples), expects.window_samples)
    if not grid:
        raise InputError(
            tr(
                "{file}: holds {have:g} s at a stretch, and the model needs {want:g} s.",
                file=file,
                have=info.record_samples / recording.sample_rate_hz,
                want=expects.window_s,
            )
        )
    if part.windows:
        if len(grid) < part.windows.stop:
            cause = tr("the file was cut short while it was being read.")
            raise InputError(f"{file}: {cause}")
        grid = replace(grid, indices=grid.indices[part.windows.start : part.windows.stop])

    def work(block: tuple[float, Windows]) -> tuple[float, Scanned]:
        return block[0], judged(judge, recording, block[1].scaled(factor), context)

    blocks = read_grid(recording, recording.channels, grid, expects.window_samples)
    with closing(side_by_side(work, blocks)) as results:
        for share, scanned in results:
            yield scanned
            context.progress(share, tr("Scanning {file}", file=file.name))


def _news(judge: "Judge", orders: Orders, part: Part, context: Context) -> Iterator[News]:
    file, events_at = part.source.file, orders.events_at
    with open_recording(part.source, context.part(0, 0)) as recording:
        factor = factor_to_suit(judge.manifest.expects, recording)
        notices: list[object] = []
        if not (part.windows and part.windows.start):
            note_oddities(recording, Context(notices.append))
            note_new_speed(judge.manifest, recording, Context(notices.append))
        yield from (notice for notice in notices if isinstance(notice, Notice))
        kept, windows_end = [], 1 if events_at is None else _WINDOWS_SHARE
        for scanned in _verdicts(judge, recording, part, factor, context.part(0, windows_end)):
            yield scanned
            kept += [scanned.verdicts] * (events_at is not None)
        if events_at is not None and len(recording.channels) > MAX_LIVE_CHANNELS:
            yield Notice(tr("{file}: has too many channels to look for events in.", file=file))
        elif events_at is not None:
            step = context.part(windows_end, 1)
            for event in events_in(recording, judge, Verdicts.joined(kept), events_at, step):
                yield event if event.status in orders.waveforms_of else replace(event, capture=None)
        if recording.met_damage:
            damaged = tr("{file}: parts of it are damaged, and are marked invalid.", file=file)
            yield Failure(damaged, keeps_rows=True)


def judge_part(
    judge: "Judge", orders: Orders, part: Part, context: Context
) -> Generator[News, None, None]:
    """Its windows, and then its events if those are wanted. A bad file ends in a `Failure`."""
    if part.failure:
        yield Failure(part.failure)
        return
    is_notes = part.may_be_notes
    try:
        if is_notes:
            survey(part.source.file, context.part(0, 0))
            is_notes = False
        yield from _news(judge, orders, part, context)
    except InputError as error:
        yield Failure(str(error), is_notes=is_notes)


def compacted(news: Sequence[News]) -> list[News]:
    """With all the verdicts in one piece."""
    blocks = [item for item in news if isinstance(item, Scanned)]
    rest = [item for item in news if not isinstance(item, Scanned)]
    if not blocks:
        return list(rest)
    return [replace(blocks[0], verdicts=Verdicts.joined([b.verdicts for b in blocks])), *rest]


def judge_parts(
    orders: Orders, parts: Sequence[Part], tell: Tell = lambda news: None
) -> list[list[News]]:
    """What a worker does, on one core. Telling its progress ends one whose scan has gone."""
    if orders.language != _spoken():
        os.environ[VARIABLE] = orders.language
        catalogue.cache_clear()
    if orders.version != __version__:
        raise InputError(
            tr(
                "a worker has FaultLens {theirs}, and this is {ours}. Install the same on all.",
                theirs=__version__,
                ours=orders.version,
            )
        )
    judge = orders.judge
    context = Context(lambda news: tell(None) if isinstance(news, Progress) else None)
    with at_most_threads(1), on_one_thread(judge.manifest.method):
        return [compacted(list(judge_part(judge, orders, part, context))) for part in parts]
