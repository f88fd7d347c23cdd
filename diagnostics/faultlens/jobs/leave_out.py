"""Train afresh without one class or one condition, and test on what was left out."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np

from faultlens.core.arrays import Flags, Integers, evenly_picked
from faultlens.core.card import Outcome, Study
from faultlens.core.context import Context
from faultlens.core.errors import InputError, not_allowed
from faultlens.core.examples import Examples
from faultlens.core.limits import FEWEST_CLASSES
from faultlens.core.manifest import Expectation
from faultlens.core.metrics import outcome
from faultlens.core.recipe import Recipe
from faultlens.core.speeds import speed_groups
from faultlens.core.text import tr
from faultlens.vibration.split import split

TEST_SHARE = 0.25
_MOST_SPEEDS = 8
_NOTHING, _CLASS, _CONDITION = range(3)


@dataclass(frozen=True)
class _Turn:
    kind: int
    name: str
    learnt: Flags
    tested: Flags


def _some(values: Integers, most: int) -> list[int]:
    """Spread evenly over those that occur."""
    return list(evenly_picked(np.unique(values), most))


def _operating_points(examples: Examples) -> tuple[Integers, bool]:
    """And whether speeds stand for them, because the labels name no conditions."""
    by_speed = len(np.unique(conditions := examples.origins.conditions)) == 1
    return speed_groups(examples.rpm, _MOST_SPEEDS) if by_speed else conditions, by_speed


def _condition_turns(examples: Examples, most: int) -> Iterator[_Turn]:
    (points, by_speed), rpm = _operating_points(examples), examples.rpm
    for point in _some(points, most) if len(np.unique(points)) > 1 else ():
        own = points == point
        if by_speed:
            name = "" if np.isnan(rpm[own]).any() else f"{np.median(rpm[own]):g} rpm"
        else:
            name = examples.condition_names[point]
        yield _Turn(_CONDITION, name or tr("(not stated)"), ~own, own)


def _turns(
    examples: Examples, expects: Expectation, recipe: Recipe, most: int, with_all: bool
) -> Iterator[_Turn]:
    labels = examples.origins.labels
    kept, test = split(examples.origins, expects.window_samples, TEST_SHARE, recipe.seed)
    if with_all:
        yield _Turn(_NOTHING, tr("nothing"), kept, test)
    if len(np.unique(labels)) > FEWEST_CLASSES[recipe.chosen_method]:
        for label in _some(labels, most):
            own = labels == label
            yield _Turn(_CLASS, examples.class_names[label], kept & ~own, test | own)
    yield from _condition_turns(examples, most)


def _skipped(turn: _Turn, cause: str) -> str:
    return tr(
        "Leaving out {name}, what is left to learn will not do: {cause}",
        name=turn.name,
        cause=cause,
    )


def study(
    examples: Examples,
    expects: Expectation,
    recipe: Recipe,
    context: Context,
    *,
    most_turns: int,
    with_all: bool = False,
) -> Study:
    """At most `most_turns` classes, and as many conditions. `with_all` also leaves nothing out."""
    from faultlens.vibration.judge import Judge  # slow to import
    from faultlens.vibration.learning import learn
    from faultlens.vibration.methods import detector_class

    if most_turns < 1:
        raise not_allowed("turns", most_turns, "> 0")
    detector_class(recipe.chosen_method)  # its import is no part of the time that it takes
    turns = list(_turns(examples, expects, recipe, most_turns, with_all))
    outcomes: dict[int, list[Outcome]] = {_NOTHING: [], _CLASS: [], _CONDITION: []}
    skipped, training_s, speeds = [], [], []
    for index, turn in enumerate(turns):
        step = context.step(index, len(turns)).as_one(tr("Leaving out {name}", name=turn.name))
        tested, began = examples[turn.tested], time.perf_counter()
        try:
            if not len(tested.origins):
                raise InputError(tr("it leaves too few windows to test on."))
            model = learn(examples[turn.learnt].without_empty_classes(), expects, recipe, step)
        except InputError as error:
            skipped.append(_skipped(turn, str(error)))
            continue
        training_s.append(time.perf_counter() - began)
        judge, began = Judge(model), time.perf_counter()
        trial = judge.test(tested, step)
        speeds.append(len(trial.labels) / (time.perf_counter() - began))
        if result := outcome(turn.name, trial):
            outcomes[turn.kind].append(result)
        else:
            skipped.append(_skipped(turn, tr("it leaves no learnt class to test.")))
    return Study(
        method=recipe.chosen_method,
        classes=len(np.unique(examples.origins.labels)),
        conditions=len(np.unique(_operating_points(examples)[0])),
        nothing_left_out=next(iter(outcomes[_NOTHING]), None),
        by_class=tuple(outcomes[_CLASS]),
        by_condition=tuple(outcomes[_CONDITION]),
        skipped=tuple(skipped),
        training_s=median(training_s) if training_s else None,
        windows_per_s=median(speeds) if speeds else None,
    )
