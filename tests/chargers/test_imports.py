from pathlib import Path

import pytest

from faultlens.core.context import Context
from faultlens.core.text import catalogue
from faultlens.jobs.chargers import demo, kept
from faultlens.reports.chargers.wording import headline
from faultlens.store.workspace.database import usual_folder


@pytest.fixture
def bring(faultlens):
    def bring(*times, options=(), code=0):
        Path("log.csv").write_text(
            "\n".join(["charger,time,status", *(f"A,{t},Faulted" for t in times)])
        )
        return faultlens("chargers", "import", "log.csv", *options, code=code)

    return bring


def view():
    return kept.view_fleet(kept.Address(usual_folder()), Context())


def times():
    return [str(time)[5:16] for time in view().data.log.time]


def test_an_import_is_undone_and_what_another_brought_too_stays(faultlens, bring):
    bring("2025-03-01", "2025-03-02")
    faultlens("chargers", "forecast", "--method", "recent")
    bring("2025-03-02", "2025-03-03", "2025-03-09")
    bring("2025-03-03")
    faultlens("chargers", "forecast", "--method", "recent")
    assert "no longer part" in faultlens("chargers", "undo", 2)
    assert times() == ["03-01T00:00", "03-02T00:00", "03-03T00:00"]
    assert "on 2025-03-02" in headline(view().study.forecast)
    assert not view().kept.is_current
    assert "no such import" in faultlens("chargers", "undo", 2, code=2)
    for _ in range(2):
        faultlens("chargers", "undo")
    assert (view().data, view().study, view().kept.faults) == (None, None, ())


def test_old_imports_are_settled_and_lose_nothing(faultlens, bring):
    for day in range(1, 8):
        bring(f"2025-03-0{day}")
    assert "too old to undo" in faultlens("chargers", "undo", 2, code=2)
    faultlens("chargers", "undo", 3)
    assert [time[4] for time in times()] == list("124567")


def test_one_event_is_one_event_whatever_its_offset(bring):
    bring("2025-03-02T01:00+08:00", "2025-03-02T17:00:00Z", "2025-03-02T12:00-05:00")
    assert times() == ["03-02T01:00", "03-03T01:00"]
    assert "0 of 2 rows are new" in bring("2025-03-02T17:00Z", "2025-03-02 01:00")
    assert "another clock" in bring("2025-03-02", options=("--time-zone", "UTC"), code=2)


def test_summer_time_is_the_sites_own_clock(bring):
    bring("2025-03-01T00:30-08:00", "2025-04-01T00:30-07:00")
    assert times() == ["03-01T00:30", "04-01T00:30"]


@pytest.mark.parametrize("by_the_workspace", [False, True])
def test_a_time_zone_counts_the_days(faultlens, bring, by_the_workspace):
    zone = "--time-zone", "America/Vancouver"
    if by_the_workspace:
        faultlens("dga", "demo")
        faultlens("workspace", *zone)
    bring("2025-03-01T07:30Z", "2025-04-01T07:30Z", options=zone * (not by_the_workspace))
    Path("orders.csv").write_text("charger,reported\nA,1743492600")
    faultlens("chargers", "import", "--maintenance", "orders.csv")
    assert times() == ["02-28T23:30", "04-01T00:30"]
    assert str(view().data.orders.reported[0]) == "2025-04-01T00:30:00"


def test_the_demo_replaces_itself_in_another_language(monkeypatch):
    try:
        for language in ("zh_CN", "en"):
            monkeypatch.setenv("FAULTLENS_LANGUAGE", language)
            catalogue.cache_clear()
            name = demo.keep_demo_fleet(demo.DemoSpec(usual_folder(), 2, 30), Context())
            assert name.isascii() == (language == "en")
    finally:
        catalogue.cache_clear()
    assert [own.name for own in kept.list_fleets(usual_folder(), Context())] == ["Simulated fleet"]
