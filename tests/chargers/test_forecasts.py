from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from faultlens.chargers import rolling
from faultlens.chargers.features import Features
from faultlens.chargers.merging import merged_log
from faultlens.chargers.panel import Panel
from faultlens.chargers.rolling import Forecaster
from faultlens.chargers.scores import Truth, caught_by_chance, caught_by_visits, scores
from faultlens.chargers.tally import Tally
from faultlens.core.context import Context
from faultlens.core.fleet import METHODS, EventLog, Fleet, Weather, WorkOrders, day_numbers
from faultlens.jobs.chargers.forecasting import Plan, study
from faultlens.reports.chargers import wording
from faultlens.simulation.fleet import Effects, simulated_fleet

ENTRIES = st.lists(st.tuples(st.integers(0, 3), st.integers(100, 130), st.integers(1, 5)))


@given(ENTRIES, st.integers(0, 4), st.integers(95, 140))
def test_a_tally_is_the_plain_sum_of_the_past(entries, unit, day):
    units, days, amounts = np.array(entries, int).reshape(-1, 3).T
    tally, where = Tally(units, days, amounts), (np.array([unit]), np.array([day]))
    past = [(day - d, amount) for u, d, amount in entries if u == unit and d <= day]
    assert tally.faded(*where, 3)[0][0] == pytest.approx(sum(a * 0.5 ** (n / 3) for n, a in past))
    assert tally.within(*where, 7)[0] == sum(amount for age, amount in past if age < 7)
    assert tally.on(*where)[0] == sum(amount for age, amount in past if age == 0)


def test_the_label_is_a_fault_in_the_days_after_and_not_on_the_day():
    times = np.array(["2025-01-01", "2025-01-10T23:59", "2025-01-20"], "M8[s]")
    log = EventLog(("a",), ("boot", "trip"), np.zeros(3, int), times, np.array([0, 1, 0]))
    panel = Panel(Fleet(log, ("TRIP",)))
    rows = panel.rows(0, panel.last_day)
    assert np.flatnonzero(panel.fails(rows, 7)).tolist() == [2, 3, 4, 5, 6, 7, 8]


def as_known_on(fleet, day):
    """With its names in another order too, as a shorter file would give them."""
    end, orders, weather = np.datetime64(day + 1, "D"), fleet.orders, fleet.weather
    log = fleet.log.kept(fleet.log.time < end)
    log = replace(
        log, charger_names=log.charger_names[::-1], charger=len(log.charger_names) - 1 - log.charger
    )
    responded, repaired = (
        np.where(times < end, times, np.datetime64("NaT"))
        for times in (orders.responded, orders.repaired)
    )
    columns = vars(replace(orders, responded=responded, repaired=repaired)).values()
    return replace(
        fleet,
        log=log,
        orders=WorkOrders(*(own[orders.reported < end] for own in columns)),
        weather=Weather(*(own[weather.day <= day] for own in vars(weather).values())),
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("is_sampled", [False, True])
def test_a_log_cut_short_leaves_earlier_risks_exactly_as_they_were(method, is_sampled, monkeypatch):
    if is_sampled:
        for name, most in (("LOOKED_AT", 900), ("FAILING", 60), ("SOUND", 300)):
            monkeypatch.setattr(rolling, f"_MOST_{name}", most)
    fleet = simulated_fleet(24, 110, 1, Effects(faults_a_year=8)).fleet
    first = int(day_numbers(fleet.log.time).min())
    # Some chargers arrive late, and a kind of fault is first seen after the cut.
    arrival = first + np.where(fleet.log.charger % 5 == 0, 4 * fleet.log.charger + 20, 0)
    arrival = np.where(fleet.log.event == 0, first + 97, arrival)
    fleet = replace(fleet, log=fleet.log.kept(day_numbers(fleet.log.time) >= arrival))
    # The cut is on the day of a refit, whose labels must not see the faults of the next day.
    cut = next(start for start, _ in rolling.periods(Panel(fleet), method) if start > first + 60)
    storm = replace(
        fleet.log,
        charger=np.arange(24),
        time=np.full(24, np.datetime64(cut + 1, "D"), "M8[s]"),
        event=np.ones(24, int),
    )
    fleet = replace(fleet, log=merged_log(fleet.log, storm))
    whole = study(fleet, Plan(method, first_day=cut - 2), Context()).history
    short = study(as_known_on(fleet, cut), Plan(method, first_day=cut - 2), Context()).history
    count, days = short.risks.shape
    assert short.chargers == whole.chargers[:count] != whole.chargers
    assert np.array_equal(short.risks, whole.risks[:count, :days], equal_nan=True)
    assert len(np.unique(short.risks)) > 10


@pytest.fixture(scope="module")
def planted():
    simulated = simulated_fleet(400, 730, 2)
    panel = Panel(simulated.fleet)
    return simulated, Forecaster(Features(panel), "hazard", panel.last_day, 7)


def test_the_indices_recover_the_planted_effects(planted):
    simulated, forecaster = planted
    effects, features = forecaster.indices.effects, forecaster.features
    assert max(effects[factor] for factor in ("handling", "repair", "quality")) < -0.05
    assert min(effects[factor] for factor in ("outage", "precipitation", "temperature")) > 0.1
    assert abs(effects["wind"]) < 0.07
    panel = features.panel
    rows = panel.rows(panel.last_day - 364, panel.last_day)
    indices = np.log(forecaster.indices(features.factors.inputs(rows))).reshape(400, 365, 3)
    upkeep = indices[panel.places_of(simulated.fleet.log.charger_names), :, 0].mean(1)
    assert np.corrcoef(upkeep, simulated.upkeep)[0, 1] > 0.9
    assert np.corrcoef(indices[0, :-1, 1], simulated.climate[-364:])[0, 1] > 0.9
    assert indices[..., 2] == pytest.approx(indices[..., 0] + indices[..., 1])


def test_the_indices_find_nothing_where_nothing_was_planted():
    panel = Panel(simulated_fleet(400, 730, 2, Effects(*[0] * 8, faults_a_year=2)).fleet)
    effects = Forecaster(Features(panel), "hazard", panel.last_day, 7).indices.effects
    # A slow repair does keep a fault coming back, whatever is planted.
    unplanted = (
        abs(own) for factor, own in effects.items() if factor not in ("repair", "handling")
    )
    assert max(unplanted) < 0.08


def test_contributions_account_for_the_whole_difference_between_chargers(planted):
    forecaster = planted[1]
    last = forecaster.origin
    inputs = forecaster.inputs(forecaster.features.panel.rows(last, last))
    margins = forecaster.learnt.margins(inputs)
    assert np.ptp(margins) > 3
    assert np.ptp(margins - forecaster.learnt.contributions(inputs).sum(1)) < 1e-4


def test_with_no_history_the_default_beats_the_baseline_and_is_calibrated():
    fleet = simulated_fleet(60, 300, 3, Effects(faults_a_year=3)).fleet
    found = study(Fleet(fleet.log, fleet.faults), Plan(), Context())
    default, baseline = found.backtest.scores
    assert default.gain.low > 0
    assert default.quiet_auc.value > baseline.quiet_auc.value + 0.1
    assert default.calibration_error < min(0.04, baseline.calibration_error)
    told = [reason for own in found.forecast.outlooks for reason in wording.reasons(own)]
    assert any(reason.startswith("“Residual current warning” on") for reason in told)
    assert "no environment index" in " ".join(wording.narrowings(found.forecast))


@pytest.mark.parametrize("method", METHODS)
def test_one_event_is_enough_for_a_probability(method):
    log = EventLog(
        ("a",), ("x",), np.zeros(1, int), np.array(["2025-01-01"], "M8[s]"), np.zeros(1, int)
    )
    for faults in (("x",), ("y",)):
        found = study(Fleet(log, faults), Plan(method), Context())
        assert 0 <= found.forecast.outlooks[0].risk <= 1
        assert found.backtest is None


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), max_size=40))
def test_the_areas_are_scikit_learns_with_ties_too(pairs):
    risks, failed = np.array([*pairs, (3, True), (3, False)]).T
    charger = np.arange(len(risks)) % 4
    truth = Truth(charger, failed > 0, charger >= 0, 0 * charger, failed * 1.0)
    (score,) = scores({"recent": risks / 6}, truth)
    assert score.average_precision.value == pytest.approx(average_precision_score(failed, risks))
    assert score.auc.value == pytest.approx(roc_auc_score(failed, risks))


def test_intervals_resample_chargers_and_not_their_days():
    charger, failed = np.arange(4).repeat(500), np.tile([True, False], 1000)
    risks = np.where(charger < 2, failed, ~failed) * 1.0
    (score,) = scores({"recent": risks}, Truth(charger, failed, failed, charger, failed * 1.0))
    assert score.auc == (0.5, 0, 1)


def test_visits_go_to_each_days_riskiest():
    day, fault_days = np.array([0, 0, 0, 1, 1]), np.array([3.0, 1, 0, 0, 4])
    truth = Truth(np.array([0, 1, 2, 0, 1]), fault_days > 0, day > 9, day, fault_days)
    assert caught_by_visits(np.array([0.9, 0.1, 0.5, 0.8, 0.2]), truth) == (0, 0.375, 0.875, 1)
    assert caught_by_chance(truth) == pytest.approx((0, 5 / 12, 5 / 6, 1), abs=1e-4)
