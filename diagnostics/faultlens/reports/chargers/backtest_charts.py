"""A backtest's curves."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from faultlens.core.forecasts import Backtest, Curve, Score
from faultlens.core.text import tr
from faultlens.reports.axes import round_axis
from faultlens.reports.chargers.wording import method_name
from faultlens.reports.figures import PERCENT_TICKS, Axis, Chart, Series


def _percent(name: str) -> Axis:
    return Axis(name, 0, 100, PERCENT_TICKS)


def backtest_charts(backtest: Backtest) -> list[Chart]:
    def lines(curve: Callable[[Score], Curve]) -> list[Series]:
        return [
            Series(method_name(score.method), "line", *100 * np.array(curve(score), float))
            for score in backtest.scores
        ]

    def guide(name: str, x: ArrayLike = (0, 100), y: ArrayLike = (0, 100)) -> Series:
        return Series(name, "dashed", np.array(x, float), np.array(y, float), plain=True)

    most = max(1, min(len(backtest.scores[0].caught) - 1, max(20, backtest.chargers // 4)))
    visits = [
        Series(
            method_name(score.method),
            "line",
            np.arange(len(caught := score.caught[: most + 1]), dtype=float),
            100 * np.array(caught),
        )
        for score in backtest.scores
    ]
    chance = np.array(backtest.caught_by_chance[: most + 1])
    caught_name = tr("Faults caught")
    return [
        Chart(
            tr("What visits catch"),
            round_axis(tr("Visits a week"), 0, most, least_step=1),
            _percent(caught_name),
            [*visits, guide(tr("By chance"), np.arange(len(chance)), 100 * chance)],
        ),
        Chart(
            tr("Calibration"),
            _percent(tr("Risk given")),
            _percent(tr("Faults that followed")),
            [*lines(lambda score: score.calibration), guide(tr("Exact"))],
        ),
        Chart(
            tr("ROC"),
            _percent(tr("False alarms")),
            _percent(caught_name),
            [*lines(lambda score: score.roc), guide(tr("By chance"))],
        ),
        Chart(
            tr("Precision and recall"),
            _percent(caught_name),
            _percent(tr("Warnings that were right")),
            lines(lambda score: score.precision_recall),
        ),
    ]
