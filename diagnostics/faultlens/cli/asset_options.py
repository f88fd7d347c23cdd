"""From the command line's options to an asset in the workspace."""

from argparse import Namespace
from pathlib import Path

from faultlens.cli.workspace_options import folder_of
from faultlens.core.assets import Asset, FeedSettings, Limits, Machine, Sensor
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.limits import MAX_LIVE_CHANNELS
from faultlens.core.output import unused_name
from faultlens.core.recording import parse_layout
from faultlens.core.text import tr
from faultlens.io.archives import open_recording
from faultlens.jobs.catalogue import bearing_named, zones_named
from faultlens.jobs.demo import ready_live_model
from faultlens.jobs.monitor.feeds import checked
from faultlens.jobs.workspace.assets import SaveAssetSpec, save_asset
from faultlens.store.workspace.assets import all_assets, asset_named, find_asset
from faultlens.store.workspace.database import FILE, Workspace
from faultlens.store.workspace.turns import turn_at


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}


def _kind_and_address(options: Namespace, feed: FeedSettings, is_fast: bool) -> tuple[str, str]:
    text, path = options.source, Path(options.source)
    if "://" in text:
        return "mqtt", text
    if text.partition(":")[0] == "demo" and not path.exists():
        return "demo", text.partition(":")[2] or "tour"
    if options.follow and not is_fast:
        return "growing", str(path.absolute())
    with naming(path):
        path.stat()
    if path.is_dir():
        return "replay" if options.speed is not None else "folder", str(path.absolute())
    from faultlens.io.feeds.growing import is_being_written

    is_growing = not is_fast and options.speed is None and is_being_written(feed.source(path))
    return "growing" if is_growing else "replay", str(path.absolute())


def _feed(options: Namespace, before: FeedSettings) -> FeedSettings:
    is_fast = getattr(options, "fast", False)
    feed = before.changed(
        **_given(
            speed=0 if is_fast else options.speed,
            seconds=options.seconds,
            seed=options.seed,
            signal=options.signal,
            channel=options.channel,
            sample_rate_hz=options.rate,
            unit=options.unit,
            layout=parse_layout(options.layout) if options.layout else None,
            sensitivity_mv=options.sensitivity,
        )
    )
    if options.source:
        kind, address = _kind_and_address(options, feed, is_fast)
        speed = 0 if is_fast else 1 if options.speed is None else options.speed
        feed = feed.changed(kind=kind, address=address, speed=speed, seconds=options.seconds)
    if is_fast and feed.kind in ("mqtt", "growing"):
        raise InputError(tr("--fast is for a file, a folder or the demo. This source has no end."))
    return feed


def _sensors(given: list[list[str]], before: tuple[Sensor, ...]) -> tuple[Sensor, ...]:
    sensors = dict(enumerate(before))
    for words in given:
        if (
            len(words) not in (2, 5)
            or not words[0].isdecimal()
            or int(words[0]) >= MAX_LIVE_CHANNELS
        ):
            raise InputError(
                tr("--sensor takes a channel's number and a name, and may go on with x, y and z.")
            )
        old = sensors.get(int(words[0]), Sensor())
        sensors[int(words[0])] = old.changed(name=words[1], position_m=words[2:] or old.position_m)
    return tuple(sensors.get(number, Sensor()) for number in range(max(sensors, default=-1) + 1))


def _machine(options: Namespace, before: Machine) -> Machine:
    limits = _given(**{name: getattr(options, name) for name in Limits.model_fields})
    changes = {
        "feed": _feed(options, before.feed),
        "sensors": _sensors(options.sensor or [], before.sensors),
        "limits": before.limits.changed(
            **{k: None if v == "none" else v for k, v in limits.items()}
        ),
        "rpm": before.rpm if options.rpm is None else options.rpm or None,
    }
    if options.bearing:
        changes["bearings"] = [bearing_named(name) for name in options.bearing if name != "none"]
    if options.machine:
        changes["zones"] = None if options.machine == "none" else zones_named(options.machine)
    return before.changed(**changes)


def _existing(options: Namespace, context: Context) -> tuple[Asset | None, str]:
    """The asset that is meant, if there is one yet, and its name."""
    folder, known = folder_of(options), []
    if not options.source or (folder / FILE).exists():
        with Workspace(folder) as workspace:
            if options.asset:
                asset = (find_asset if options.source else asset_named)(workspace, options.asset)
                return asset, asset.name if asset else options.asset
            known = all_assets(workspace)
    feed = _feed(options, FeedSettings())
    asset = next((each for each in known if each.machine.feed.identity == feed.identity), None)
    stem = f"demo {feed.address}" if feed.kind == "demo" else Path(feed.address).name[:150]
    return asset, asset.name if asset else options.asset or unused_name(
        stem or feed.kind, [a.name for a in known]
    )


def saved_asset(options: Namespace, context: Context) -> tuple[Asset | None, Asset]:
    """As it was, and as it now is."""
    before, name = _existing(options, context)
    machine = _machine(options, before.machine if before else Machine())
    if before and before.kind != "machine" and options.command == "asset":
        return before, before  # it has no source or limits to change
    checked(machine.feed)
    wants_the_demos = machine.feed.kind == "demo" and not (
        before or options.model or options.no_model
    )
    model = ready_live_model(None, context) if wants_the_demos else options.model
    if before and options.command == "monitor":  # refuse before another's settings are changed
        with turn_at(folder_of(options), before.id, before.name):
            pass
    if machine.feed.kind == "replay" and options.source:  # so that a slip leaves no asset behind
        open_recording(machine.feed.source(), context).close()
    spec = SaveAssetSpec(
        folder_of(options),
        before.id if before else None,
        getattr(options, "rename", None) or name,
        machine,
        None if options.no_model else model,
        options.no_model,
        options.by,
    )
    return before, save_asset(spec, context)
