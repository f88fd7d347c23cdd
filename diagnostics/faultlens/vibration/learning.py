"""From labelled windows to a model whose threshold was set on data that it never learnt from."""

from datetime import UTC, datetime

import numpy as np

from faultlens import __version__
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.examples import Examples
from faultlens.core.limits import FEWEST_CLASS_WINDOWS, FEWEST_CLASSES, SETTLED_CLASS_MOMENTS
from faultlens.core.manifest import ClassSummary, Expectation, Manifest, Model
from faultlens.core.recipe import Recipe
from faultlens.core.speeds import learnt_speeds
from faultlens.core.text import tr
from faultlens.vibration.exemplars import exemplar_arrays
from faultlens.vibration.kept_examples import packed
from faultlens.vibration.methods import detector_class
from faultlens.vibration.scores import Fitted
from faultlens.vibration.split import FOLDS, moments_in, too_few_moments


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


def _moments_by_class(examples: Examples) -> list[int]:
    origins = examples.origins
    return [moments_in(origins[origins.labels == n]) for n in range(len(examples.class_names))]


def _check(examples: Examples, expects: Expectation, method: str) -> None:
    if len(examples.class_names) < FEWEST_CLASSES[method]:
        raise InputError(
            tr(
                "has one class, and the ensemble needs two: with one, its members cannot "
                "disagree. Use the default method."
            )
        )
    require_windows(examples, FEWEST_CLASS_WINDOWS[method], expects.window_s)
    for name, moments in zip(examples.class_names, _moments_by_class(examples), strict=True):
        if method == "signature" and moments < FOLDS:
            raise too_few_moments(name)


def _summaries(examples: Examples, fitted: Fitted) -> tuple[ClassSummary, ...]:
    labels = examples.origins.labels
    held = labels[fitted.held_out]
    right = (fitted.scores.label == held) & (fitted.scores.novelty <= fitted.threshold)
    return tuple(
        ClassSummary(
            name=examples.class_names[label],
            fitted_windows=int((labels[fitted.learnt] == label).sum()),
            held_out_windows=int((held == label).sum()),
            held_out_named_rightly=float(right[held == label].mean()),
            provisional=moments < SETTLED_CLASS_MOMENTS,
        )
        for label, moments in enumerate(_moments_by_class(examples))
    )


def _note_unmet_wishes(recipe: Recipe, held_count: int, context: Context) -> None:
    method = recipe.chosen_method
    if method == "signature" and recipe.steps:
        context.notice(tr("The default method has no training steps, so their number is ignored."))
    if method == "ensemble":
        if recipe.false_unknown_rate != Recipe.false_unknown_rate:
            context.notice(
                tr("The ensemble's threshold is Q3 + 1.5 IQR, whatever the false-unknown rate.")
            )
    elif (held_count + 1) * recipe.false_unknown_rate < 1:
        context.notice(
            tr(
                "Only {count} windows could be held out, so up to {share:.0%} of known windows "
                "may be called unknown. More examples will lower that.",
                count=held_count,
                share=1 / (held_count + 1),
            )
        )


def learn(examples: Examples, expects: Expectation, recipe: Recipe, context: Context) -> Model:
    method = recipe.chosen_method
    _check(examples, expects, method)
    fitted = detector_class(method).fit(examples, expects, recipe, context)
    _note_unmet_wishes(recipe, int(fitted.held_out.sum()), context)
    conditions = (examples.condition_names[i] for i in np.unique(examples.origins.conditions))
    manifest = Manifest.model_validate(
        {
            "method": method,
            "expects": expects,
            "classes": _summaries(examples, fitted),
            "conditions": tuple(filter(None, conditions)),
            "speeds_rpm": learnt_speeds(examples.rpm),
            "threshold": fitted.threshold,
            "calibrated_threshold": fitted.threshold,
            "false_unknown_rate": recipe.false_unknown_rate,
            "seed": recipe.seed,
            "simulated": examples.simulated,
            "trained_at": datetime.now(UTC).replace(microsecond=0),
            "trained_with": __version__,
            **fitted.settings,
        }
    )
    order = np.argsort(fitted.scores.novelty, kind="stable")
    evidence = {
        "held_out_novelty": fitted.scores.novelty[order],
        "held_out_labels": examples.origins.labels[fitted.held_out][order].astype(np.int16),
        "held_out_predicted": fitted.scores.label[order].astype(np.int16),
        "held_out_confidence": fitted.scores.confidence[order].astype(np.float32),
        "fingerprints": np.unique(examples.marks),
    }
    exemplars = exemplar_arrays(examples, expects, context)
    return Model(
        manifest,
        fitted.detector.arrays() | evidence | exemplars,
        packed(examples) if recipe.keeps_examples else None,
    )
