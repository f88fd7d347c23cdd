"""From a laboratory's table to a ranked fleet, on the command line."""

import subprocess
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.tables import TableSource
from faultlens.jobs.dga.diagnose import GasTable
from faultlens.jobs.dga.exports import file_stems
from faultlens.jobs.dga.register import ImportSpec, UndoSpec, import_samples, undo_import
from faultlens.simulation.transformers import simulated_laboratory_table
from faultlens.store.workspace.database import usual_folder
from gas_samples import ARCING, GASES, HEALTHY, HOT, LABORATORY, assessed
from support import Listener, read_csv


@pytest.fixture
def table(tmp_path):
    def table(text=LABORATORY, name="lab.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return name

    return table


@pytest.fixture
def fleet(faultlens):
    def fleet(*columns):
        faultlens("dga", "fleet", "--out", "fleet.csv")
        return [tuple(row[name] for name in columns) for row in read_csv(Path("fleet.csv"))]

    return fleet


@pytest.mark.parametrize(
    "header",
    [
        "h2,ch4,c2h6,c2h4,c2h2",
        "H₂ (µL/L),CH₄ (μL/L),C₂H₆ [ppm],C₂H₄ ppmv,C₂H₂_ppm",
        "Hydrogen (H2),Methane,Ethane,Ethene,Acethylene",
        "MAIN: Hydrogen (ppm),MAIN: Methane (ppm),Dissolved ethane,Ethylene gas,Ethyne",
        "氢气含量,甲烷(CH4),乙烷C2H6,乙烯 μL/L,乙炔",
    ],
)
def test_gases_are_known_by_their_usual_headers_and_by_no_others(header):
    others = "H2O,CH4/H2,H2 rate,Methanol,总烃,CO2/CO"
    gases = assessed(f"{others},{header}\n9,9,9,9,9,9,1,2,3,4,5").samples.gases[0]
    np.testing.assert_array_equal(gases, [1, 2, 3, 4, 5, *[np.nan] * 4])


def test_units_are_converted_and_shares_are_refused():
    gases = assessed("H2 (ppb),CH4,C2H4,O2 (%),N2\n,,,,mL/L\n1500,1,1,0.5,50").samples.gases[0]
    assert gases[[0, 7, 8]].tolist() == [1.5, 5000, 50_000]
    with pytest.raises(InputError, match="“H2 %” is in percent"):
        assessed("H2 %,CH4 %,C2H4 %\n50,25,25")


def test_below_detection_is_not_the_same_as_not_measured():
    cells = "<0.5", "< 1", "ND", "n.d.", "-", "未检出", "0", "", "n/a", "not tested"
    text = "\n".join([GASES, *(f"270,700,210,2060,{cell}" for cell in cells)])
    found = assessed(text, (heard := Listener()).context)
    assert found.zones["duval_triangle_1"].tolist() == found.diagnoses.tolist()
    assert found.diagnoses.tolist() == ["T3"] * 7 + [""] * 3
    assert "1 sample has a blank" in heard.notices
    assert assessed(text, blank_is_below_detection=True).diagnoses.tolist()[7:] == ["T3", "", ""]


def test_each_sample_has_a_row_and_a_bad_one_says_why(faultlens, table, capsys):
    rows = f"{HOT}\n\n1,2,3,-4,5\n1,2,x,4,5\n{HEALTHY}\n,,,,\n,700,,2060,25\nChecked by the lab"
    faultlens("dga", "diagnose", table(f"Results\n{GASES}\n{rows}"), "--out", "out.csv")
    found = read_csv(Path("out.csv"))
    assert [(row["row"], row["diagnosis"], row["model"], row["ieee_status"]) for row in found] == [
        ("3", "T3", "T3", "3"),
        ("5", "", "", ""),
        ("6", "", "", ""),
        ("7", "NF", "NF", "1"),
        ("9", "T3", "", "3"),
    ]
    assert [row["problem"] for row in found[1:3]] == [
        "C2H4 is -4, below zero.",
        "C2H6 is “x”, not a number.",
    ]
    assert sum(float(found[0][f"p_{c}"]) for c in ("NF", "PD", "D1", "D2", "T12", "T3")) > 0.999
    assert "line 5: C2H4" in faultlens(
        "dga", "diagnose", table(f"\n\n\n{GASES}\n1,2,3,-4,5\n1,x,1,1,1"), "--out", "no.csv", code=2
    )
    assert not Path("no.csv").exists()


def test_whose_samples_they_are():
    def names(text):
        samples = assessed(text).samples
        return [samples.owner(row).name for row in range(len(samples))]

    rows = f"East,No. 1,{HOT}\nWest,No. 1,{HOT}\n east ,no. 1,{HOT}\n,Average,{HOT}"
    assert names(f"Substation,Transformer,{GASES}\n{rows}") == [
        "East No. 1",
        "West No. 1",
        "East No. 1",
    ]
    dated = f"date,{GASES}\n2024-01-01 06:00,{HOT}\n2024-01-01 {{}},{HEALTHY}"
    assert names(dated.format("07:00")) == ["cells", "cells"]
    assert names(dated.format("06:00")) == ["cells, line 2", "cells, line 3"]


def test_the_fleet_is_worst_first_and_a_second_import_adds_nothing(faultlens, table, fleet):
    assert "5 samples were added" in faultlens("dga", "import", table())
    again = (
        LABORATORY.replace("North", "NORTH").replace(",", ";")
        + f"North;2023-01-15;{HOT.replace(',', ';')}"
    )
    assert "1 sample was added. 5 were there" in faultlens("dga", "import", table(again))
    assert fleet("transformer", "diagnosis", "ieee_status", "resample_by") == [
        ("'=1+1", "D2", "3", "2024-07-23"),
        ("South", "T3", "3", "2024-08-14"),
        ("North", "NF", "1", "2025-07-15"),
    ]
    faultlens("dga", "fleet", "--out", "fleet.xlsx")
    assert openpyxl.load_workbook("fleet.xlsx").active["B2"].data_type == "s"
    overview = faultlens("overview")
    assert overview.index("=1+1") < overview.index("South") < overview.index("overdue")


def test_unnamed_samples_are_known_again_in_a_renamed_or_sorted_file(faultlens, table, fleet):
    faultlens("dga", "import", table(f"{GASES}\n{HOT}\n{HEALTHY}"))
    faultlens("dga", "import", table(f"{GASES}\n{HEALTHY}\n{HOT}", "copy.csv"))
    faultlens("dga", "import", table(f"{GASES}\n{ARCING}"))
    assert fleet("transformer", "diagnosis") == [
        ("lab, line 2 (2)", "D2"),
        ("lab, line 2", "T3"),
        ("lab, line 3", "NF"),
    ]


def test_one_bad_file_does_not_lose_the_others(faultlens, table, fleet):
    unsure = table(f"date,{GASES}\n01/02/2024,{HOT}", "unsure.csv")
    assert "--dates day-first" in faultlens("dga", "import", unsure, table(), code=2)
    faultlens("dga", "import", unsure, "--dates", "day-first", "--transformer", "Spare")
    assert ("Spare", "2024-02-01") in fleet("transformer", "date")
    assert len(fleet()) == 4


def test_a_degassing_is_recorded_and_taken_back(faultlens, table, fleet):
    faultlens("dga", "import", table())
    for words, changes in (
        (("--degassed", "2024-07-15"), "H2 CH4 C2H6 C2H4 C2H2"),
        (("--degassed", "2024-03-01"), ""),
        (("--not-degassed", "2024-03-01"), "H2 CH4 C2H6 C2H4 C2H2"),
    ):
        faultlens("dga", "edit", "south", *words)
        assert dict(fleet("transformer", "high_changes"))["South"] == changes


def test_transformers_are_typed_in_joined_and_removed(faultlens, table, fleet):
    faultlens("dga", "import", table())
    cells = [f"{gas}={own}" for gas, own in zip(GASES.split(","), ARCING.split(","), strict=True)]
    assert faultlens("dga", "sample", *cells).startswith("High-energy discharge")
    assert len(fleet()) == 3
    faultlens("dga", "sample", *cells, "date=2024-08-01", "--transformer", "Nrth")
    faultlens("dga", "edit", "Nrth", "--rename", "north", "--built", 1990)
    assert dict(fleet("transformer", "diagnosis"))["North"] == "D2"
    shown = faultlens("dga", "show", "North")
    assert "built 1990" in shown
    faultlens("dga", "remove", "North", "--sample", shown.splitlines()[-3].split()[0])
    faultlens("dga", "remove", "=1+1")
    assert fleet("transformer", "diagnosis") == [("South", "T3"), ("North", "NF")]
    assert "no transformer “Nrth”" in faultlens("dga", "show", "Nrth", code=2)


def test_a_site_can_edit_its_limits(faultlens, table, fleet):
    faultlens("dga", "import", table())
    limits = Path(faultlens("dga", "limits").strip())
    usual = limits.read_text("utf-8")
    limits.write_text(usual.replace("high = [40, 40, 40, 40]", "high = [5, 5, 5, 5]", 1), "utf-8")
    assert fleet("ieee_status")[-1] == ("2",)
    for slip in ("[40]", "[forty]", "[-1, 1, 1, 1]"):
        limits.write_text(usual.replace("[40, 40, 40, 40]", slip, 1), "utf-8")
        assert "gas-limits.toml: these limits cannot" in faultlens("dga", "fleet", code=2)


def test_each_transformer_has_a_report(faultlens, table):
    faultlens("dga", "import", table(LABORATORY.replace("North", "../主变<b>")))
    faultlens("dga", "report", "../主变<b>", "South", "--out", "reports")
    files = sorted(Path("reports").iterdir())
    assert [file.name for file in files] == ["DGA South.pdf", "DGA 主变 b.pdf"]
    hot, healthy = (subprocess.check_output(["pdftotext", f, "-"], text=True) for f in files)
    assert "Overheating above 700 °C (T3)" in hot
    assert "../主变<b>" in healthy.replace(" ", "")
    assert "Levels normal; zone not applicable" in healthy


def test_the_demo_is_marked_and_kept_apart_from_real_samples(faultlens, table, fleet):
    assert faultlens("dga", "demo").count("(simulated)") == 8
    real = table(LABORATORY.replace("North", "Demo main 1"))
    assert "both a simulated transformer and a real one" in faultlens("dga", "import", real, code=2)
    assert set(fleet("simulated")) == {("yes",)}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "变电站,设备名称,日期,G\n东,1号,2024-01-01,OK\n,2号,2024-01-01,ARC\n西,2号,2024-01-02,OK",
            "东 2号",
        ),
        ("name,date,G\nA,2024-01-01,OK\n同上,2024-02-01,ARC\nB,2024-03-01,OK", "A"),
        ("ID,Equipment,Drawn on,G\n1,A,2024-02-01,ARC\n2,A,2024-01-01,OK", "A"),
        ("ID,Unit,G\n1,ppm,OK\n2,ppm,ARC", "lab, line 3"),
        ("Transformer:,A\ndate,G\n2024-01-01,OK\n2024-02-01,ARC", "A"),
        ("name,date,G\nA,,ARC\nA,2024-01-01,OK", "A"),
        ("name,date,G,CO\nA,2024-01-01,ARC,1\nA,2024-02-01,-,-,-,-,-,1", "A"),
        (
            "No,name,G\n1,A,ARC\n注意值,B,9000,9000,9000,9000,9000\n3,IEEE "
            "limit,9000,9000,9000,9000,9000",
            "A",
        ),
        (
            "Gas,2024-07-10,2024-01-10,Limit\nH2,900,8,9\nCH4,260,4,9\nC2H6,40,2,9\nC2H4,480,1,9\nC2H2,700,0,9",
            "lab",
        ),
        ("Gases in µl/ml\nname,G\nA,0.9,0.26,0.04,0.48,0.7", "A"),
    ],
)
def test_an_arcing_transformer_comes_first_however_the_table_is_kept(
    faultlens, table, fleet, text, name
):
    text = text.replace(",G", f",{GASES}").replace("OK", HEALTHY).replace("ARC", ARCING)
    faultlens("dga", "import", table(text))
    assert fleet("transformer", "diagnosis", "H2")[0] == (name, "D2", "900.0")


def test_unnamed_histories_are_neither_merged_nor_split_unasked(faultlens, table, fleet):
    new = f"date,{GASES}\n2020-01-10,ND,ND,ND,ND,ND\n"
    faultlens("dga", "import", table(f"{new}2021-01-01,{ARCING}", "T1.csv"))
    faultlens("dga", "import", table(f"{new}2022-01-01,{HEALTHY}", "T2.csv"))
    assert fleet("transformer") == [("T1",), ("T2",)]
    later = table(f"date,{GASES}\n2023-01-01,{HEALTHY}", "T1.csv")
    assert "--transformer" in faultlens("dga", "import", later, code=2)
    blocks = table(f"Transformer: A\n{new}Transformer: B\n2021-01-01,{HOT}")
    assert "line 4 begins another transformer" in faultlens("dga", "import", blocks, code=2)


def test_a_renamed_transformer_still_gets_its_laboratorys_samples(faultlens, table, fleet):
    faultlens("dga", "import", table())
    faultlens("dga", "edit", "South", "--rename", "Main 2")
    assert "0 samples were added" in faultlens("dga", "import", table())
    assert len(fleet()) == 3


@pytest.mark.parametrize("row", ["Over limit,10,10,10,10,10", "超注意值,6 ppm,10 ppm,-,6,6"])
def test_a_sample_is_not_taken_for_units_or_a_limit(row):
    assert len(assessed(f"Result,{GASES}\n{row}\nOK,{HEALTHY}").samples) == 2
    assert len(assessed(f"Result,{GASES}\n,10^-6,10-6,,,\n{row}").samples) == 1


def test_a_retest_does_not_split_a_history_but_a_survey_is_split():
    def owners(*rows):
        samples = assessed("\n".join([f"date,{GASES}", *rows])).samples
        return len(set(samples.owners.tolist()))

    assert (
        owners(f"2024-01-01,{HEALTHY}", f"2024-06-01,{HOT}", "2024-06-01,250,730,200,1990,22") == 1
    )
    quarterly = [f"2024-{month:02}-01,{HEALTHY}" for month in (1, 4, 7, 10)]
    assert owners(*quarterly, f"2024-04-01,{ARCING}") == 1
    one_week = [f"2024-01-0{day},{HEALTHY}" for day in (1, 2, 3, 4)]
    assert owners(*one_week, f"2024-01-02,{ARCING}") == 5


def test_reports_never_share_a_file():
    stems = file_stems(["A/1", "a:1", "A 1 (2)", "A?1", "B"])
    assert list(stems) == ["DGA A 1", "DGA a 1 (2)", "DGA A 1 (2) (2)", "DGA A 1 (3)", "DGA B"]
    assert list(file_stems(["A"] * 50_000))[-1] == "DGA A (50000)"


def test_a_removed_sample_stays_out_until_it_is_asked_for(faultlens, table, fleet):
    unnamed = table(f"{GASES}\n{ARCING}", "lone.csv")
    faultlens("dga", "import", table(), unnamed)
    for name, sample in (("South", 4), ("=1+1", 5), ("lone, line 2", 6)):
        faultlens("dga", "remove", name, "--sample", sample)
    faultlens("dga", "edit", "South", "--rename", "North")
    said = faultlens("dga", "import", table(), unnamed)
    assert "0 samples were added. 3 were there already. 2 that you removed stay out." in said
    assert fleet("transformer", "diagnosis") == [("North", "NF")]
    assert "2 samples were added" in faultlens("dga", "import", table(), "--with-removed")
    assert "5 were there already" in faultlens("dga", "import", table())
    assert fleet("diagnosis") == [("D2",), ("T3",)]


def test_imports_are_undone_in_turn_with_all_that_they_changed(faultlens, table, fleet):
    faultlens("dga", "import", table())
    faultlens("dga", "remove", "South", "--sample", 4)
    before = fleet("transformer", "date", "diagnosis"), faultlens("dga", "show", "North")
    rows = f"North,2025-01-01,1999,yes,{ARCING}\nWest,2025-01-01,,,{HOT}"
    wrong = table(f"transformer,date,built,degassed,{GASES}\n{rows}", "wrong.csv")
    faultlens("dga", "import", "lab.csv", "--with-removed")
    faultlens("dga", "import", wrong, wrong)
    assert "built 1999" in faultlens("dga", "show", "North")
    assert "wrong.csv: 2 samples were taken out" in faultlens("dga", "undo")
    assert "lab.csv: 1 sample was" in faultlens("dga", "undo")
    assert (fleet("transformer", "date", "diagnosis"), faultlens("dga", "show", "North")) == before
    assert "1 that you removed stays out" in faultlens("dga", "import", "lab.csv")
    faultlens("dga", "undo")
    assert "no import to undo" in faultlens("dga", "undo", code=2)
    assert "5 samples were added" in faultlens("dga", "import", "lab.csv")


def test_an_undo_leaves_an_earlier_imports_samples_that_were_joined_to_its_own(
    faultlens, table, fleet
):
    header, old = f"transformer,date,{GASES}\n", f"2024-01-01,{HEALTHY}\n"
    faultlens("dga", "import", table(f"{header}TX1,{old}"))
    faultlens("dga", "import", table(f"{header}North,{old}North,2025-01-01,{HOT}", "all.csv"))
    faultlens("dga", "edit", "TX1", "--rename", "North")
    assert "1 sample was taken out" in faultlens("dga", "undo")
    assert fleet("transformer", "date") == [("North", "2024-01-01")]


def test_an_import_that_the_user_was_not_shown_is_not_undone(faultlens, table, fleet):
    faultlens("dga", "import", table(f"{GASES}\n{HEALTHY}", "later.csv"))
    with pytest.raises(InputError, match=r"later\.csv has been imported since"):
        undo_import(UndoSpec(usual_folder(), "", "earlier.csv"), Context())
    assert len(fleet("transformer")) == 1


def test_a_later_years_demo_replaces_the_first(faultlens):
    old = GasTable(TableSource(Path("demo"), simulated_laboratory_table(date(2020, 1, 1))))
    import_samples(ImportSpec(usual_folder(), old, simulated=True), Context())
    faultlens("dga", "demo")
    assert "2019" not in faultlens("dga", "show", "Demo main 1")


def test_many_lone_samples_that_are_alike_are_known_again(faultlens, table):
    alike = table("\n".join([GASES, *[HEALTHY] * 300]))
    assert "300 samples were added" in faultlens("dga", "import", alike)
    assert "0 samples were added. 300 were there" in faultlens("dga", "import", alike)


@pytest.mark.parametrize("year", ["1998", "1,998", "1.998", "1 998", "03/1998"])
def test_a_year_is_read_however_it_is_formatted(year):
    found = assessed(f'built,{GASES}\n"{year}",{HEALTHY}')
    assert found.samples.transformers[0].built_year == 1998.5
