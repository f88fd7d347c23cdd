"""Teaching an asset's model from its labels, and choosing the version that is in use."""

from dataclasses import dataclass, replace
from pathlib import Path

from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.examples import Examples
from faultlens.core.labels import class_key
from faultlens.core.limits import FEWEST_CLASS_WINDOWS
from faultlens.core.manifest import Model
from faultlens.core.output import replacing
from faultlens.core.recipe import Recipe
from faultlens.core.text import listed, tr
from faultlens.store.library import free_path
from faultlens.store.model_file import model_bytes
from faultlens.store.workspace import assets, events, journal, versions
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.versions import Version


@dataclass(frozen=True)
class VersionSpec:
    workspace: Path
    asset_id: int
    number: int | None = None
    who: str = ""
    method: str | None = None  # to teach with; by default the model's own
    out: Path | None = None  # to export to; by default the library


def list_versions(spec: VersionSpec, context: Context) -> list[Version]:
    with Workspace(spec.workspace) as workspace:
        return versions.versions_of(workspace, spec.asset_id)


def _without_slight_classes(fresh: Examples, base: Model | None, context: Context) -> Examples:
    """One class that has too few events yet must not keep the others from being learnt."""
    from faultlens.vibration.split import FOLDS, moments_in

    known, slight = set(map(class_key, base.manifest.class_names if base else ())), []
    for label, name in enumerate(fresh.class_names):
        own = fresh.origins[fresh.origins.labels == label]
        if class_key(name) not in known and (
            moments_in(own) < FOLDS or len(own) < FEWEST_CLASS_WINDOWS["signature"]
        ):
            slight.append(name)
    words = tr("Too few events to learn yet: {names}. Five of each will do.", names=listed(slight))
    if len(slight) == len(fresh.class_names):
        raise InputError(words)
    if slight:
        context.notice(words)
    return fresh.of_classes(tuple(name for name in fresh.class_names if name not in slight))


def _keep_harmless(workspace: Workspace, asset_id: int, base: Model | None) -> None:
    """A model's only class raises no alarm, and must not start to once it has company."""
    machine, names = (
        assets.asset_with(workspace, asset_id).machine,
        base.manifest.class_names if base else (),
    )
    if len(names) == 1 and machine.limits.is_fault(names[0]):
        limits = machine.limits.changed(harmless=(*machine.limits.harmless, *names))
        assets.revise(
            workspace, asset_id, settings=machine.changed(limits=limits).model_dump_json()
        )


def teach_asset(spec: VersionSpec, context: Context) -> Version:
    """The new version waits for approval.

    It learns every label that now stands, over the model that the asset was given. So a label
    that was undone is unlearnt.
    """
    from faultlens.jobs.review.event_examples import examples_from, expectation_of, learnable
    from faultlens.vibration.teaching import compared, taught  # slow to import

    context.progress(0, tr("Gathering the examples"))
    with Workspace(spec.workspace) as workspace:
        asset = assets.asset_with(workspace, spec.asset_id)
        current = next(
            (v for v in versions.versions_of(workspace, asset.id) if v.id == asset.model_id), None
        )
        root_id = (current.root_id if current.change else current.id) if current else None
        old = versions.model_with(workspace, current.id)[1] if current else None
        base = versions.model_with(workspace, root_id, with_examples=True)[1] if root_id else None
        with workspace.transaction(writes=False), naming(asset.name):
            labelled = learnable(workspace, asset.id, context)
            first = events.whole_event(workspace, labelled[0][0])
            expects = old.manifest.expects if old else expectation_of(*first)
            fresh = examples_from(workspace, labelled, expects, context.part(0, 0.1))
            fresh = _without_slight_classes(fresh, base, context)
        recipe = old.manifest.recipe if old else Recipe(per_channel=expects.per_channel)
        recipe = replace(recipe, method=spec.method, steps=None) if spec.method else recipe
        with naming(versions.model_title(workspace, root_id) or asset.name):
            model = taught(base, fresh, expects, recipe, context.part(0.1, 0.95))
        change = compared(old, model, fresh, context).model_dump_json()
        with workspace.transaction():
            _keep_harmless(workspace, asset.id, base)
            name, against = current.name if current else asset.name, current and current.number
            about = {"root_id": root_id, "against": against, "change": change}
            model_id = versions.add_model(workspace, asset.id, name, model_bytes(model), **about)
            journal.note(
                workspace, spec.who, "taught", asset.id, versions.model_title(workspace, model_id)
            )
        return next(own for own in versions.versions_of(workspace, asset.id) if own.id == model_id)


def numbered(known: list[Version], number: int | None) -> Version:
    if version := next((own for own in known if number in (None, own.number)), None):
        return version
    raise InputError(tr("The asset has no version {number} of its model.", number=number or 1))


def approve(spec: VersionSpec, context: Context) -> tuple[Version, int]:
    """By default the latest. A running monitor takes it up without a break.

    Emits the version once it is in use. Returns it with how many events it took from the queue.
    """
    from faultlens.jobs.review.recognise import recognise  # scipy is slow to import

    with Workspace(spec.workspace) as workspace:
        with workspace.transaction():
            version = numbered(versions.versions_of(workspace, spec.asset_id), spec.number)
            assets.use_model(workspace, spec.asset_id, version.id)
            title = versions.model_title(workspace, version.id)
            journal.note(workspace, spec.who, "approved", spec.asset_id, title)
        context.emit(version)
        return version, recognise(workspace, spec.asset_id, version.id, context)


def roll_back(spec: VersionSpec, context: Context) -> Version:
    """To the version that the one in use replaced."""
    with Workspace(spec.workspace) as workspace, workspace.transaction():
        known = {own.id: own for own in versions.versions_of(workspace, spec.asset_id)}
        in_use = known.get(assets.asset_with(workspace, spec.asset_id).model_id or 0)
        if not (in_use and in_use.replaced_id):
            raise InputError(tr("No earlier version has been in use."))
        assets.revise(workspace, spec.asset_id, model_id=in_use.replaced_id)
        journal.note(
            workspace,
            spec.who,
            "rolled_back",
            spec.asset_id,
            versions.model_title(workspace, in_use.replaced_id),
        )
        return known[in_use.replaced_id]


def export_version(spec: VersionSpec, context: Context) -> Path:
    with Workspace(spec.workspace) as workspace:
        version = numbered(versions.versions_of(workspace, spec.asset_id), spec.number)
        out = spec.out or free_path(f"{version.name} v{version.number}")
        with replacing(out, is_model=True) as draft:
            draft.write_bytes(versions.file_of(workspace, version.id))
    return out
