"""Both views of one set of traits, put on a common scale by cross-validation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.context import Context
from faultlens.core.text import tr
from faultlens.vibration.calibration import fit_sharpness, probabilities
from faultlens.vibration.signature.allowance import WEIGHTS, Allowance
from faultlens.vibration.signature.cells import Cells
from faultlens.vibration.signature.covariance import least_by_class, squared_distances
from faultlens.vibration.signature.drift import Drift, left_out_distances
from faultlens.vibration.signature.tight import Ruler, Tight
from faultlens.vibration.split import FOLDS, groups_of

_BLOCK_ROWS = 2048
_EXCESS_PER_STEP = 2.0


class Lesson(NamedTuple):
    """Traits of the examples, and after them those of windows that overlap two examples."""

    rows: Floats
    halves: Integers  # rows x 2: the examples that each row is cut from
    cells: Cells
    folds: Integers  # of the examples
    rpm: Floats


class Distances(NamedTuple):
    unlikelihood: Floats  # rows x classes, in the tight view
    cell: Integers  # the likeliest
    strangeness: Floats  # in that cell
    nearest: Floats  # rows x classes, in the wide view
    off_path: Floats


class Judgement(NamedTuple):
    """`steps` is 0 for a typical known window, and 1 at the edge of the known ones."""

    label: Integers
    confidence: Floats
    steps: Floats
    tight_steps: Floats
    tight_label: Integers


def _fit_views(lesson: Lesson, views: Integers, without_fold: int) -> tuple[Tight, Drift]:
    cells, kept = lesson.cells, (lesson.folds[lesson.halves] != without_fold).all(1)
    rows, of_row = lesson.rows[kept], cells.of_window[lesson.halves[kept, 0]]
    windows = np.bincount(cells.of_window[lesson.folds != without_fold])
    return Tight.fit(rows, of_row, windows, views), Drift.fit(rows, of_row, cells.labels, views)


def _measure(tight: Tight, drift: Drift, rows: Floats) -> Distances:
    by_cell = tight.unlikelihood(rows)
    by_class, cell = least_by_class(by_cell, drift.labels), by_cell.argmin(1)
    return Distances(by_class, cell, tight.strangeness(rows, cell), *drift.measure(rows))


def _cross_validated(lesson: Lesson, views: Integers, context: Context) -> tuple[Distances, Floats]:
    """Each example as the other folds see it, and its strangeness in its own cell."""
    parts = []
    for fold, tested in enumerate(groups_of(lesson.folds)):
        context.progress(fold / FOLDS, tr("Testing on examples that are held out"))
        tight, drift = _fit_views(lesson, views, fold)
        for block in np.array_split(tested, 1 + len(tested) // _BLOCK_ROWS):
            context.check()
            rows, own = lesson.rows[block], lesson.cells.of_window[block]
            parts.append((*_measure(tight, drift, rows), tight.strangeness(rows, own)))
    back = np.argsort(np.argsort(lesson.folds, kind="stable"))
    *measured, in_own = (np.concatenate(column)[back] for column in zip(*parts, strict=True))
    return Distances(*measured), in_own


def _own_medians(table: Floats, groups: Integers) -> Floats:
    """For each group that occurs, the median of its own column over its own rows."""
    return np.array([np.median(table[own, groups[own[0]]]) for own in groups_of(groups)])


@dataclass(frozen=True)
class Bank:
    centre: Floats
    tight: Tight
    drift: Drift
    allowance: Allowance
    ruler: Ruler
    sharpness: Floats  # of the confidence, in the tight view and in the wide one

    @classmethod
    def fit(cls, lesson: Lesson, views: Integers, context: Context) -> tuple["Bank", Judgement]:
        """The bank learns from every example. Each is judged by a fold that did not learn it."""
        centre = lesson.rows.mean(0, dtype=np.float64).astype(np.float32)
        lesson = lesson._replace(rows=lesson.rows - centre)
        cells, labels = lesson.cells, lesson.cells.labels[lesson.cells.of_window]
        held, in_own = _cross_validated(lesson, views, context.part(0, 0.6))

        context.progress(0.6, tr("Learning how each class drifts"))
        examples = lesson.rows[: len(labels)]
        telling, left_out = left_out_distances(examples, cells.of_window, cells.labels, views)
        usual = _own_medians(held.nearest, labels)
        drifts = np.zeros(len(usual))
        if telling.any():
            drifting = np.unique(labels[telling])
            own = (_own_medians(left_out, labels[telling]) - usual[drifting]).clip(1e-6)
            drifts[:] = np.median(own)  # a class met at one point only drifts as the others do
            drifts[drifting] = own
        speeds = cells.speeds(lesson.rpm)
        allowance = Allowance(
            usual, _own_medians(held.off_path, labels), drifts, cells.labels, speeds, WEIGHTS
        )

        wide = (left_out, labels[telling]) if telling.any() else (held.nearest, labels)
        bank = cls(
            centre,
            *_fit_views(lesson, views, without_fold=-1),
            allowance,
            Ruler.fit(in_own, cells.of_window, held.strangeness, held.cell),
            np.array([fit_sharpness(held.unlikelihood, labels), fit_sharpness(*wide)]),
        )
        return bank, bank.weigh(held, lesson.rpm)

    def measure(self, rows: Floats) -> Distances:
        return _measure(self.tight, self.drift, rows - self.centre)

    def without_gain(self, rows: Floats, is_level: Flags) -> Floats:
        """Each row, turned up or down to the cell that it would then be nearest to."""
        upward = self.drift.whitener[is_level].sum(0)
        length = float(np.linalg.norm(upward))
        points = (rows - self.centre) @ self.drift.whitener
        along = ((points @ upward)[:, None] - self.drift.means @ upward) / length
        nearest = (squared_distances(points, self.drift.means) - np.square(along)).argmin(1)
        return np.asarray(rows - along[np.arange(len(rows)), nearest, None] / length * is_level)

    def weigh(self, measured: Distances, rpm: Floats) -> Judgement:
        """A window is as strange as the kinder of the two views finds it."""
        tight = self.ruler.steps(measured.strangeness, measured.cell)
        tight_label = measured.unlikelihood.argmin(1)
        excess = self.allowance.excess(measured.nearest, measured.off_path, tight_label, rpm)
        beyond = np.abs(excess) / _EXCESS_PER_STEP
        # However well the wide view likes a window, it never makes it look typical.
        wide = np.where(excess < 0, 1 / (1 + beyond), 1 + beyond)
        is_wide = (tight > np.maximum(wide, 1))[:, None]
        distances = np.where(is_wide, measured.nearest, measured.unlikelihood)
        confidence = probabilities(distances, self.sharpness[is_wide.astype(int)]).max(1)
        return Judgement(
            distances.argmin(1), confidence, np.minimum(tight, wide), tight, tight_label
        )
