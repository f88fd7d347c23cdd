import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from faultlens.reports.axes import date_axis, on_date_axis, round_axis


def test_ticks_are_round():
    assert [label for _, label in round_axis("", -0.3, 21, "%").ticks] == [
        "0%",
        "5%",
        "10%",
        "15%",
        "20%",
    ]
    assert [at for at, _ in round_axis("", 0, 2, least_step=1).ticks] == [0, 1, 2]
    year = date_axis(np.array(["2024-02-10", "2025-02-09"], "datetime64[D]"), most_ticks=5)
    assert [label for _, label in year.ticks] == ["2024-04", "2024-07", "2024-10", "2025-01"]
    assert year.ticks[0][0] - year.low == 51


@given(st.integers(10**9, 2 * 10**9), st.integers(0, 9), st.floats(0, 1))
def test_any_span_of_dates_has_a_few_ticks_in_sight(start, power, share):
    times = np.array([start, start + int(share * 10**power)], "datetime64[s]")
    axis = date_axis(times)
    assert 1 <= len(axis.ticks) <= 6
    places = [*on_date_axis(times), *(at for at, _ in axis.ticks)]
    assert axis.low <= min(places) <= max(places) <= axis.high > axis.low
