"""The one table reader, on tables as people save them."""

import datetime as dt
import pickle
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.tables import DateOrderNeeded, DecimalMarkNeeded, Role, TableKind, TableSource
from faultlens.io.tables.records import preview, read_table
from support import Listener

KIND = TableKind(
    [
        Role("name", "Name", ["名称"], required=True),
        Role("date", "Date"),
        Role("time", "Time"),
        Role("level", "Level", ["hydrogen"], required=True, is_number=True, fillers=["ppm"]),
    ],
    may_lie_on_its_side=True,
)
ROWS = [("A", dt.datetime(2024, 3, 14), 12.5), ("变压器", dt.datetime(2024, 4, 1, 6, 30), 1250.0)]
HEADER = "name", "date", "level"


def pasted(text, **told):
    return read_table(TableSource(Path("cells"), text, **told), KIND, Context())


def rows_of(records):
    columns = records.texts("name"), records.dates("date"), records.numbers("level")
    return list(zip(*(own[records.is_good].tolist() for own in columns), strict=True))


def dates_of(*cells, **told):
    records = pasted("name\tlevel\tdate\n" + "\n".join(f"a\t1\t{cell}" for cell in cells), **told)
    return [str(moment) for moment in records.dates("date")]


def levels_of(*cells, separator=";", **told):
    text = f"name{separator}level\n" + "\n".join(f'a{separator}"{cell}"' for cell in cells)
    return pasted(text, **told).numbers("level").tolist()


@pytest.mark.parametrize(
    "text",
    [
        "name,date,level\nA,2024-03-14,12.5\n变压器,2024-04-01 06:30,1250",
        "Report 7;;\n\nNAME;Date;Hydrogen [ppm]\n;;\nA;14.03.2024;12,5\n变压器;1.4.2024 6:30;1.250",
        "level|名称|date\nppm||\n12.5|A|03/14/24\nlevel|名称|date\n1,250|变压器|4/1/24 6:30 AM",
        "name\tdate\tgases\n\t\tHidrogen\nA\t14 Mar 2024\t12.5\n变压器\t2024年4月1日 06:30\t1 250",
        "name,A,变压器\ndate,20240314,2024-04-01T06:30:00+08:00\nlevel,12.5,1.25e3",
    ],
)
def test_a_table_reads_the_same_however_it_is_laid_out(text):
    assert rows_of(pasted(text)) == ROWS


def as_xlsx(path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Results")
    for row in ((), ("A title",), HEADER, *ROWS):
        sheet.append((None, *row))
    book.save(path)


def as_xls(path):
    book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="dd/mm/yyyy")
    sheet = book.add_sheet("Results")
    for line, row in enumerate((HEADER, *ROWS)):
        for column, cell in enumerate(row):
            sheet.write(line, column, cell, *([dated] if isinstance(cell, dt.datetime) else []))
    book.save(str(path))


def as_compound(path):
    rows = [(name.encode(), str(date).encode(), level) for name, date, level in ROWS]
    with h5py.File(path, "w") as file:
        file["oil/samples"] = np.array(rows, list(zip(HEADER, ("S12", "S19", "f4"), strict=True)))


def as_columns(path):
    with h5py.File(path, "w") as file:
        file["name"] = [row[0] for row in ROWS]
        file["date"] = [int(row[1].replace(tzinfo=dt.UTC).timestamp()) for row in ROWS]
        file["values"] = [[0, row[2], 0] for row in ROWS]
        file["values"].attrs["columns"] = ["other", "level", "more"]


def as_frame(path, layout="fixed"):
    pd.DataFrame(ROWS, columns=HEADER).to_hdf(path, key="oil", format=layout)


def as_indexed_frame(path):
    pd.DataFrame(ROWS, columns=HEADER).set_index("date").to_hdf(path, key="oil", format="table")


def as_gbk(path):
    pd.DataFrame(ROWS, columns=("名称", *HEADER[1:])).to_csv(path, index=False, encoding="gbk")


@pytest.mark.parametrize(
    "save", [as_xlsx, as_xls, as_compound, as_columns, as_frame, as_indexed_frame, as_gbk]
)
def test_a_table_reads_the_same_in_every_format(tmp_path, save):
    save(path := tmp_path / "table.xlsx")
    assert rows_of(read_table(TableSource(path), KIND, Context())) == ROWS


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_in_a_pickled_column_runs(tmp_path):
    frame = pd.DataFrame({"name": ["A", Trap(tmp_path / "ran")], "level": [1.0, 2.0]})
    with pytest.warns(pd.errors.PerformanceWarning):
        frame.to_hdf(tmp_path / "table.h5", key="oil")
    records = read_table(TableSource(tmp_path / "table.h5"), KIND, Context())
    assert records.texts("name").tolist() == ["A", ""]
    assert not (tmp_path / "ran").exists()
    pickle.loads(pickle.dumps(Trap(tmp_path / "ran")))
    assert (tmp_path / "ran").exists()


def test_every_sheet_with_the_columns_is_read_and_its_rows_are_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(("Notes", "on", "sampling"))
    for name, rows in {
        "One": [("name", "level"), ("A", 1)],
        "Two": [(), ("level", "name"), ("high", "B"), (2.125, 70041)],
    }.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    records = read_table(TableSource(path), KIND, (heard := Listener()).context)
    assert rows_of(records) == [("A", None, 1), ("70041", None, 2.125)]
    assert [row.place for row in records.bad_rows] == ["Two, row 3"]
    assert "“Sheet” lacks the columns" in heard.notices
    assert len(read_table(TableSource(path, sheet="One"), KIND, Context())) == 1


def test_bad_rows_are_named_by_their_lines_and_the_rest_are_kept():
    text = 'name,date,level\n"two\nlines",,1\n\nB,soon,2\nC,,3,4\nD,2023-02-29,5\nE,,six\nF,,7'
    records = pasted(text)
    assert [row[2] for row in rows_of(records)] == [1, 7]
    assert [(row.place, row.cause[:18]) for row in records.bad_rows] == [
        ("line 5", "“soon” is not a da"),
        ("line 6", "has more cells tha"),
        ("line 7", "“2023-02-29” is no"),
        ("line 8", "level is “six”, no"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a\n1", "lacks a column for name, level"),
        ("name,level\n", "no rows"),
        ("name,amount\na,1", "Its columns are: name, amount.*--column level=HEADER"),
        ("name,level,Level (ppm)\na,1,2", "two columns for level"),
        ('name,level\n"a,1\nb,2\nc,3', "line 2 opens a quotation"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        pasted(text)


def test_columns_can_be_chosen_by_header_or_number():
    text = "Who,level,amount\na,1,2"
    assert rows_of(pasted(text, columns={"name": "who", "level": "#3"})) == [("a", None, 2)]
    assert rows_of(pasted("a,1\nb,2", columns={"name": "#1", "level": "#2"}))[0] == ("a", None, 1)
    with pytest.raises(InputError, match="no column “whom”"):
        pasted(text, columns={"name": "whom"})
    shown = preview(TableSource(Path("cells"), text), KIND, Context())
    assert (shown.columns, shown.rows) == ({"level": 1}, [["a", "1", "2"]])
    assert "lacks a column for name" in shown.problem


@given(
    st.lists(st.datetimes(dt.datetime(1990, 1, 1), dt.datetime(2025, 1, 1)), min_size=1),
    st.sampled_from(
        [
            "%Y-%m-%d %H:%M:%S",
            "%Y/%m/%d %H:%M:%S",
            "%d.%m.%y %H:%M:%S",
            "%d/%m/%Y %H:%M:%S",
            "%m/%d/%Y %I:%M:%S %p",
            "%d-%b-%Y %H:%M:%S",
            "%A, %B %d, %Y %H:%M:%S",
            "%Y%m%dT%H%M%SZ",
        ]
    ),
)
def test_dates_come_back_in_any_usual_spelling(moments, spelling):
    moments = [own.replace(microsecond=0) for own in (dt.datetime(2020, 1, 31), *moments)]
    cells = [moment.strftime(spelling) for moment in moments]
    assert dates_of(*cells) == [moment.isoformat() for moment in moments]


def test_a_date_that_could_be_either_way_is_asked_about():
    with pytest.raises(DateOrderNeeded, match="line 3: “01/02/2024”"):
        dates_of("01/01/2024", "01/02/2024", "01/03/2024")
    with pytest.raises(DateOrderNeeded):
        dates_of("13/02/2024", "02/13/2024", "01/02/2024")
    assert dates_of("01/02/2024", date_order="day-first") == ["2024-02-01T00:00:00"]
    assert dates_of("01/02/2024", date_order="month-first") == ["2024-01-02T00:00:00"]
    assert dates_of("05/05/2024", "45366") == ["2024-05-05T00:00:00", "2024-03-15T00:00:00"]


def test_a_loggers_rows_show_the_order_by_running_on_through_midnight():
    moments = [dt.datetime(2024, 3, 4, 20) + dt.timedelta(hours=n) for n in range(9)]
    for spelling in ("%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"):
        assert dates_of(*(own.strftime(spelling) for own in moments))[-1] == "2024-03-05T04:00:00"


def test_a_time_of_day_may_have_a_column_of_its_own():
    records = pasted("name,level,date,time\na,1,2024-03-04,3:05 pm\na,1,2024-03-04 07:00,")
    moments = records.with_time_of_day(records.dates("date"), "time")
    assert list(map(str, moments)) == ["2024-03-04T15:05:00", "2024-03-04T07:00:00"]


def test_thousands_and_decimals_are_told_apart_or_asked_about():
    assert levels_of("1.250", "0,5") == levels_of("1,250", "0.5") == [1250, 0.5]
    assert levels_of("1,250", "0,5") == levels_of("1.250", "0.5", separator=",") == [1.25, 0.5]
    assert levels_of("1,234,567", "1,250") == [1234567, 1250]
    for cell in ("1,250", "1.250"):
        with pytest.raises(DecimalMarkNeeded):
            levels_of(cell, "7")
    assert levels_of("1,250", "7", decimal_mark=",") == [1.25, 7]


@given(st.text("ab,;\t\"'\n\r 019.-/:年<\0", max_size=80))
def test_no_text_beneath_a_header_crashes_the_reader(text):
    try:
        records = pasted(f"name,date,level\n{text}")
        kept = rows_of(records)
    except InputError:
        return
    assert len(kept) + len(records.bad_rows) == len(records)


def test_years_may_come_first_in_two_digits():
    cells = "23/01/10", "23/07/28", "24/01/09"
    with pytest.raises(DateOrderNeeded):
        dates_of(*cells)
    assert dates_of(*cells, date_order="year-first")[0] == "2023-01-10T00:00:00"
    assert dates_of("23/01/24", "28/07/24")[0] == "2024-01-23T00:00:00"
    chinese = pasted("name,level,日期\na,1,23.1.10", columns={"date": "日期"})
    assert str(chinese.dates("date")[0]) == "2023-01-10T00:00:00"


def test_a_footnote_or_a_second_number_is_not_more_digits():
    records = pasted("name,level\na,35¹\nb,12 15\nc,12 150")
    assert rows_of(records) == [("c", None, 12150)]


def test_a_second_header_in_another_order_is_refused():
    with pytest.raises(InputError, match="line 3 is another header"):
        pasted("name,level\na,1\nlevel,name\n2,3")


def test_a_note_may_run_over_lines_and_hold_separators():
    assert len(pasted('name,level,note\na,1,"one\nthen a, b, c"\nb,2,')) == 2


def test_a_workbook_is_read_as_it_is_seen(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Hidden")):
        for row in (("name", "level"), ("A", 1), (None, 2)):
            sheet.append(row)
        sheet.merge_cells("A2:A3")
    sheet.sheet_state = "hidden"
    book.save(path := tmp_path / "book.xlsx")
    assert rows_of(read_table(TableSource(path), KIND, Context())) == [
        ("A", None, 1),
        ("A", None, 2),
    ]
