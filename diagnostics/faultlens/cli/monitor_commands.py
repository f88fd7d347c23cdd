"""The commands that monitor, and that look after a workspace."""

import time
from argparse import Namespace
from datetime import tzinfo

from faultlens.cli.asset_options import saved_asset
from faultlens.cli.console import Command, Reply
from faultlens.cli.workspace_options import asset_id_of, board_in, folder_of, time_of
from faultlens.core.alarms import Alarm
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.site_time import parse_duration, shown
from faultlens.core.text import listed, tr, tr_count
from faultlens.jobs.monitor.news import Stored
from faultlens.jobs.monitor.supervise import MonitorSpec, monitor
from faultlens.jobs.workspace import alarms, assets, exports, upkeep
from faultlens.jobs.workspace.board import Watched
from faultlens.reports import alarm_wording, event_wording


def _line(news: object, zone: tzinfo, verbose: bool) -> str:
    if isinstance(news, Stored) and verbose:
        when = f"{shown(news.event.time, zone)} ({news.event.start_s:.4f} s)"
        words = f"{news.asset}, {when}: {event_wording.event_line(news.event)}"
        return tr("Event {number}: {words}", number=news.id, words=words)
    if isinstance(news, Alarm) and news.cleared_at is None:
        return tr(
            "ALARM {number}: {words}", number=news.id, words=alarm_wording.alarm_message(news, zone)
        )
    if isinstance(news, Alarm):
        return tr("Alarm {number} is over: {words}", number=news.id, words=alarm_wording.what(news))
    return ""


def _monitor(options: Namespace, context: Context) -> Reply:
    spec = MonitorSpec(folder_of(options))
    if options.source or options.asset:
        before, asset = saved_asset(options, context)
        has_new_model = before is not None and before.model_id != asset.model_id
        again = options.again or (has_new_model and asset.machine.feed.kind == "replay")
        spec = MonitorSpec(folder_of(options), asset.id, options.fast, again=again, who=options.by)
    elif options.fast or options.model:
        raise InputError(tr("Name a SOURCE, or an --asset."))
    board = board_in(options)
    if not (spec.asset_id or any(own.asset.is_wanted for own in board.assets)):
        context.notice(tr("No asset is started. Waiting for one to be."))

    def emit(news: object) -> None:
        if line := _line(news, board.zone, options.verbose):
            print(" ".join(line.split()), flush=True)
        context.emit(news)

    tally = monitor(spec, Context(emit, context.is_cancelled))
    if options.fast and not (tally.seconds or tally.failures):
        was_read = any(own.state.data_at for own in board.assets if own.asset.id == spec.asset_id)
        context.notice(
            tr("There is nothing new in this source. --again reads it from its start.")
            if was_read
            else tr("The source holds nothing to read yet.")
        )
    counts = (
        tr("{seconds:,.1f} s of signal", seconds=tally.seconds),
        tr_count("{count} event", "{count} events", tally.events),
        tr_count("{count} alarm", "{count} alarms", len(tally.alarms)),
    )
    return Reply(listed(counts, "phrases"), tuple(tally.failures) if options.fast else ())


def _asset_line(watched: Watched) -> str:
    feed, now = watched.asset.machine.feed, time.time()
    parts = [
        event_wording.status_words(watched.status(now), feed.is_replay),
        f"{feed.kind} {feed.address}",
        watched.model,
    ]
    if watched.state.data_at:
        parts.append(tr("last data {age}", age=event_wording.age(now - watched.state.data_at)))
    return f"{watched.asset.name}: {listed(parts, 'clauses')}"


def _asset(options: Namespace, context: Context) -> Reply:
    if not (options.asset or options.source):
        return Reply("\n".join(map(_asset_line, board_in(options).assets)))
    _, asset = saved_asset(options, context)
    for name, job in (
        ("start", assets.start_asset),
        ("stop", assets.stop_asset),
        ("retire", assets.retire_asset),
    ):
        if getattr(options, name):
            job(assets.AssetSpec(folder_of(options), asset.id, options.by), context)
    lines = [_asset_line(own) for own in board_in(options).assets if own.asset.id == asset.id]
    return Reply(
        "\n".join([*lines, asset.machine.model_dump_json(exclude_defaults=True)]) if lines else ""
    )


def _table(options: Namespace, context: Context) -> Reply:
    asset_id = asset_id_of(options) if options.asset else None
    exports.export_table(
        exports.ExportSpec(folder_of(options), options.command, options.out, asset_id), context
    )
    return Reply()


def _waveform(options: Namespace, context: Context) -> Reply:
    exports.export_waveform(
        exports.WaveformSpec(folder_of(options), options.event, options.out), context
    )
    return Reply()


def _acknowledge(options: Namespace, context: Context) -> Reply:
    if bool(options.alarms) == options.all:
        raise InputError(tr("Give the numbers of some alarms, or --all."))
    numbers = options.alarms or [alarm.id for alarm in board_in(options).alarms]
    count = alarms.acknowledge(
        alarms.AcknowledgeSpec(folder_of(options), dict.fromkeys(numbers), options.by), context
    )
    return Reply(tr_count("{count} alarm acknowledged", "{count} alarms acknowledged", count))


def _hush(options: Namespace, subject: int, begins: float | None = None) -> alarms.HushSpec:
    seconds = 0 if options.end else parse_duration(options.length)
    return alarms.HushSpec(folder_of(options), subject, seconds, options.reason, options.by, begins)


def _shelve(options: Namespace, context: Context) -> Reply:
    alarms.shelve(_hush(options, options.alarm), context)
    return Reply()


def _inhibit(options: Namespace, context: Context) -> Reply:
    begins = time_of(options, "begins")
    alarms.inhibit(_hush(options, asset_id_of(options), begins), context)
    return Reply()


def _workspace(options: Namespace, context: Context) -> Reply:
    folder = folder_of(options)
    if options.restore and (
        kept := upkeep.restore(upkeep.BackupSpec(folder, options.restore, options.by), context)
    ):
        context.notice(tr("The workspace as it was is kept in {file}.", file=kept))
    if options.time_zone or options.cap is not None:
        upkeep.change_settings(
            upkeep.SettingsSpec(folder, options.time_zone, options.cap, options.by), context
        )
    if options.backup:
        upkeep.back_up(upkeep.BackupSpec(folder, options.backup, options.by), context)
    board = board_in(options)
    return Reply(
        tr(
            "{folder}: {used:.3g} of {cap:g} GB, times in {zone}",
            folder=folder,
            used=board.used_bytes / 1e9,
            cap=board.cap_bytes / 1e9,
            zone=board.zone.key,
        )
    )


COMMANDS: dict[str, Command] = {
    "monitor": _monitor,
    "asset": _asset,
    **dict.fromkeys(("events", "alarms", "trends", "log"), _table),
    "waveform": _waveform,
    "acknowledge": _acknowledge,
    "shelve": _shelve,
    "inhibit": _inhibit,
    "workspace": _workspace,
}
