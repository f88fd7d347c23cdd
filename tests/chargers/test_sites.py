from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultlens.core.fleet import EventLog
from support import read_csv

WEATHER = "date,site,rain\n2025-03-02,East,10\n2025-03-02,West,30\n"


@pytest.fixture
def rain(faultlens):
    def rain(log, *options):
        """By the timelines of A and B."""
        Path("log.csv").write_text(log)
        Path("weather.csv").write_text(WEATHER)
        faultlens("chargers", "import", "log.csv", "--weather", "weather.csv", *options)
        found = []
        for charger in "AB":
            faultlens("chargers", "timeline", charger, "--out", "line.csv")
            found.append(float(read_csv(Path("line.csv"))[-1]["precipitation"]))
        return found

    return rain


def test_a_charger_with_no_station_of_its_own_has_the_mean_of_all(rain):
    Path("list.csv").write_text("charger,site\nA,East\nB,North")
    log = "charger,time,event\nA,2025-03-02,Boot\nB,2025-03-02,Boot"
    assert rain(log, "--chargers", "list.csv") == [10, 20]


@pytest.mark.parametrize("header", ["Site", "Station name", "场站名称"])
def test_a_log_says_where_its_chargers_are_unless_a_list_does(rain, header):
    log = f"charger,{header},time,event\nA,east,2025-03-02,Boot\nB,West,2025-03-02,Boot"
    assert rain(log) == [10, 30]
    Path("list.csv").write_text("charger,site\nB,East")
    assert rain("charger,time,event\nB,2025-03-01,Boot", "--chargers", "list.csv") == [10, 10]


def test_the_forecast_has_the_logs_sites(faultlens):
    Path("log.csv").write_text(
        "evse,site,time,status\n1,East,2025-03-02,Faulted\n1,West,2025-03-02,Available"
    )
    faultlens("chargers", "forecast", "log.csv", "--method", "recent", "--out", "o.csv")
    found = [(row["charger"], row["site"]) for row in read_csv(Path("o.csv"))]
    assert found == [("East 1", "East"), ("West 1", "West")]


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), max_size=30))
def test_distinct_events_are_each_there_once_and_in_order(rows):
    charger, second, event = np.array(rows, int).reshape(-1, 3).T
    log = EventLog(("",) * 3, ("",) * 3, charger, second.astype("datetime64[s]"), event).distinct()
    assert list(zip(log.charger, log.time.astype(int), log.event, strict=True)) == sorted(set(rows))
