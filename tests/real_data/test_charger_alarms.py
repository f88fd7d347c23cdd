"""Alarms of SFU-EVP (Makonin et al., Simon Fraser University), and kwwhat's synthetic OCPP log."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from support import REAL_DATA

SFU = REAL_DATA / "chargers" / "sfu"
FAULTS = "--faults", SFU / "faults.txt"
pytestmark = [
    pytest.mark.real_data,
    pytest.mark.skipif(not SFU.is_dir(), reason="the public data is absent"),
]


def test_the_default_is_above_the_baseline_when_scored_from_outside(faultlens):
    words = "--from", "2022-01-01", "--to", "2024-12-31", "--out", "risks.csv"
    said = faultlens("chargers", "backtest", SFU / "Alarms.csv", *FAULTS, *words)
    alarms = pd.read_csv(SFU / "Alarms.csv", parse_dates=["alarm_dt"])
    alarms["fault"] = alarms.alarm_type.isin((SFU / "faults.txt").read_text().splitlines())
    parts = {}
    for name, own in alarms.groupby("station_name"):
        fault = own.groupby(own.alarm_dt.dt.normalize()).fault.max().astype(float)
        fault = fault.reindex(pd.date_range(fault.index[0], alarms.alarm_dt.max()), fill_value=0)
        columns = {
            "failed": fault.rolling(7).max().shift(-7),
            "baseline": fault.ewm(halflife=7).mean(),
            "quiet": fault.rolling(30, min_periods=1).max() == 0,
        }
        parts[name] = pd.DataFrame(columns)["2022":"2024"]
    rows = pd.concat(parts, names=["charger", "date"])
    rows["risk"] = pd.read_csv("risks.csv", parse_dates=["date"], index_col=[0, 1]).risk
    quiet = rows[rows.quiet]
    default, baseline = (
        np.array(
            [
                average_precision_score(rows.failed, rows[name]),
                roc_auc_score(rows.failed, rows[name]),
                roc_auc_score(quiet.failed, quiet[name]),
            ]
        )
        for name in ("risk", "baseline")
    )
    assert len(rows) == 12_680
    assert baseline[:2].round(3).tolist() == [0.654, 0.937]
    assert (default > baseline).all()
    assert all(f"{figure:.3f} (" in said for figure in (*default, *baseline))


def test_overlapping_weather_and_the_station_list_are_read_as_they_are(faultlens):
    more = "--weather", *SFU.glob("weather_*.csv"), "--chargers", SFU / "Stations.csv"
    faultlens("chargers", "forecast", SFU / "Alarms.csv", *FAULTS, *more, "--out", "last.csv")
    last = pd.read_csv("last.csv")
    assert (len(last), set(last.date)) == (21, {"2025-04-17"})
    assert last.environment_index.notna().all()
    assert "8888 University Drive" in set(last.site)


def test_ocpp_error_codes_are_faults_without_a_list(faultlens):
    faultlens("chargers", "forecast", SFU.parent / "ocpp_1_6_synthetic_log.csv", "--out", "o.csv")
    states = pd.read_csv("o.csv", index_col="charger").state.to_dict()
    assert states == {"CH-002": "failing", "CH-001": "quiet"}
