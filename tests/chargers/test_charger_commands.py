import csv
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from faultlens.core.context import Context
from faultlens.jobs.chargers.demo import DemoSpec, write_demo_fleet


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return write_demo_fleet(DemoSpec(tmp_path_factory.mktemp("fleet"), 24, 120, 1), Context())


def everything(files):
    log, weather, orders, listed, faults = files
    return (
        log,
        "--faults",
        faults,
        "--weather",
        weather,
        "--maintenance",
        orders,
        "--chargers",
        listed,
    )


def rows(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_forecast_is_the_backtests_last_day(faultlens, files):
    words = "--from", "2024-10-01", "--out", "all.csv", "--report", "report.pdf"
    said = faultlens("chargers", "backtest", *everything(files), *words)
    assert all(part in said for part in ("Simulated data", "Recent faults", "With 5 visits a week"))
    faultlens("chargers", "forecast", *everything(files), "--out", "last.csv")
    daily, last = rows("all.csv"), rows("last.csv")
    assert list(daily[0]) == ["charger", "date", "risk"]
    assert (len(daily), daily[0]["date"]) == (24 * 42, "2024-10-01")
    assert sorted((own["charger"], own["date"], own["risk"]) for own in last) == [
        tuple(own.values()) for own in daily if own["date"] == "2024-11-11"
    ]
    assert np.all(np.diff([float(own["risk"]) for own in last]) <= 0)
    assert all(own["maintenance_index"] and own["environment_index"] for own in last)
    assert Path("report.pdf").read_bytes().startswith(b"%PDF")


def test_a_longer_horizon_has_a_higher_risk(faultlens, files):
    means = []
    for days in (1, 7, 30):
        faultlens("chargers", "forecast", *everything(files), "--horizon", days, "--out", "o.csv")
        means.append(np.mean([float(own["risk"]) for own in rows("o.csv")]))
    assert 4 * means[0] < 2 * means[1] < means[2]


def test_the_work_list_sets_the_failing_apart_and_keeps_text_as_text(faultlens):
    lines = [f"=1+1,2025-03-{day},Trip" for day in (10, 12, 14)] + ["<b>B,2025-01-01,Trip"]
    Path("log.csv").write_text("\n".join(["Box,At,What", *lines]))
    Path("faults.txt").write_text("trip")
    columns = "--column", "charger=Box", "--column", "time=At", "--column", "event=What"
    lists = "--work-list", "w.xlsx", "--work-list", "w.pdf", "--visits", 1
    faultlens("chargers", "forecast", "log.csv", "--faults", "faults.txt", *columns, *lists)
    _, first, second = openpyxl.load_workbook("w.xlsx").active.iter_rows()
    assert [cell.value for cell in (*first[:2], first[4])] == [1, "=1+1", "failing"]
    assert [cell.value for cell in (*second[:2], second[4])] == [None, "<b>B", "quiet"]
    assert first[1].data_type == "s"
    assert "Faults on 3 of the last 14 days" in first[-1].value
    assert Path("w.pdf").read_bytes().startswith(b"%PDF")


def test_imports_add_no_duplicates_and_give_the_files_own_forecast(faultlens, files):
    header, *lines = files[0].read_text().splitlines()
    Path("early.csv").write_text("\n".join([header, *lines[:200]]))
    assert "200 of 200 rows are new" in faultlens("chargers", "import", "early.csv")
    assert "--faults" in faultlens("chargers", "forecast", code=2)
    said = faultlens("chargers", "import", *everything(files))
    assert f"{len(lines) - 200} of {len(lines)} rows are new" in said
    faultlens("chargers", "forecast", "--out", "kept.csv")
    faultlens("chargers", "forecast", *everything(files), "--out", "files.csv")
    assert rows("kept.csv") == rows("files.csv")
    assert faultlens("chargers", "import", *everything(files)).count(": 0 of") == 4
    overview = faultlens("overview")
    assert "of 24 chargers failing" in overview
    assert "before the last import" not in overview
    assert "early.csv" in faultlens("chargers", "list")

    worst = rows("kept.csv")[0]
    faultlens("chargers", "timeline", worst["charger"], "--out", "line.csv")
    days = rows("line.csv")
    own = [line for line in lines if line.startswith(worst["charger"])]
    assert sum(int(day["faults"]) for day in days) == sum("failure" in line for line in own) > 0
    assert float(days[-1]["risk"]) == pytest.approx(float(worst["risk"]), abs=1e-5)
    assert days[-1]["temperature"] == rows(files[1])[-1]["temperature"]

    Path("real.csv").write_text("charger,time,event\nA,2025-01-01,Boot")
    assert "cannot share" in faultlens(
        "chargers", "import", "real.csv", "--fleet", "Simulated fleet", code=2
    )
    faultlens("chargers", "remove", "Simulated fleet")
    assert "no fleet yet" in faultlens("chargers", "list")


def test_a_later_export_closes_an_order(faultlens, files):
    faultlens("chargers", "import", files[0], "--fleet", "f")
    for repaired in ("", "2024-11-03", ""):
        Path("orders.csv").write_text(f"charger,at,repaired\nSIM-01-1,2024-11-01,{repaired}")
        words = "--maintenance", "orders.csv", "--column", "maintenance.reported=at"
        faultlens("chargers", "import", *words, "--fleet", "f")
    faultlens("chargers", "timeline", "sim-01-1", "--out", "line.csv")
    for column, date in (("reported", "2024-11-01"), ("repaired", "2024-11-03")):
        assert {d["date"]: d[column] for d in rows("line.csv") if d[column] != "0"} == {date: "1"}


def test_a_ready_table_is_scored_on_held_out_rows(faultlens):
    random = np.random.default_rng(0)
    rate, wind = random.random((2, 150))

    def aucs(failed, *options):
        labels = [*failed[:-1].astype(int), ""]
        lines = (f"P{n},{rate[n]:.2f},{wind[n]:.2f},{labels[n]}" for n in range(150))
        Path("t.csv").write_text("\n".join(["charger,repair rate,wind,failed", *lines]))
        said = faultlens("chargers", "backtest", "t.csv", "--out", "o.csv", *options)
        assert "149 rows" in said
        return [
            float(line.split(")")[1].split()[1]) for line in said.splitlines() if "XGBoost" in line
        ]

    compared = aucs(wind - rate + random.normal(0, 0.1, 150) > 0, "--compare")
    assert len(compared) == 3
    assert min(compared) > 0.85
    found = {own["charger"]: own for own in rows("o.csv")}
    assert len(found) == 150
    assert float(found[f"P{rate.argmin()}"]["maintenance_index"]) > 2
    assert aucs(random.random(150) > 0.5, "--method", "xgboost")[0] < 0.62


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--from", "2030-01-01"), "simulated-alarms.csv: ends on 2024-11-11"),
        (("--horizon", 0), "must be from 1 to 365"),
        (("--column", "time=Nope"), "simulated-alarms.csv: has no column “Nope”"),
        (("--column", "colour=x"), "not a column's role"),
        (("--weather", "absent.csv"), "absent.csv: No such file"),
        (("--report", "o.csv"), "two outputs"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(faultlens, files, words, cause):
    given = files[0], "--faults", files[4], "--out", "o.csv"
    assert cause in faultlens("chargers", "backtest", *given, *words, code=2)
    assert not Path("o.csv").exists()
