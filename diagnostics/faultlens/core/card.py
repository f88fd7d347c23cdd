"""A model's report card, and the studies in which a class or a condition is left out."""

from typing import Literal

from faultlens.core.manifest import Frozen, Manifest
from faultlens.core.recipe import Recipe


class Roc(Frozen):
    """Shares called unknown as the threshold falls: of known windows, and of unknown ones."""

    name: str
    false_unknown: tuple[float, ...]
    caught: tuple[float, ...]
    area: float


class Disagreement(Frozen):
    """The share of pairs of an ensemble's members that name different classes."""

    known: float | None
    unknown: float | None


class Outcome(Frozen):
    """One test, at the model's own threshold."""

    left_out: str
    known_windows: int
    named_rightly: float
    false_unknown: float
    unknown_windows: int
    caught: float | None
    roc: Roc | None
    disagreement: Disagreement | None


class Study(Frozen):
    """A method trained afresh for each thing that is left out."""

    method: str
    classes: int  # that there were, of which some or all were left out
    conditions: int
    nothing_left_out: Outcome | None
    by_class: tuple[Outcome, ...]
    by_condition: tuple[Outcome, ...]
    skipped: tuple[str, ...]  # why a turn could not be run
    training_s: float | None  # the median
    windows_per_s: float | None


class Comparison(Frozen):
    data: str
    simulated: bool
    recipe: Recipe
    studies: tuple[Study, ...]


class ConfusionRow(Frozen):
    name: str
    known: bool
    counts: tuple[int, ...]  # for each of the model's classes, and then for unknown


class Spread(Frozen):
    unknown_class: str | None
    novelty: tuple[float, ...]  # ascending; even quantiles, where there are many


class MapGroup(Frozen):
    name: str
    known: bool
    x: tuple[float, ...]
    y: tuple[float, ...]


class Card(Frozen):
    format_version: Literal[1] = 1
    manifest: Manifest
    data: str | None  # the name of the test data
    simulated: bool
    held_out_classes: tuple[str, ...]  # tested on what training held out, for want of fresh data
    learnt_windows: int  # counted though the model met them, if it kept no held-out scores
    confusion: tuple[ConfusionRow, ...]
    spreads: tuple[Spread, ...]
    rocs: tuple[Roc, ...]
    calibration_error: float | None
    disagreement: Disagreement | None
    latent_map: tuple[MapGroup, ...]
    study: Study | None
