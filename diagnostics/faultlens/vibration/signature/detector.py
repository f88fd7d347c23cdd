"""The trained method: from windows to a class, a confidence and a novelty."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from faultlens.core.arrays import Floats, Integers, blocks_of
from faultlens.core.context import Context
from faultlens.core.examples import Examples
from faultlens.core.manifest import Expectation, Model
from faultlens.core.recipe import Recipe
from faultlens.core.text import tr
from faultlens.signal.traits import Traits, View
from faultlens.vibration.calibration import ROUNDING_MARGIN, conformal_threshold
from faultlens.vibration.overlaps import overlaps
from faultlens.vibration.scores import Fitted, Scores
from faultlens.vibration.signature.bank import Bank, Judgement, Lesson
from faultlens.vibration.signature.cells import find_cells
from faultlens.vibration.signature.leeway import eased, fit_leeway
from faultlens.vibration.signature.loudness import MARGIN_DB, Loudness
from faultlens.vibration.signature.storage import flattened, rebuilt
from faultlens.vibration.split import folds_within

_HOPS = 3
_LOG_ODDS_PER_STEP = math.log(19)  # a typical window is at Ω = 0.5, and the edge at 0.95
_ALIKE_STEPS = 2.0
_BLOCK_ROWS, _BLOCK_SAMPLES = 512, 2**22
_PLAIN, _WITH_ORDERS, _LEEWAY = "plain", "with_orders", "class_leeway"


def _novelty(steps: Floats) -> Floats:
    """On the scale of the VAE's, so that Ω means the same for both."""
    return np.asarray(np.log1p(np.logaddexp(0, _LOG_ODDS_PER_STEP * steps)), np.float32)


def _blocks(rows: Integers, window_size: int) -> list[Integers]:
    return blocks_of(rows, min(_BLOCK_ROWS, _BLOCK_SAMPLES // window_size))


def _traits_for(expects: Expectation) -> Traits:
    return Traits(expects.channels, expects.window_samples, expects.sample_rate_hz)


def _lesson(examples: Examples, traits: Traits, context: Context) -> Lesson:
    rpm, every_row, parts = examples.rpm, np.arange(len(examples.origins)), []
    for block in _blocks(every_row, examples.windows[0].size):
        context.progress(float(block[0]) / len(rpm) / 2, tr("Listening to the examples"))
        parts.append(traits(examples.windows[block], rpm[block]))
    plain = np.concatenate(parts)[:, traits.without_orders]
    cells = find_cells(examples.origins, rpm, plain)
    halves = [np.stack([every_row, every_row], 1)]
    for windows, first, second in overlaps(examples, _HOPS):
        context.check()
        parts.append(traits(windows, rpm[first]))
        halves.append(np.stack([first, second], 1))
    folds = folds_within(cells.of_window, examples.origins)
    return Lesson(np.concatenate(parts), np.concatenate(halves), cells, folds, rpm)


def _threshold(bank: Bank, lesson: Lesson, held: Judgement, rate: float) -> float:
    """The wide view only ever lets more in, so the tight view alone keeps the rate.

    It must hold for the examples too: where they hardly vary, the folds' own differences show.
    """
    some = np.arange(len(lesson.rpm))[:: 1 + len(lesson.rpm) // _BLOCK_ROWS]
    learnt = bank.weigh(bank.measure(lesson.rows[some]), lesson.rpm[some])
    least = float(np.quantile(_novelty(learnt.tight_steps), 1 - rate)) + ROUNDING_MARGIN
    return max(conformal_threshold(_novelty(held.tight_steps), rate), least)


@dataclass(frozen=True)
class SignatureDetector:
    traits: Traits
    banks: dict[str, Bank]  # the one with orders only if every example had a speed
    loudness: Loudness
    leeway: Floats | None = None  # of a model that was taught

    @classmethod
    def fit(
        cls, examples: Examples, expects: Expectation, recipe: Recipe, context: Context
    ) -> Fitted:
        traits = _traits_for(expects)
        lesson = _lesson(examples, traits, context.part(0, 0.3))
        columns = {_PLAIN: traits.without_orders}
        if not np.isnan(lesson.rpm).any():
            columns[_WITH_ORDERS] = slice(None)
        banks = {}
        for index, (name, own) in enumerate(columns.items()):
            step = context.part(0.3, 1).step(index, len(columns))
            own_lesson = lesson._replace(rows=lesson.rows[:, own])
            banks[name], held = Bank.fit(own_lesson, traits.views[own], step)
        cells, everything = lesson.cells, np.ones(len(lesson.rpm), bool)
        levels = traits.levels(lesson.rows[: len(everything)])
        loudness = Loudness.fit(levels, cells.of_window, cells.labels, cells.speeds(lesson.rpm))
        threshold = _threshold(banks[name], own_lesson, held, recipe.false_unknown_rate)
        leeway = None
        if recipe.gives_leeway:
            limit = math.log(math.expm1(math.expm1(min(threshold, 6)))) / _LOG_ODDS_PER_STEP
            leeway = fit_leeway(held, examples.origins.labels, limit, recipe.false_unknown_rate)
        held = eased(held, leeway)
        scores = Scores(held.label, held.confidence, _novelty(held.steps))
        return Fitted(
            cls(traits, banks, loudness, leeway), threshold, everything, everything, scores, {}
        )

    def _bank_blocks(
        self, windows: Floats, rpm: Floats, context: Context
    ) -> Iterator[tuple[Integers, Bank, Floats]]:
        has_orders = ~np.isnan(rpm) & (_WITH_ORDERS in self.banks)
        for name, chosen in ((_PLAIN, ~has_orders), (_WITH_ORDERS, has_orders)):
            for block in _blocks(np.flatnonzero(chosen), windows[0].size):
                context.check()
                own = windows if len(block) == len(windows) else windows[block]
                rows = self.traits(own, np.where(has_orders[block], rpm[block], np.nan))
                yield block, self.banks[name], rows[:, : len(self.banks[name].centre)]

    def _judged(self, bank: Bank, rows: Floats, rpm: Floats) -> tuple[np.ndarray, ...]:
        label, confidence, steps, *_ = eased(bank.weigh(bank.measure(rows), rpm), self.leeway)
        levels = self.traits.levels(rows)
        louder = np.zeros(len(rows), bool)
        # A higher level alone can make another class look nearest, so the gain is taken out.
        suspects = np.flatnonzero(self.loudness.could_be_louder(levels) & (steps > 0))
        if len(suspects):
            is_level = self.traits.views[: rows.shape[1]] == View.BANDS
            quieter = bank.without_gain(rows[suspects], is_level)
            alike = bank.weigh(bank.measure(quieter), rpm[suspects])
            excess_db = self.loudness.excess_db(levels[suspects], alike.label, rpm[suspects])
            found = (excess_db > MARGIN_DB) & (
                alike.steps < np.minimum(_ALIKE_STEPS, steps[suspects])
            )
            own = suspects[found]
            label[own], confidence[own], louder[own] = (
                alike.label[found],
                alike.confidence[found],
                True,
            )
        excess = self.loudness.excess_db(levels, label, rpm) / MARGIN_DB
        steps = np.where(excess > 0.5, np.maximum(steps, excess**4), steps)
        return label, confidence, _novelty(steps), louder

    def score(self, windows: Floats, rpm: Floats, context: Context) -> Scores:
        label, louder = np.zeros(len(rpm), int), np.zeros(len(rpm), bool)
        confidence, novelty = np.zeros((2, len(rpm)), np.float32)
        for block, bank, rows in self._bank_blocks(windows, rpm, context):
            judged = self._judged(bank, rows, rpm[block])
            label[block], confidence[block], novelty[block], louder[block] = judged
        return Scores(label, confidence, novelty, louder)

    def embed(self, windows: Floats, rpm: Floats, context: Context) -> Floats:
        shared = np.full_like(rpm, np.nan) if np.isnan(rpm).any() else rpm  # one bank for all
        blocks = self._bank_blocks(windows, shared, context)
        return np.concatenate([(rows - b.centre) @ b.drift.whitener for _, b, rows in blocks])

    def arrays(self) -> dict[str, np.ndarray]:
        parts = {**self.banks, "loudness": self.loudness}
        own = {k: v for name, part in parts.items() for k, v in flattened(part, name).items()}
        return own if self.leeway is None else own | {_LEEWAY: self.leeway}

    @classmethod
    def load(cls, model: Model) -> "SignatureDetector":
        has_orders = any(name.startswith(_WITH_ORDERS) for name in model.arrays)
        names = [_PLAIN, _WITH_ORDERS] if has_orders else [_PLAIN]
        banks = {name: rebuilt(Bank, model.arrays, name) for name in names}
        if any(len(bank.drift.centres) != len(model.manifest.classes) for bank in banks.values()):
            raise ValueError("the classes differ in number")
        loudness = rebuilt(Loudness, model.arrays, "loudness")
        if (leeway := model.arrays.get(_LEEWAY)) is not None:
            leeway = leeway.reshape(len(model.manifest.classes)).clip(1)
        return cls(_traits_for(model.manifest.expects), banks, loudness, leeway)
