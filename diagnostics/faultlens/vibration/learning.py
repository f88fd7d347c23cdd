"""From labelled windows to a model whose threshold was set on data that it never learnt from."""

import math
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from faultlens import __version__
from faultlens.core.arrays import Floats, Integers
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.examples import Examples, fingerprints
from faultlens.core.limits import MIN_CLASS_WINDOWS
from faultlens.core.manifest import ClassSummary, Expectation, Manifest, Model
from faultlens.core.recipe import Recipe
from faultlens.core.text import tr
from faultlens.vibration.split import split
from faultlens.vibration.vae.detector import VaeDetector
from faultlens.vibration.vae.presets import PRESETS

_HELD_OUT_SHARE = 0.25
_FEWEST_TO_FIT = 6
_AMPLE_WINDOWS, _AMPLE_SAMPLES = 2000, 2**27
_MOST_HOPS = 16
# Rounding differs a little with batch size, and must not flip a window that set the threshold.
_ROUNDING_MARGIN = 1e-3


def require_windows(examples: Examples, fewest: int, window_s: float) -> None:
    for name, count in zip(examples.class_names, examples.counts(), strict=True):
        if count < fewest:
            raise InputError(
                tr(
                    "the class “{name}” is too small to fit: it has {count} usable windows of "
                    "{seconds:g} s, and needs {fewest}. Add examples, or use a shorter window.",
                    name=name,
                    count=count,
                    seconds=window_s,
                    fewest=fewest,
                )
            )


def _with_overlaps(examples: Examples) -> tuple[Floats, Integers]:
    """Small classes gain windows that lie across each two that touch, to curb memorising."""
    windows, origins = examples.windows, examples.origins
    size = windows.shape[-1]
    order = np.lexsort((origins.starts, origins.channels, origins.sources, origins.labels))
    early, late = origins[order[:-1]], origins[order[1:]]
    touching = late.starts - early.starts == size
    for key in ("sources", "channels", "records", "labels"):
        touching &= getattr(early, key) == getattr(late, key)
    ample = min(_AMPLE_WINDOWS, _AMPLE_SAMPLES // windows[0].size // len(examples.class_names))
    parts, labels = [windows], [origins.labels]
    for label, count in enumerate(examples.counts()):
        pairs = np.flatnonzero(touching & (early.labels == label))
        hops = min(_MOST_HOPS, ample // count)
        for cut in (size * hop // hops for hop in range(1, hops)):
            halves = windows[order[pairs], :, cut:], windows[order[pairs + 1], :, :cut]
            parts.append(np.concatenate(halves, -1))
            labels.append(np.full(len(pairs), label))
    return np.concatenate(parts), np.concatenate(labels)


def calibrate(held_out_novelty: Floats, false_unknown_rate: float) -> float:
    """The conformal quantile: fresh known windows exceed it at no more than the given rate."""
    rank = math.ceil((len(held_out_novelty) + 1) * (1 - false_unknown_rate) - 1e-9)
    return float(np.sort(held_out_novelty)[min(rank, len(held_out_novelty)) - 1]) + _ROUNDING_MARGIN


def learn(examples: Examples, expects: Expectation, recipe: Recipe, context: Context) -> Model:
    require_windows(examples, MIN_CLASS_WINDOWS, expects.window_s)
    kept, held = split(examples.origins, expects.window_samples, _HELD_OUT_SHARE, recipe.seed)
    fitted, held_out = examples[kept], examples[held]
    for label, name in enumerate(examples.class_names):
        if fitted.counts()[label] < _FEWEST_TO_FIT or not held_out.counts()[label]:
            raise InputError(
                tr(
                    "the class “{name}” is too small to fit: it comes from too few moments for "
                    "some to be held out. Add examples from other times.",
                    name=name,
                )
            )
    held_count = len(held_out.origins)
    if (held_count + 1) * recipe.false_unknown_rate < 1:
        context.notice(
            tr(
                "Only {count} windows could be held out, so about {share:.0%} of known windows "
                "will be called unknown. More examples will lower that.",
                count=held_count,
                share=1 / (held_count + 1),
            )
        )

    preset = PRESETS[recipe.preset]
    windows, labels = _with_overlaps(fitted)
    preset = replace(preset, steps=recipe.steps or preset.steps_for(len(labels)))
    detector = VaeDetector.fit(windows, labels, preset, recipe.seed, context)
    scores = detector.score(held_out.windows, context)
    threshold = calibrate(scores.novelty, recipe.false_unknown_rate)
    right = (scores.label == held_out.origins.labels) & (scores.novelty <= threshold)
    conditions = (examples.condition_names[i] for i in np.unique(examples.origins.conditions))
    manifest = Manifest(
        preset=recipe.preset,
        network=preset.network,
        expects=expects,
        classes=tuple(
            ClassSummary(
                name=name,
                fitted_windows=int(fitted.counts()[label]),
                held_out_windows=int(held_out.counts()[label]),
                held_out_named_rightly=float(right[held_out.origins.labels == label].mean()),
            )
            for label, name in enumerate(examples.class_names)
        ),
        conditions=tuple(filter(None, conditions)),
        threshold=threshold,
        calibrated_threshold=threshold,
        false_unknown_rate=recipe.false_unknown_rate,
        seed=recipe.seed,
        steps=preset.steps,
        simulated=examples.simulated,
        trained_at=datetime.now(UTC).replace(microsecond=0),
        trained_with=__version__,
    )
    evidence = {
        "held_out_novelty": np.sort(scores.novelty),
        "fingerprints": np.unique(fingerprints(examples.windows)),
    }
    return Model(manifest, detector.arrays() | evidence)
