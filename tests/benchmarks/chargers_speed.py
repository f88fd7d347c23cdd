"""Forecasts and backtests of a simulated fleet's two years, from CSV."""

from datetime import date, timedelta
from functools import partial

import clicks
import peers
from harness import PYTHON, both_ways, fresh_process, has_rows
from pulse import step_rows

import faultlens.api as fl
from faultlens.core.context import Context
from faultlens.jobs.chargers.demo import DemoSpec, write_demo_fleet

BACKTEST_FITS, DAYS_APART = 4, 28


def daily_risks(log, **options):
    return fl.backtest_chargers(log, **options).daily


def rows(inputs):
    out = inputs.folder / "risks.csv"
    for chargers in inputs.sizes(200, least=8):
        spec = DemoSpec(inputs.new_folder(), chargers, seed=inputs.seed)
        size = f"{chargers:,} chargers"
        log, weather, orders, listed, faults = write_demo_fleet(spec, Context())
        files = log, "--faults", faults, "--weather", weather, "--maintenance", orders
        files += "--chargers", listed, "--out", out
        tables = {"faults": faults, "weather": weather, "maintenance": orders, "chargers": listed}
        yield from both_ways(
            "forecast",
            size,
            ("chargers", "forecast", *files),
            partial(fl.forecast_chargers, log, **tables),
            has_rows(out, chargers),
            peers.beside(peers.plain_xgboost, log, faults),
        )
        days = BACKTEST_FITS * DAYS_APART
        last = date.fromisoformat(log.read_text().splitlines()[-1].split(",")[1][:10])
        first = last - timedelta(days - 1)
        backtest = peers.beside(peers.plain_xgboost, log, faults, BACKTEST_FITS)
        yield from both_ways(
            f"backtest of {days} days",
            size,
            ("chargers", "backtest", *files, "--from", first),
            partial(daily_risks, log, first_day=first, **tables),
            has_rows(out, chargers * days),
            backtest,
        )
        steps = fresh_process(clicks.chargers, log, faults, chargers).result
        yield from step_rows(steps, size, {"forecast, with its backtest": backtest[PYTHON]})
