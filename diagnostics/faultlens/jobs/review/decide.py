"""Labelling events, noting on them, and undoing either."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.labels import class_key, means_normal
from faultlens.core.text import tr
from faultlens.store.workspace import assets, journal, labels, versions
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.labels import Decision, Kind

_LONGEST = {"class": 100, "note": 10_000}


@dataclass(frozen=True)
class DecideSpec:
    workspace: Path
    asset_id: int
    event_ids: Sequence[int] | Integers
    kind: Kind
    text: str = ""  # the class, or the note
    who: str = ""


@dataclass(frozen=True)
class UndoSpec:
    workspace: Path
    asset_id: int
    who: str = ""


def typed_text(kind: Kind, text: str) -> str:
    """A class's name or a note, tidied."""
    if kind not in _LONGEST:
        return ""
    text = text.strip() if kind == "note" else " ".join(text.split())
    if not 0 < len(text) <= _LONGEST[kind]:
        raise InputError(tr("Type from 1 to {limit:,} letters.", limit=_LONGEST[kind]))
    return text.encode(errors="replace").decode()


def _text(workspace: Workspace, spec: DecideSpec) -> str:
    """A class that is known already keeps its own spelling."""
    text = typed_text(spec.kind, spec.text)
    if spec.kind in ("sensor", "note"):
        return text
    decisions = labels.decisions(workspace, spec.asset_id).values()
    classes = versions.classes_of(workspace, assets.asset_with(workspace, spec.asset_id).model_id)
    classes += [own.text for own in decisions if own.kind == "class"]
    if spec.kind == "class":
        return next((name for name in classes if class_key(name) == class_key(text)), text)
    known = versions.versions_of(workspace, spec.asset_id)
    alone = (own.classes[0] for own in known if len(own.classes) == 1 and own.classes[0] in classes)
    return next(chain(filter(means_normal, classes), alone), tr("Normal"))


def decide(spec: DecideSpec, context: Context) -> tuple[Decision, int]:
    """With the number of its events."""
    who, ids = journal.name_of(spec.who), spec.event_ids
    if not len(ids):
        raise InputError(tr("Choose some events first."))
    with Workspace(spec.workspace) as workspace, workspace.transaction():
        text = _text(workspace, spec)
        number = labels.add_decision(workspace, spec.asset_id, who, spec.kind, text, np.sort(ids))
        decision = labels.decisions(workspace, spec.asset_id)[number]
        count = labels.count_under(workspace, decision)
        if count < len(ids) and (strays := set(ids) - {*labels.events_under(workspace, decision)}):
            raise InputError(tr("The asset has no event {number}.", number=min(strays)))
        action = "noted" if spec.kind == "note" else "labelled"
        journal.note(workspace, who, action, spec.asset_id, f"{count} × {spec.kind} {text}")
    return decision, count


def undo(spec: UndoSpec, context: Context) -> tuple[Decision, int]:
    """The asset's latest decision."""
    with Workspace(spec.workspace) as workspace, workspace.transaction():
        if not (decisions := labels.decisions(workspace, spec.asset_id)):
            raise InputError(tr("There is nothing to undo."))
        decision = decisions.popitem()[1]
        count = labels.count_under(workspace, decision)
        labels.remove_decision(workspace, decision)
        journal.note(
            workspace,
            spec.who,
            "undone",
            spec.asset_id,
            f"{count} × {decision.kind} {decision.text}",
        )
    return decision, count
