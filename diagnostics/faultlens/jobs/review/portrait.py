"""What a group of events is like: its typical one, against the nearest class and on the map."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.events import Capture, Event, StoredEvent
from faultlens.core.manifest import Model
from faultlens.core.reasons import BandSpectrum
from faultlens.store.workspace import assets, events, labels, versions
from faultlens.store.workspace.database import Workspace
from faultlens.store.workspace.labels import Decision

MAPPED_EVENTS, _MAPPED_EXAMPLES = 30, 40


@dataclass(frozen=True)
class PortraitSpec:
    workspace: Path
    event_ids: Sequence[int]  # the most typical first


@dataclass(frozen=True)
class Portrait:
    stored: StoredEvent
    capture: Capture | None
    decisions: list[Decision]
    spectrum: BandSpectrum | None = None
    nearest: str = ""
    places: dict[str, Floats] | None = None  # by class; "" holds these events
    is_known_now: bool = False  # to the version in use


def spectrum_of(
    event: Event, capture: Capture, model: Model | None
) -> tuple[BandSpectrum, str, bool]:
    """Against the class that the model finds nearest, which is returned with whether it passes."""
    from faultlens.jobs.review.event_examples import expectation_of, judged_windows
    from faultlens.jobs.review.recognise import opinions
    from faultlens.vibration.exemplars import Exemplars, band_edges_hz, band_levels_db
    from faultlens.vibration.judge import Judge  # slow to import

    expects = model.manifest.expects if model else expectation_of(event, capture)
    own = judged_windows(event, capture, expects)
    levels_db, likeness, nearest = band_levels_db(own.windows, expects).mean(0), None, ""
    passes = False
    if model:
        ((label, passes),) = opinions(model, Judge(model), [(event, own.windows)])
        exemplars, nearest = Exemplars.load(model), model.manifest.class_names[label]
        likeness = exemplars.likeness(levels_db, label) if exemplars else None
    names = (
        (capture.names[own.channels[0] - capture.first_channel],)
        if expects.per_channel
        else capture.names
    )
    return (
        BandSpectrum(
            expects.unit or event.unit, names, band_edges_hz(expects), levels_db, likeness
        ),
        nearest,
        passes,
    )


def _places(
    model: Model, found: list[tuple[Event, Capture]], context: Context
) -> dict[str, Floats] | None:
    """The model's latent space, along the two directions that part these groups most."""
    from faultlens.jobs.review.event_examples import judged_windows
    from faultlens.vibration.judge import Judge
    from faultlens.vibration.teaching import examples_of

    if not (examples := examples_of(model, _MAPPED_EXAMPLES)):
        return None
    windows = {
        name: examples.windows[examples.origins.labels == n]
        for n, name in enumerate(examples.class_names)
    }
    own = []
    for event, capture in found:
        with suppress(InputError):
            own.append(judged_windows(event, capture, model.manifest.expects).windows)
    windows[""] = np.concatenate(own)[:: 1 + sum(map(len, own)) // 100]
    detector = Judge(model).detector
    points = {
        name: detector.embed(each, np.full(len(each), np.nan), context)
        for name, each in windows.items()
    }
    centre = np.mean([each.mean(0) for each in points.values()], 0)
    spread = [
        (0.8 * each.mean(0) + 0.2 * each - centre) / np.sqrt(len(each)) for each in points.values()
    ]
    axes = np.linalg.svd(np.concatenate(spread), full_matrices=False)[2][:2].T
    return {name: (each - centre) @ axes for name, each in points.items()}


def portrait(spec: PortraitSpec, context: Context) -> Portrait:
    """Emits it first without the model's part, which takes longer."""
    with Workspace(spec.workspace) as workspace, workspace.transaction(writes=False):
        ids = events.with_waveforms(workspace, spec.event_ids, MAPPED_EVENTS) or spec.event_ids[:1]
        found = [
            (events.required_event(workspace, int(own)), events.capture_of(workspace, int(own)))
            for own in ids
        ]
        stored = found[0][0]
        context.emit(
            first := Portrait(stored, found[0][1], labels.decisions_on(workspace, stored.id))
        )
        model_id = assets.asset_with(workspace, stored.asset_id).model_id
        model = (
            versions.model_with(workspace, model_id, with_examples=True)[1] if model_id else None
        )
    if not first.capture:
        return first
    context.check()
    try:
        spectrum, nearest, passes = spectrum_of(stored.event, first.capture, model)
    except InputError:  # it is clipped, or the model is for another signal
        return first
    whole = [(own.event, capture) for own, capture in found if capture]
    return replace(
        first,
        spectrum=spectrum,
        nearest=nearest,
        is_known_now=passes,
        places=_places(model, whole, context) if model else None,
    )


def play_event(given: tuple[Event, Capture], context: Context) -> None:
    """Its strongest channel. A burst is over so soon that it is played three times."""
    from faultlens.jobs.analysis.listen import at_device_rate, play

    event, capture = given
    own = np.ma.masked_invalid(capture.samples[:, event.channel - capture.first_channel]).ravel()
    samples = (own - own.mean()).filled(0)
    if event.kind == "burst":
        samples = np.tile(np.pad(samples, (0, min(2**20, round(0.3 * capture.sample_rate_hz)))), 3)
    play(lambda device_hz: at_device_rate(samples, capture.sample_rate_hz, device_hz), context)
