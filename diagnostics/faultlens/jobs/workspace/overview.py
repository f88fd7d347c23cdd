"""Every asset, worst first."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from faultlens.core.alarms import ABOUT_THE_MACHINE, Alarm
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.text import tr, tr_count
from faultlens.jobs.chargers.standings import charger_standings
from faultlens.jobs.dga.standings import transformer_standings
from faultlens.jobs.workspace.board import BLIND, Board, Watched
from faultlens.jobs.workspace.standing import Backdrop, Standing
from faultlens.reports import alarm_wording, event_wording
from faultlens.store.workspace import assets, labels, trends
from faultlens.store.workspace.database import Workspace

_TREND_S, _TREND_POINTS = 7 * 86_400, 60


@dataclass(frozen=True)
class Background:
    """What is too slow to find upon every change."""

    backdrops: Mapping[int, Backdrop] = field(default_factory=dict)  # by asset
    others: Sequence[Standing] = ()  # of what is not monitored


def background(folder: Path, context: Context) -> Background:
    with Workspace(folder) as workspace:
        backdrops = {
            asset.id: Backdrop(
                labels.count_waiting(workspace, asset),
                trends.outline(workspace, asset.id, _TREND_S, _TREND_POINTS)[:, :2],
            )
            for asset in assets.all_assets(workspace)
        }
    others = []
    for listing in (transformer_standings, charger_standings):
        try:
            others += listing(folder, context)
        except InputError as error:  # such as a slip in the gas limits, which must hide no alarm
            context.notice(str(error))
    return Background(backdrops, others)


def _graded(watched: Watched, status: str, alarms: list[Alarm], waiting: int) -> tuple[str, str]:
    is_machine, is_replay = watched.asset.kind == "machine", watched.asset.machine.feed.is_replay
    state = event_wording.status_words(status, is_replay)
    if alarms and alarms[0].cleared_at is None and alarms[0].kind in ABOUT_THE_MACHINE:
        return "alarm", alarm_wording.what(alarms[0])
    if is_machine and status in BLIND:
        return "blind", state
    if alarms:
        over = tr("Over, and not yet seen: {what}", what=alarm_wording.what(alarms[0]))
        return "attention", over if alarms[0].cleared_at else alarm_wording.what(alarms[0])
    if waiting:
        return "review", tr_count("{count} event to review", "{count} events to review", waiting)
    if not is_machine:
        return "idle", tr("Nothing to review")
    return (
        ("well", tr("Running, with no alarm"))
        if status == "watching" and not is_replay
        else ("idle", state)
    )


def _source(watched: Watched, status: str) -> str:
    feed, kinds = (
        watched.asset.machine.feed,
        {"scans": tr("Scanned archives"), "bundle": tr("Evidence bundle")},
    )
    words = kinds.get(watched.asset.kind) or event_wording.status_words(status, feed.is_replay)
    simulated = (
        feed.kind == "demo"
        or watched.state.simulated
        or bool(watched.latest and watched.latest.event.simulated)
    )
    return f"{words} {event_wording.provenance(simulated, False)}".strip()


def standings(
    board: Board, behind: Background, status_of: Callable[[Watched], str]
) -> list[Standing]:
    found, still_open = list(behind.others), defaultdict(list)
    for alarm in board.alarms:
        if alarm.is_open:
            still_open[alarm.asset_id].append(alarm)
    for watched in board.assets:
        alarms = sorted(still_open[watched.asset.id], key=lambda alarm: alarm.urgency)
        backdrop = behind.backdrops.get(watched.asset.id)
        grade, words = _graded(
            watched, status_of(watched), alarms, backdrop.waiting if backdrop else 0
        )
        data_at = watched.state.data_at or (watched.latest.event.time if watched.latest else None)
        asset, source = watched.asset, _source(watched, status_of(watched))
        shown = grade, words, source, data_at, backdrop, tuple(alarms)
        found.append(Standing(asset.kind, asset.id, asset.name, *shown))
    return sorted(found, key=lambda standing: standing.rank)
