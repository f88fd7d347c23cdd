"""Judging recordings with a model."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from faultlens.api.inputs import File, Signal, Signals, path_or_none, source_of, sources_of
from faultlens.api.results import Findings, table_of_rows
from faultlens.api.running import job_context
from faultlens.core.errors import InputError
from faultlens.core.verdicts import Scanned

if TYPE_CHECKING:
    from pandas import DataFrame

    from faultlens.core.events import Event
    from faultlens.jobs.scan import ScanSpec

Result = TypeVar("Result")
Part = TypeVar("Part", Scanned, "Event")


class PartlyScanned(InputError, Generic[Result]):
    """Some files failed. `result` is what the call would have returned for the rest."""

    def __init__(self, failures: tuple[str, ...], result: Result) -> None:
        super().__init__(failures, result)
        self.failures, self.result = failures, result

    def __str__(self) -> str:
        return "\n".join(self.failures)


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(Findings):
    """`table` holds the band spectra, and `verdict` the window's row of a scan."""

    verdict: dict[str, object]


def _whole(result: Result, failures: tuple[str, ...]) -> Result:
    if failures:
        raise PartlyScanned(failures, result)
    return result


def _gathered(
    spec: "ScanSpec", kind: type[Part], tabled: Callable[[list[Part]], "DataFrame"]
) -> "DataFrame":
    from faultlens.jobs import scan as job

    parts: list[Part] = []

    def take(part: object) -> None:
        if isinstance(part, kind):
            parts.append(part)

    summary = job.scan(spec, job_context(take))
    standing = {str(own.file) for own in summary.files}  # a file may fail after its first rows
    return _whole(tabled([part for part in parts if part.file in standing]), summary.failures)


def scan(
    signals: Signals,
    model: File,
    *,
    threshold: float | None = None,
    omega: float | None = None,
    timeline: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "DataFrame":
    """A row for each window. `threshold`, a novelty, or `omega` replaces the model's own.

    A folder stands for each recording in it and below it, or with `timeline` for one stack of
    snapshots. `jobs` is the cores to use, by default all, and `scheduler` the address of Dask's.
    """
    from faultlens.jobs.models import load_judge
    from faultlens.jobs.scan import ScanSpec
    from faultlens.reports.verdict_table import COLUMNS, verdict_rows

    spec = ScanSpec(
        sources_of(signals),
        Path(model),
        None,
        threshold,
        omega,
        as_timeline=timeline,
        jobs=jobs,
        scheduler=scheduler,
    )

    def tabled(parts: list[Scanned]) -> "DataFrame":
        novelty = spec.threshold_for(load_judge(spec.model).manifest)
        return table_of_rows(COLUMNS, (row for own in parts for row in verdict_rows(own, novelty)))

    return _gathered(spec, Scanned, tabled)


def find_events(
    signals: Signals,
    model: File,
    *,
    threshold: float | None = None,
    omega: float | None = None,
    timeline: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "DataFrame":
    """A row for each burst or lasting change, as monitoring would find it."""
    from faultlens.core.events import Event
    from faultlens.jobs.scan import ScanSpec
    from faultlens.reports.workspace_tables import EVENT_COLUMNS, event_row

    spec = ScanSpec(
        sources_of(signals),
        Path(model),
        threshold=threshold,
        omega=omega,
        finds_events=True,
        as_timeline=timeline,
        jobs=jobs,
        scheduler=scheduler,
    )
    return _gathered(spec, Event, lambda found: table_of_rows(EVENT_COLUMNS, map(event_row, found)))


def scan_to_file(
    signals: Signals,
    model: File,
    out: File,
    *,
    events: File | None = None,
    threshold: float | None = None,
    omega: float | None = None,
    timeline: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, int]:
    """Write the rows as they come, carrying on from an interrupted scan to the same `out`.

    Returns how many windows are known, invalid and unknown.
    """
    from faultlens.jobs import scan as job

    spec = job.ScanSpec(
        sources_of(signals),
        Path(model),
        Path(out),
        threshold,
        omega,
        path_or_none(events),
        as_timeline=timeline,
        jobs=jobs,
        scheduler=scheduler,
    )
    summary = job.scan(spec, job_context())
    counts = {status.name.lower(): count for status, count in summary.counts.items()}
    return _whole(counts, summary.failures)


def explain(signal: Signal, model: File, at_s: float) -> Explanation:
    """The reasons for the verdict on the window that holds this moment."""
    from faultlens.jobs import explain as job
    from faultlens.reports import reasons_table, verdict_table
    from faultlens.reports.reasons_wording import reasons_text

    reasons = job.explain(job.ExplainSpec(source_of(signal), Path(model), at_s), job_context())
    (row,) = verdict_table.verdict_rows(reasons.scanned, reasons.threshold)
    bands = table_of_rows(reasons_table.COLUMNS, reasons_table.band_rows(reasons))
    verdict = dict(zip(verdict_table.COLUMNS, row, strict=True))
    return Explanation(reasons_text(reasons), bands, verdict)
