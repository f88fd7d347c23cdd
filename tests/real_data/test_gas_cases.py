"""The floors here guard against a relapse. docs/gas-models.md has the figures themselves."""

import numpy as np
import pytest

from faultlens.core.context import Context
from faultlens.dga.learnt.fitting import fit_afresh
from faultlens.dga.learnt.folds import families
from faultlens.dga.learnt.learning import figures_of
from faultlens.jobs.dga.cases import CasesSpec, read_cases
from faultlens.jobs.dga.models import open_gas_model
from support import REAL_DATA, read_csv

pytestmark = [
    pytest.mark.real_data,
    pytest.mark.skipif(not REAL_DATA.is_dir(), reason=f"the public cases are not in {REAL_DATA}"),
]


@pytest.fixture(scope="module")
def cases():
    return read_cases(CasesSpec((REAL_DATA / "dga" / "cases.csv",)), Context())


def test_the_shipped_model_is_what_the_public_cases_give(cases):
    shipped = open_gas_model(None)
    rebuilt = fit_afresh(cases, families(cases.gases), shipped.card.seed, Context())
    assert shipped.card.counts == tuple(np.bincount(cases.labels))
    assert shipped.card.figures.faults_called_normal <= 0.02
    agree = rebuilt.opinions(cases.gases).diagnoses == shipped.judge(cases.gases).diagnoses
    assert agree.mean() > 0.97  # another scikit-learn may draw other trees


def test_cases_confirmed_by_inspection_are_diagnosed_without_having_been_learnt(cases):
    groups, is_tested = families(cases.gases), cases.sources == "iec_tc10"
    rest = ~np.isin(groups, groups[is_tested])
    judge = fit_afresh(cases[rest], groups[rest], 0, Context())
    figures = figures_of(judge.opinions(cases.gases[is_tested]), cases.labels[is_tested])
    assert figures.accuracy > 0.8
    assert figures.faults_called_normal <= 0.02
    assert figures.coverage > 0.85


def test_triangle_1_matches_103_of_the_inspections(faultlens, tmp_path):
    table = REAL_DATA / "dga" / "iec_tc10.csv"
    faultlens("dga", "diagnose", table, "--blank", "below-detection", "--out", "out.csv")
    zones = (row["duval_triangle_1"] for row in read_csv(tmp_path / "out.csv"))
    merged = ["T12" if zone in ("T1", "T2") else zone for zone in zones]
    assert sum(own == row["label"] for own, row in zip(merged, read_csv(table), strict=True)) == 103


@pytest.mark.parametrize(
    ("name", "samples", "bad"),
    [
        ("Health index1.csv", 470, 0),
        ("online_monitor_excerpt.csv", 3, 0),
        ("电力变压器油气原数据.xlsx", 355, 1),
    ],
)
def test_files_are_read_as_their_makers_saved_them(faultlens, tmp_path, name, samples, bad):
    faultlens("dga", "diagnose", REAL_DATA / "dga" / "files" / name, "--out", "out.csv")
    rows = read_csv(tmp_path / "out.csv")
    assert (len(rows), sum(not row["diagnosis"] for row in rows)) == (samples, bad)
    assert {
        row["diagnosis"] for row in rows if (row["levels"], row["model"]) == ("normal", "NF")
    } == {"NF"}
