"""The engineer's methods, against published samples and their own definitions."""

import datetime as dt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultlens.dga import duval, ratios
from faultlens.reports.dga.portrait import portrait_of
from gas_samples import GASES, HEALTHY, HOT, assessed

NAN = np.nan
LEVELS = st.lists(st.floats(0.01, 1e5), min_size=5, max_size=5)


def one(*gases):
    return np.array([gases], float)


@pytest.mark.parametrize(
    ("gases", "number", "zone"),
    [
        ((27, 70, 81, 306, 10), 1, "T3"),
        ((51, 83, 39, 73, 118), 1, "D2"),
        ((12.62, 70.33, 152.33, 16.92, 0), 1, "T1"),
        ((78, 20, 11, 13, 28), 1, "D1"),
        ((1270, 3450, 520, 1390, 8), 1, "T2"),
        ((48, 610, 29, 10, 0), 1, "PD"),
        ((NAN, 5.5, NAN, 10.1, 2.7), 1, "T3"),
        ((72, 21.9, 6.1, NAN, NAN), 4, "S"),
        ((NAN, 42.6, 20.4, 37, NAN), 5, "C"),
        ((5, 1.2, 5, 0.3, 0), 1, "T2"),
        ((5, 30, 5, 45, 25), 1, "DT"),
        ((5, 0, 5, 0, 0), 1, ""),
        ((5, 30, 5, 45, NAN), 1, ""),
    ],
)
def test_the_triangles_give_the_published_zones(gases, number, zone):
    assert duval.TRIANGLES[number].zones(one(*gases)) == [zone]


@pytest.mark.parametrize(
    ("gases", "point"),
    [((31, 192, 130, 31, 0), (-17.3, -9.1)), ((50, 120, 80, 60, 30), (-7.35, -5.79))],
)
def test_the_pentagon_gives_the_published_centroids(gases, point):
    found = duval.pentagon_points(one(*gases))
    assert found[0] == pytest.approx(point, abs=0.02)
    assert duval.pentagon_zones(found, 1) == ["T1"]


def test_a_pentagon_has_no_point_without_two_adjacent_gases():
    points = duval.pentagon_points(np.array([[183, 6, 0, 0, 0], [183, 6, 0, 5, 0]], float))
    assert duval.pentagon_zones(points, 1).tolist() == ["", "T1"]


@given(st.lists(st.sampled_from([0, 0.1, 1, 2, 30, 1e5]), min_size=5, max_size=5) | LEVELS)
def test_every_point_has_a_zone(gases):
    points = duval.pentagon_points(one(*gases))
    for number in duval.PENTAGONS:
        assert bool(duval.pentagon_zones(points, number)[0]) == np.isfinite(points).all()
    for own in duval.TRIANGLES.values():
        assert bool(own.zones(one(*gases))[0]) == np.isfinite(own.shares(one(*gases))).all()


@pytest.mark.parametrize(
    ("gases", "answers"),
    [
        ((270, 190, 4, 17, 5), ("", "D2", "", "D2")),
        ((1860, 4980, 0, 10700, 1600), ("T3", "", "", "DT")),
        ((100, 30, 10, 40, 60), ("D1/D2", "D2", "D2", "D2")),
        ((100, 30, 10, 15, 60), ("D1", "", "D2", "D1")),
        ((1000, 50, 20, 0, 0), ("PD", "PD", "PD", "PD")),
        ((50, 200, 100, 20, 0), ("T1", "", "T", "T1")),
        ((50, 200, 100, 200, 0), ("T2", "T2", "T", "T2")),
        ((3, 0.3, 2, 1, 0), ("", "NF", "", "T1")),
        ((0, 0, 0, 0, 0), ("", "", "", "")),
        ((50, 200, NAN, 200, 0), ("", "", "", "")),
    ],
)
def test_the_ratio_methods_follow_their_tables(gases, answers):
    methods = ratios.iec_60599, ratios.rogers, ratios.doernenburg, ratios.dlt_722
    assert tuple(method(one(*gases))[0] for method in methods) == answers


def test_what_is_drawn_is_what_is_classified():
    random = np.random.default_rng(0)
    rows = "\n".join(",".join(map(str, row)) for row in 1000 * random.dirichlet([0.6] * 5, 150))
    found = assessed(f"{GASES}\n{rows}")
    for row in range(150):
        diagrams = portrait_of(found, row).diagrams
        answers = [own.zones(found.samples.gases[[row], :5])[0] for own in duval.TRIANGLES.values()]
        answers += [found.zones[f"duval_pentagon_{number}"][row] for number in duval.PENTAGONS]
        for diagram, answer in zip(diagrams, answers, strict=True):
            around = [z.name for z in diagram.zones if duval.is_inside(diagram.trail, z.corners)[0]]
            assert around == [answer]


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        ("H2=40", 1),
        ("H2=41", 2),
        ("H2=91", 3),
        ("H2=80 O2=2000 N2=10000", 1),
        ("H2=80 O2=2000 N2=10000 age=5", 2),
        ("H2=100 O2=2000 N2=10000 age=35", 1),
        ("H2=80 O2=2001 N2=10000", 2),
        ("CH4=31 built=1980", 3),
        ("CO=601", 3),
    ],
)
def test_the_status_follows_the_limits_for_oxygen_and_age(cells, status):
    row = dict(zip(GASES.split(","), HEALTHY.split(","), strict=True))
    row |= dict(cell.split("=") for cell in cells.split())
    assert assessed(f"{','.join(row)}\n{','.join(row.values())}").ieee_status == [status]


def history(levels, days_apart, remarks=None):
    rows = [
        f"T,{dt.date(2020, 1, 1) + dt.timedelta(n * days_apart)},{level},4,2,1,0,"
        + (remarks or {}).get(n, "")
        for n, level in enumerate(levels)
    ]
    return assessed("\n".join([f"transformer,date,{GASES},remark", *reversed(rows)]))


def test_a_sharp_change_calls_for_a_confirming_sample():
    found = history([5, 31], 30)
    assert (found.ieee_status.tolist(), found.resample_days.tolist()) == ([2, 1], [30, 365])
    assert str(found.resample_by[0])[:10] == "2020-03-01"


def test_a_rate_is_the_slope_of_the_latest_three_to_six_samples():
    levels = [30, 3, 5, 9, 10, 16, 19, 24]
    rates = history(levels, 100).status.rates
    for count in range(3, 9):
        own = levels[:count][-6:]
        slope = np.polyfit(np.arange(len(own)) * 100 / 365.2425, own, 1)[0]
        assert rates.values[-count, 0] == pytest.approx(slope, abs=1e-5)
    assert np.isnan(rates.values[-2:]).all()
    assert rates.limits[[-3, -5], 0].tolist() == [25, 10]
    assert not rates.values[:-2, 4].any()
    assert np.isnan(history(levels, 400).status.rates.values[:, 0]).all()


def test_gases_that_keep_rising_are_a_fault_even_at_low_levels():
    found = history([2, 8, 14, 20, 26], 100)
    assert (found.ieee_status[0], found.is_abnormal[0]) == (3, True)
    assert found.diagnoses[0] != "NF" == found.diagnoses[-1]


def test_a_monitors_daily_readings_have_a_rate_too():
    rates = history(5 + 0.1 * np.arange(200), 1).status.rates.values[::-1, 0]
    assert np.isnan(rates[:118]).all()
    assert rates[122:] == pytest.approx(36.52, abs=0.01)


def test_rates_restart_after_a_degassing():
    levels = [300, 300, 300, 2, 10, 18, 26]
    assert history(levels, 100).status.rates.values[0, 0] < 0
    found = history(levels, 100, {3: "after degassing", 5: "degassing advised"})
    assert found.status.rates.values[0, 0] == pytest.approx(8 * 3.652425)
    assert np.isnan(found.status.changes.values[3, 0])


@given(
    st.lists(st.tuples(st.sampled_from("AB"), st.integers(0, 900), st.integers(0, 99)), min_size=1)
)
def test_a_status_depends_on_nothing_later_and_on_no_other_transformer(samples):
    def rates(chosen):
        rows = (f"{n},{dt.date(2020, 1, 1) + dt.timedelta(d)},{h2},1,1,1,0" for n, d, h2 in chosen)
        status = assessed("\n".join([f"transformer,date,{GASES}", *rows])).status
        return np.r_[status.rates.values[0], status.changes.values[0]]

    name, day, _ = samples[0]
    alone = [samples[0], *(own for own in samples if own[0] == name and own[1] < day)]
    np.testing.assert_array_equal(rates(samples), rates(alone))


def test_healthy_levels_are_no_fault_and_the_zones_do_not_apply():
    found = assessed(f"{GASES}\n{HEALTHY}\n7.5,7.3,3.4,6.7,0.3\n{HOT}")
    assert found.diagnoses.tolist() == ["NF", "NF", "T3"]
    assert found.zones["duval_triangle_1"].tolist() == ["T2", "T2", "T3"]
    assert found.zones["doernenburg"].tolist() == ["", "", "T"]
    assert found.agreement.tolist() == ["yes"] * 3
    answers = [portrait_of(found, row).tables[-1].rows[0][1] for row in (0, 2)]
    assert answers == ["Levels normal; zone not applicable", "Overheating above 700 °C (T3)"]


def test_attention_values_and_hints():
    found = assessed(
        f"{GASES},kV,CO,CO2\n1,100,30,30,3,13.8/500 kV,700,1400\n160,1,1,1,3,220,100,3000"
    )
    over = {cause: flags.tolist() for cause, flags in found.status.attention.items()}
    assert over["hydrocarbons"] == over["acetylene"] == [True, False]
    assert over["hydrogen"] == [False, True]
    assert found.hints_at_paper.tolist() == found.hints_at_tap_changer.tolist() == [True, False]
