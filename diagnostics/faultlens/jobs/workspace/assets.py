"""Adding and changing assets, and starting and stopping their monitoring."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from faultlens.core.alarms import Relief
from faultlens.core.assets import Asset, FeedSettings, Limits, Machine
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.output import unused_name
from faultlens.core.stream import Stream
from faultlens.core.text import tr
from faultlens.io.archives import ALL_SUFFIXES, open_recording
from faultlens.io.folders import is_snapshot, snapshot_files
from faultlens.jobs.demo import ready_live_model
from faultlens.jobs.monitor.feeds import checked
from faultlens.store.model_file import load_model
from faultlens.store.workspace import alarms, assets, journal, versions
from faultlens.store.workspace.database import Workspace

_LONGEST_NAME = 200


@dataclass(frozen=True)
class SaveAssetSpec:
    workspace: Path
    asset_id: int | None  # None adds one
    name: str
    machine: Machine
    model: Path | None = None  # to use from now on. The workspace keeps its own copy.
    drops_model: bool = False
    who: str = ""


@dataclass(frozen=True)
class AssetSpec:
    workspace: Path
    asset_id: int
    who: str = ""
    again: bool = False  # on starting: read the source from its beginning


def _flat(values: dict[str, object]) -> dict[str, object]:
    inner = (
        own if isinstance(own, dict) and name != "zones" else {name: own}
        for name, own in values.items()
    )
    return {name: value for own in inner for name, value in own.items()}


def _changes(before: Machine, after: Machine) -> list[str]:
    old, new = (_flat(own.model_dump(mode="json")) for own in (before, after))
    return [
        f"{name} = {json.dumps(new[name], ensure_ascii=False)[:120]}"
        for name in new
        if new[name] != old[name]
    ]


def _checked_name(workspace: Workspace, spec: SaveAssetSpec) -> str:
    if not 0 < len(name := " ".join(spec.name.split())) <= _LONGEST_NAME:
        raise InputError(
            tr("An asset needs a name, of up to {limit} letters.", limit=_LONGEST_NAME)
        )
    if (other := assets.find_asset(workspace, name)) and other.id != spec.asset_id:
        raise InputError(tr("There is an asset called “{name}” already.", name=other.name))
    return name


def _mind_subfolders(feed: FeedSettings, context: Context) -> None:
    """A folder whose recordings are all one level down would be watched in vain."""
    has_subfolders = False
    with suppress(OSError):  # a folder that is not there yet is the monitor's to tell of
        for entry in Path(feed.address).iterdir() if feed.kind == "folder" else ():
            if entry.is_dir():
                has_subfolders = True
            elif is_snapshot(entry.name, ALL_SUFFIXES):
                return
    if has_subfolders:
        context.notice(
            tr(
                "{folder} holds no recording of its own, and subfolders are not read. Watch the "
                "one that the logger writes to.",
                folder=feed.address,
            )
        )


def save_asset(spec: SaveAssetSpec, context: Context) -> Asset:
    machine, content = spec.machine.changed(feed=checked(spec.machine.feed)), None
    _mind_subfolders(machine.feed, context)
    if spec.model:
        load_model(spec.model)
        with naming(spec.model):
            content = spec.model.read_bytes()
    with Workspace(spec.workspace, create=True) as workspace, workspace.transaction():
        name, settings = _checked_name(workspace, spec), machine.model_dump_json()
        asset_id = spec.asset_id or workspace.insert(
            "assets", {"name": name, "settings": Machine().model_dump_json()}
        )
        before = assets.asset_with(workspace, asset_id)
        model_id = None if spec.drops_model else before.model_id
        if spec.model and content:
            model_id = versions.add_model(workspace, asset_id, spec.model.stem, content)
            # A service names the same file at every start, which must not undo what it was taught.
            if (
                workspace.value("SELECT root_id FROM models WHERE id = ?", before.model_id)
                == model_id
            ):
                model_id, title = before.model_id, versions.model_title(workspace, before.model_id)
                context.notice(
                    tr("{model} was taught from this file, and stays in use.", model=title)
                )
        changes = [f"name = {name}"] * (name != before.name) + _changes(before.machine, machine)
        changes += [f"model = {versions.model_title(workspace, model_id) or 'null'}"] * (
            model_id != before.model_id
        )
        if changes:
            workspace.update("assets", asset_id, name=name, settings=settings)
            assets.use_model(workspace, asset_id, model_id)
            journal.note(
                workspace,
                spec.who,
                "changed" if spec.asset_id else "added",
                asset_id,
                "; ".join(changes),
            )
        return assets.asset_with(workspace, asset_id)


def start_asset(spec: AssetSpec, context: Context) -> None:
    """Whichever monitor has the workspace then takes it up."""
    with Workspace(spec.workspace) as workspace, workspace.transaction():
        if (asset := assets.asset_with(workspace, spec.asset_id)).kind != "machine":
            raise InputError(tr("“{name}” has no source to monitor.", name=asset.name))
        if spec.again:
            assets.forget_places(workspace, asset)
        workspace.update("assets", spec.asset_id, is_wanted=True)
        journal.note(workspace, spec.who, "started", spec.asset_id)


def start_the_demo(spec: AssetSpec, context: Context) -> int:
    """Returns the demo plant's asset, which is added unless there is one that never ends."""
    with Workspace(spec.workspace, create=True) as workspace:
        known = assets.all_assets(workspace)
    demos = (own for own in known if own.machine.feed.kind == "demo")
    if not (asset := next((own for own in demos if not own.machine.feed.seconds), None)):
        machine = Machine(feed=FeedSettings(kind="demo"), limits=Limits(harmless=("Check",)))
        name = unused_name(tr("Demo plant"), (each.name for each in known))
        asset = save_asset(
            SaveAssetSpec(
                spec.workspace, None, name, machine, ready_live_model(None, context), who=spec.who
            ),
            context,
        )
    start_asset(replace(spec, asset_id=asset.id), context)
    return asset.id


def stop_asset(spec: AssetSpec, context: Context) -> None:
    with Workspace(spec.workspace) as workspace, workspace.transaction():
        workspace.update("assets", spec.asset_id, is_wanted=False)
        journal.note(workspace, spec.who, "stopped", spec.asset_id)


def retire_asset(spec: AssetSpec, context: Context) -> None:
    """It leaves the lists. Its events, alarms and models stay."""
    with Workspace(spec.workspace) as workspace, workspace.transaction():
        if assets.asset_with(workspace, spec.asset_id).is_wanted:
            raise InputError(tr("Stop monitoring this asset before you retire it."))
        workspace.update("assets", spec.asset_id, is_retired=True)
        for alarm in alarms.active_alarms(workspace, spec.asset_id):
            alarms.relieve(workspace, spec.asset_id, Relief(alarm.group, time.time()))
        journal.note(workspace, spec.who, "retired", spec.asset_id)


def sensors_of(machine: Machine, context: Context) -> Stream:
    """As its source names and places them."""
    feed = checked(machine.feed)
    if feed.kind == "demo":
        from faultlens.simulation.feed import STREAM

        return STREAM
    if feed.kind == "mqtt":
        raise InputError(
            tr("A broker's sensors are known only from its messages. Add them by hand.")
        )
    file = Path(feed.address)
    with naming(file):
        if feed.kind == "folder" and not (files := snapshot_files(file, ALL_SUFFIXES)):
            raise InputError(tr("holds no recording yet."))
    source = feed.changed(channel=None).source(files[0] if feed.kind == "folder" else file)
    with open_recording(source, context) as recording:
        return Stream.of(recording)
