"""The next version of a model, and how it compares with the last."""

from dataclasses import replace

import numpy as np

from faultlens.core.arrays import Flags, Floats
from faultlens.core.change import Change, ClassChange, Outcome, Side
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.examples import Examples
from faultlens.core.labels import class_key
from faultlens.core.manifest import Expectation, Model
from faultlens.core.recipe import Recipe
from faultlens.core.rejection import Trial
from faultlens.core.text import listed, tr
from faultlens.vibration.judge import Judge
from faultlens.vibration.kept_examples import unpacked
from faultlens.vibration.learning import learn

_CURVE_POINTS = 300


def examples_of(model: Model, most_of_a_class: int | None = None) -> Examples | None:
    try:
        examples = (
            unpacked(model.kept, model.manifest.simulated, most_of_a_class) if model.kept else None
        )
        expects = model.manifest.expects
        shape = expects.channels, expects.window_samples
        if examples and (
            examples.windows.shape != (len(examples.rpm), *shape) or not examples.counts().all()
        ):
            raise ValueError("they do not fit the manifest")
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(tr("the examples in the model are damaged.")) from error
    return examples


def _with_the_old(base: Model, fresh: Examples) -> Examples:
    """A window that is labelled again takes its new label."""
    if kept := examples_of(base):
        return kept[~np.isin(kept.marks, fresh.marks)].joined(fresh).without_empty_classes()
    given = set(map(class_key, fresh.class_names))
    if missing := [name for name in base.manifest.class_names if class_key(name) not in given]:
        raise InputError(
            tr(
                "keeps no examples, so it would forget {names}. Label those classes too, or "
                "train it again with this version of FaultLens.",
                names=listed(missing[:10]),
            )
        )
    return fresh


def taught(
    base: Model | None, fresh: Examples, expects: Expectation, recipe: Recipe, context: Context
) -> Model:
    examples = _with_the_old(base, fresh) if base else fresh
    model = learn(examples, expects, replace(recipe, gives_leeway=True), context)
    known = np.union1d(model.fingerprints, base.fingerprints) if base else model.fingerprints
    return replace(model, arrays=model.arrays | {"fingerprints": known})


def _held_out(model: Model) -> Trial | None:
    manifest = model.manifest
    if manifest.format_version == 1:
        return None
    labels, predicted, confidence = model.held_out_answers
    names, novelty = manifest.class_names, model.held_out_novelty
    about = manifest.threshold, manifest.simulated
    return Trial(names, names, *about, labels, predicted, novelty, manifest.method, confidence)


def _rows_of(trial: Trial, name: str) -> Flags:
    return np.array([class_key(own) == class_key(name) for own in trial.class_names])[trial.labels]


def _outcome(trials: list[Trial], name: str) -> Outcome | None:
    results = [r for t in trials for r in t[_rows_of(t, name)].class_results(t.threshold)]
    if not (weights := [result.windows for result in results]):
        return None
    right, unknown = np.average([(r.named_rightly or 0, r.rejected) for r in results], 0, weights)
    return Outcome(windows=sum(weights), named_rightly=right, called_unknown=unknown)


def _side(trials: list[Trial]) -> Side:
    parts: dict[str, list[Floats]] = {}
    for group in (group for trial in trials for group in trial.groups):
        parts.setdefault(group.unknown_class or "", []).append(group.sorted_novelty)
    ranks = np.linspace(0, 1, _CURVE_POINTS)
    novelty = {
        name: tuple(np.quantile(np.concatenate(own), ranks, method="nearest").tolist())
        for name, own in parts.items()
    }
    return Side(method=trials[0].method, threshold=trials[0].threshold, novelty=novelty)


def compared(old: Model | None, new: Model, fresh: Examples, context: Context) -> Change:
    """The old model's own held-out windows, with those that it never met, against the new's."""
    before = list(filter(None, [_held_out(old) if old else None]))
    unmet = fresh[~np.isin(fresh.marks, old.fingerprints)] if old else fresh
    if old and len(unmet.origins):
        before.append(Judge(old).test(unmet, context))
    after = list(filter(None, [_held_out(new)]))
    old_names = set(map(class_key, old.manifest.class_names if old else ()))
    counts = dict(zip(map(class_key, unmet.class_names), unmet.counts().tolist(), strict=True))
    classes = [
        {
            "name": name,
            "is_new": class_key(name) not in old_names,
            "fresh_windows": counts.get(class_key(name), 0),
            "old": _outcome(before, name),
            "new": _outcome(after, name),
        }
        for name in new.manifest.class_names
    ]
    return Change(
        classes=tuple(map(ClassChange.model_validate, classes)),
        old=_side(before) if before else None,
        new=_side(after),
        simulated=new.manifest.simulated,
    )
