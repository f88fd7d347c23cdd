"""What a version makes of events that were stored before it. Their own verdicts stay."""

from contextlib import suppress

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.events import Event
from faultlens.core.manifest import Model
from faultlens.core.text import tr
from faultlens.jobs.models import judge_of
from faultlens.jobs.review.event_examples import judged_windows
from faultlens.store.workspace import events, versions
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.labels import WAITING
from faultlens.vibration.judge import Judge

_AT_A_TIME = 64


def opinions(
    model: Model, judge: Judge, found: list[tuple[Event, Floats]]
) -> list[tuple[int, bool]]:
    """For each event with its windows: the nearest class, and whether most windows pass."""
    counts = [len(windows) for _, windows in found]
    rpm = np.repeat([event.rpm or np.nan for event, _ in found], counts)
    scores = judge.detector.score(np.concatenate([own for _, own in found]), rpm, Context())
    cuts = np.cumsum(counts)[:-1]
    return [
        (int(np.bincount(label).argmax()), bool(np.median(novelty) <= model.manifest.threshold))
        for label, novelty in zip(
            np.split(scores.label, cuts), np.split(scores.novelty, cuts), strict=True
        )
    ]


def recognise(workspace: Workspace, asset_id: int, model_id: int, context: Context) -> int:
    """Notes the waiting events that this version knows, and returns how many there were."""
    query = f"""SELECT id FROM events JOIN waveforms ON event_id = id
        WHERE asset_id = ?1 AND model_id IS NOT ?2 AND {WAITING}"""
    ids, count = [row[0] for row in workspace.each(query, asset_id, model_id)], 0
    if not ids:
        return 0
    name, model = versions.model_with(workspace, model_id)
    judge, manifest = judge_of(model, name), model.manifest
    for first in range(0, len(ids), _AT_A_TIME):
        context.progress(first / len(ids), tr("Going through the queue"))
        found = {}
        for event_id in ids[first : first + _AT_A_TIME]:
            with suppress(InputError):  # it is clipped, or of another signal, and so stays
                if capture := events.capture_of(workspace, event_id):
                    event = events.required_event(workspace, event_id).event
                    found[event_id] = (
                        event,
                        judged_windows(event, capture, manifest.expects).windows,
                    )
        verdicts = opinions(model, judge, list(found.values())) if found else []
        known = [
            (model_id, event_id, manifest.class_names[label])
            for event_id, (label, passes) in zip(found, verdicts, strict=True)
            if passes
        ]
        with workspace.transaction():
            workspace.run_many("REPLACE INTO recognised VALUES (?, ?, ?)", known)
        count += len(known)
    return count
