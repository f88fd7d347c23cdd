"""What a run of the published gas method finds."""

from dataclasses import dataclass
from typing import Literal

from faultlens.core.arrays import Flags, Floats, Integers

PresetName = Literal["best", "paper"]
REMEDIES = ("none", "wgan_gp", "smote", "class_weights")  # for scarce classes


@dataclass(frozen=True)
class TrainingSet:
    gases: Floats  # rows x KEY_GASES
    labels: Integers  # places in CLASSES
    generated: Flags


@dataclass(frozen=True)
class Run:
    """One seed's split, and what each remedy made of it."""

    seed: int
    training: TrainingSet  # with the WGAN-GP's rows
    tested: Integers  # places among the cases, which are all real
    gases: Floats  # of those
    labels: Integers
    answers: Integers  # REMEDIES x tested
    test_errors: Floats  # for each of REMEDIES, mean squared
    error_curves: Floats  # REMEDIES x epochs, the same on the training set


@dataclass(frozen=True)
class Estimate:
    """With its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Score:
    remedy: str
    accuracy: Estimate
    gain: Estimate | None  # over no remedy, seed by seed; None for that itself, or with one seed
    test_error: float


@dataclass(frozen=True)
class Study:
    preset: PresetName
    classes: tuple[int, ...]  # places in CLASSES
    runs: tuple[Run, ...]
    scores: tuple[Score, ...]  # for each of REMEDIES
    confusion: Integers  # REMEDIES x true CLASSES x answers, over all the runs
    mapped: Integers  # rows of the first run's training set
    map_points: Floats  # their places by t-SNE
