"""Where each part's news comes from: the journal, this process, or a worker."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from faultlens.core.context import Context, Progress
from faultlens.core.text import tr
from faultlens.core.threads import at_most_threads, cores
from faultlens.jobs.batch.cluster import Cluster
from faultlens.jobs.batch.journal import Journal
from faultlens.jobs.batch.judging import News, Orders, judge_part
from faultlens.jobs.batch.parts import PART_BYTES, Part
from faultlens.jobs.batch.sharing import shared_out
from faultlens.jobs.batch.workers import LocalWorkers, Workers
from faultlens.vibration.methods import on_one_thread

if TYPE_CHECKING:
    from faultlens.vibration.judge import Judge

_MOST_WAVEFORM_BYTES = 2**30  # a worker holds a file's waveforms until it is done
_THREADS_THAT_SCALE = 4


def _may_travel(part: Part, orders: Orders) -> bool:
    return bool(part.version) and not (orders.waveforms_of and part.cost > _MOST_WAVEFORM_BYTES)


def _uses_a_gpu(method: str) -> bool:
    if method == "signature":
        return False
    from faultlens.vibration.networks import best_device

    return best_device().type != "cpu"


def _processes(parts: Sequence[Part], orders: Orders, jobs: int | None) -> int:
    """Each must earn its start. Threads do as well on a few cores, if the files are large."""
    if jobs:
        return min(jobs, len(parts))
    method, cost = orders.model.manifest.method, sum(part.cost for part in parts)
    are_large = orders.events_at is None and cost >= len(parts) * PART_BYTES // 4
    if (are_large and cores() <= _THREADS_THAT_SCALE) or _uses_a_gpu(method):
        return 0
    start_cost = PART_BYTES * (1 if method == "signature" else 4)
    return min(cores(), len(parts), cost // start_cost)


def _workers(
    parts: Sequence[Part], orders: Orders, jobs: int | None, scheduler: str | None
) -> Workers | None:
    if scheduler:
        return Cluster(orders, scheduler) if parts else None
    count = _processes(parts, orders, jobs)
    return LocalWorkers(orders, count) if count > 1 else None


def news_of(
    parts: Sequence[Part],
    judge: "Judge",
    orders: Orders,
    journal: Journal,
    jobs: int | None,
    scheduler: str | None,
    context: Context,
) -> Generator[tuple[Part, Iterable[News]], None, None]:
    """In order. Each part's news must be read to its end before the next is asked for."""
    done = [journal.has(part) for part in parts]
    total, files = sum(part.cost for part in parts), parts[-1].number + 1 if parts else 0
    if any(done):
        share = sum(part.cost for part, own in zip(parts, done, strict=True) if own) / total
        context.notice(tr("Carrying on from an earlier scan, which did {share:.0%}.", share=share))
    travels = [not own and _may_travel(p, orders) for p, own in zip(parts, done, strict=True)]
    sent = [part for part, own in zip(parts, travels, strict=True) if own]
    progress = Progress(0, "")

    def report(has_workers: bool = True) -> None:
        waiting = tr("Waiting for a worker to join {address}", address=scheduler)
        context.progress(progress.share, progress.activity if has_workers else waiting)

    with ExitStack() as stack:
        stack.enter_context(at_most_threads(jobs or cores()))
        # Matrices are multiplied on one thread everywhere, so that every machine rounds alike.
        stack.enter_context(on_one_thread(judge.manifest.method))
        afar = None
        if workers := _workers(sent, orders, jobs, scheduler):
            stack.callback(workers.close)
            afar = stack.enter_context(closing(shared_out(workers, sent, report)))
        before = 0
        for part, is_sent in zip(parts, travels, strict=True):
            own = context.part(before / total, (before + part.cost) / total)
            activity = tr(
                "Scanning {file}, {number:,} of {count:,}",
                file=part.source.file.name,
                number=part.number + 1,
                count=files,
            )
            activity = activity if files > 1 else tr("Scanning {file}", file=part.source.file.name)
            progress, before = Progress(before / total, activity), before + part.cost
            report()
            if (recalled := journal.recall(part)) is not None:
                yield part, recalled
            elif afar and is_sent:
                yield part, journal.recording(part, next(afar))
            else:
                here = judge_part(judge, orders, part, own.as_one(activity) if files > 1 else own)
                with closing(here):
                    yield part, journal.recording(part, here)
