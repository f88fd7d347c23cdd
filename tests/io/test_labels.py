import openpyxl
import pytest

from faultlens.core.errors import InputError
from faultlens.core.recording import Source
from faultlens.io.labels import read_labels

CLEAN = "file,label,start_s,sample_rate_hz\nruns/a.h5,Rub,0.5,2000\nruns/b.h5,Normal,,2000\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "runs").mkdir()
    for name in "ab":
        (tmp_path / "runs" / f"{name}.h5").touch()

    def read(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return [
            (entry.source.file.name, entry.label, entry.start_s, entry.source.sample_rate_hz)
            for entry in read_labels(Source(tmp_path / "table.csv"))
        ]

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("0.5", "0,5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n,,,\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("/", "\\"),
        CLEAN.replace("file,label,start_s,sample_rate_hz", "File,LABEL,Start (s),Sample rate Hz"),
        "Pump 3, labels\n\n" + CLEAN,
        CLEAN.replace("2000", '"2,000"'),
        CLEAN.replace("\n", ",\n").replace("hz,", "hz,End"),
        CLEAN.replace("Rub", "Rub\0\0"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "\ufeff" + CLEAN,
        CLEAN.replace("2000", "2 000 Hz").replace("0.5", "\uff10.5 s"),
        CLEAN.replace(",", ";").replace("0.5", "0,5").replace("2000", "2000,000"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    assert read(text) == [("a.h5", "Rub", 0.5, 2000), ("b.h5", "Normal", None, 2000)]


@pytest.mark.parametrize(
    ("label", "encoding"),
    [
        ("轴承内圈故障", "utf-8"),
        ("轴承内圈故障", "gbk"),
        ("轴承内圈故障", "utf-16"),
        ("Lagerschaden außen, größer", "cp1252"),
    ],
)
def test_labels_keep_their_letters(read, label, encoding):
    assert read(CLEAN.replace("Rub", f'"{label}"'), encoding)[0][1] == label


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("file,kind\nruns/a.h5,x", "lacks a column for label"),
        ("file,label\n", "no rows"),
        ("file,label,Label\nruns/a.h5,x,y", "two columns"),
        (CLEAN.replace("Normal", ""), "line 3: the label cell is empty"),
        (CLEAN.replace("b.h5", "c.h5"), "line 3: there is no file"),
        (CLEAN.replace("Rub", "Rub, light"), "line 2: has more cells"),
        (CLEAN.replace("0.5", "soon"), "line 2: start_s is “soon”"),
        (CLEAN.replace("start_s", "end_s"), "“end_s” looks like part of a span"),
        (CLEAN.replace("0.5", "nan"), "not a number"),
        ('file,label,sample_rate_hz\nruns/a.h5,x,"2,000"', "thousands or decimals"),
        ("file;label;sample_rate_hz\nruns/a.h5;x;12.800", "thousands or decimals"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=rf"table\.csv: .*{message}"):
        read(text)


def test_other_numbers_show_that_a_comma_is_a_decimal_mark(read):
    rows = read("file;label;start_s\nruns/a.h5;x;1,125\nruns/b.h5;x;0,5")
    assert [row[2] for row in rows] == [1.125, 0.5]
    assert read("file;label;start_s;load\nruns/a.h5;x;1,125;0,5")[0][2] == 1.125


def test_a_folder_gives_a_class_for_each_subfolder(tmp_path):
    for name in ("good/a.h5", "good/2024/b.HDF5", "bad/c.h5", "bad/._c.h5", "bad/note.txt", "d.h5"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    entries = read_labels(Source(tmp_path, sample_rate_hz=2000))
    found = {
        (entry.source.file.name, entry.label, entry.source.sample_rate_hz) for entry in entries
    }
    assert found == {("a.h5", "good", 2000), ("b.HDF5", "good", 2000), ("c.h5", "bad", 2000)}


def test_a_class_folder_with_nothing_readable_does_not_vanish(tmp_path):
    for name in ("good/a.h5", "bad/a.pdf"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    with pytest.raises(InputError, match="“bad” holds no recording"):
        read_labels(Source(tmp_path))


def test_a_row_of_units_may_stand_beneath_the_header(read):
    assert read(CLEAN.replace("hz\n", "hz\n,,s,Hz\n")) == read(CLEAN)
    with pytest.raises(InputError, match="line 2: the file cell is empty"):
        read(CLEAN.replace("hz\n", "hz\n,,ms,Hz\n"))


def workbook(folder, *cells):
    """Each of its rows has a start and a rate."""
    book = openpyxl.Workbook()
    book.active.title = "R&D"
    for row in [("file", "label", "start_s", "sample_rate_hz"), *cells]:
        book.active.append(("t.xlsx", "Rub", *row)[-4:])
    book.save(folder / "t.xlsx")
    return [
        (own.start_s, own.source.sample_rate_hz) for own in read_labels(Source(folder / "t.xlsx"))
    ]


def test_a_workbooks_texts_may_have_thousands_and_its_numbers_never(tmp_path):
    assert workbook(tmp_path, ("0,5", "25.600"), (1.125, 800)) == [(0.5, 25_600), (1.125, 800)]


def test_a_workbooks_error_is_not_an_empty_cell(tmp_path):
    with pytest.raises(InputError, match="row 3: start_s is “#DIV/0!”, not a number"):
        workbook(tmp_path, (1, 800), ("#DIV/0!", 800))
