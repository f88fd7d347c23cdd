"""Each kind of fault that fuzzing has shown, with the right answer."""

import gzip
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pytest

from faultlens.core.cache import cache_path
from faultlens.core.context import Context
from faultlens.core.errors import InputError
from faultlens.core.home import home
from faultlens.core.language import chosen_language
from faultlens.core.recording import Source
from faultlens.core.site_time import zone_named
from faultlens.core.tables import Role, TableKind, TableSource
from faultlens.io.archives import describe, open_recording
from faultlens.io.tables.records import read_table
from faultlens.jobs.batch.journal import Journal
from faultlens.jobs.catalogue import SHIPPED, EditCatalogueSpec, edit_catalogue
from faultlens.jobs.workspace.upkeep import BackupSpec, restore
from faultlens.store.gas_limits import read_limits
from faultlens.store.model_file import load_model
from fuzz import samples
from signal_files import WRITERS
from support import write_archive

STORED = Path(__file__).parents[1] / "stored" / "version-3"
KIND = TableKind([Role("x", "x", required=True, is_number=True)])


def numbers_in(path):
    records = read_table(TableSource(path), KIND, Context())
    return records.numbers("x")[records.is_good].tolist()


@pytest.mark.parametrize("cell", ["1" * 100_000 + "x", "1" + " " * 100_000 + "x", "0.1\0\0"])
def test_an_odd_cell_costs_only_its_row(tmp_path, cell):
    (tmp_path / "a.csv").write_text(f"x,y\n1,a\n{cell},b\n2,c\n\0\0\0")
    assert numbers_in(tmp_path / "a.csv") == [1, 2]


def test_a_vast_line_is_refused_before_it_is_held(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"1;2\n" * 2**19 + b"1" * 2**22, 1))
    with pytest.raises(InputError, match=r"a\.gz: has a line of more than"):
        describe(Source(tmp_path / "a.gz"))


@pytest.mark.parametrize("name", ["axis1", "block0_items"])
@pytest.mark.parametrize("other", [h5py.SoftLink("/"), 1, np.zeros(0)])
def test_a_frame_with_an_odd_part_still_gives_its_samples(tmp_path, name, other):
    WRITERS["fixed.h5"](tmp_path / "a.h5")
    with h5py.File(tmp_path / "a.h5", "a") as file:
        del file["frame"][name]
        file["frame"][name] = other
    assert describe(Source(tmp_path / "a.h5")).shape == (600, 2)


def test_vast_labels_that_take_no_room_are_refused(tmp_path):
    path = write_archive(tmp_path / "a.h5", np.ones((5000, 32), "i1"), "records")
    with h5py.File(path, "a") as file:
        file.create_dataset("labels", 5000, "S999999", chunks=(1,))
    with open_recording(Source(path)) as recording, pytest.raises(InputError, match="unpacks to"):
        recording.record_labels()


@pytest.mark.parametrize(
    "change",
    [
        "DROP TABLE journal",
        "ALTER TABLE assets RENAME name TO other",
        "PRAGMA user_version = 2",
        "PRAGMA user_version = -1",
        "CREATE TRIGGER t BEFORE INSERT ON journal BEGIN SELECT RAISE(ABORT, 'no'); END",
    ],
)
def test_a_backup_of_another_shape_is_refused_before_it_replaces_anything(tmp_path, change):
    spec = BackupSpec(tmp_path / "workspace", tmp_path / "a.flbackup")
    shutil.copy(STORED / "workspace.flbackup", spec.file)
    with closing(sqlite3.connect(spec.file)) as backup:
        backup.executescript(change)
    with pytest.raises(InputError, match=r"a\.flbackup: is damaged"):
        restore(spec, Context())
    assert not (spec.workspace / "workspace.db").exists()


def test_a_backup_may_hold_a_table_of_the_users_own(tmp_path):
    spec = BackupSpec(tmp_path / "workspace", tmp_path / "a.flbackup")
    shutil.copy(STORED / "workspace.flbackup", spec.file)
    with closing(sqlite3.connect(spec.file)) as backup:
        backup.executescript("CREATE TABLE mine (a); ANALYZE")
    restore(spec, Context())
    assert (spec.workspace / "workspace.db").exists()


def test_a_model_that_is_packed_in_a_way_without_bounds_is_refused(tmp_path):
    with (
        zipfile.ZipFile(STORED / "taught.flmodel") as old,
        zipfile.ZipFile(tmp_path / "a.flmodel", "w", zipfile.ZIP_BZIP2) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name))
    with pytest.raises(InputError, match=r"a\.flmodel: is damaged"):
        load_model(tmp_path / "a.flmodel")


@pytest.mark.parametrize("value", ["9" * 5000, "[" * 5000], ids=["long", "deep"])
def test_limits_that_defeat_the_parser_are_refused(tmp_path, value):
    (tmp_path / "a.toml").write_text(f"a = {value}")
    with pytest.raises(InputError, match=r"a\.toml: these limits cannot be read"):
        read_limits(tmp_path / "a.toml")


def test_a_setting_too_large_for_a_float_is_refused():
    fields = SHIPPED.model_dump()
    fields["bearings"][0]["elements"] = 10**400
    home().mkdir()
    (home() / "catalogue.json").write_text(json.dumps(fields))
    with pytest.raises(InputError, match=r"catalogue\.json: "):
        edit_catalogue(EditCatalogueSpec(), Context())


def test_a_setting_that_defeats_the_parser_is_no_setting():
    home().mkdir()
    (home() / "language.json").write_text("[" * 100_000)
    assert chosen_language() == ""
    with pytest.raises(InputError, match="is not a time zone"):
        zone_named("a/" * 1500 + "b")


@pytest.mark.parametrize("name", ["block1_items", "block2_values"])
def test_a_frame_with_a_vast_part_that_takes_no_room_is_refused(tmp_path, name):
    samples.GAS_ARCHIVES["fixed.h5"](tmp_path / "a.h5")
    with h5py.File(tmp_path / "a.h5", "a") as file:
        del file["frame"][name]
        file["frame"].create_dataset(name, (2**20, 5), "i1", chunks=True)
    with pytest.raises(InputError, match="not as pandas writes it"):
        numbers_in(tmp_path / "a.h5")


def test_columns_that_are_too_large_together_are_refused_unread(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        for name in "xyz":
            file.create_dataset(name, 2**25, "f4", chunks=(99,))[0] = 1
    with pytest.raises(InputError, match="holds more than 67,108,864 values"):
        numbers_in(tmp_path / "a.h5")


@pytest.mark.parametrize("read", [numbers_in, lambda path: describe(Source(path))])
@pytest.mark.parametrize(("column", "row"), [("ZZ", 2**20), ("D", 2**20), ("XFD", 900)])
def test_a_stray_cell_far_from_the_table_is_named(tmp_path, read, column, row):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active[f"{column}{row}"] = "x", 1, "oops"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=f"“Sheet” reaches to column {column} and row {row:,}"):
        read(tmp_path / "a.xlsx")


def test_a_far_cell_that_is_only_coloured_does_no_harm(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "x", 1
    book.active["ZZ1048576"].fill = openpyxl.styles.PatternFill("solid", "FFFF00")
    book.save(tmp_path / "a.xlsx")
    assert numbers_in(tmp_path / "a.xlsx") == [1]


def test_a_damaged_row_of_a_journal_is_judged_again(tmp_path):
    samples.JOURNALS["journal.db"](tmp_path / "a.db")
    old, new = (np.array([2, 3, 4, last], "f4").tobytes() for last in (5, 99))
    kept = cache_path(("scan", samples.SCAN_OUT.resolve()), ".db")
    kept.write_bytes((tmp_path / "a.db").read_bytes().replace(old, new))
    journal = Journal(False, Context())
    with journal.kept_for(samples.SCAN_OUT, "terms"):
        recalled = [journal.recall(part) for part in samples.SCAN_NEWS]
    assert recalled[:3] == [None] * 3
    assert recalled[3][0].verdicts.novelty.tolist() == list(range(3, 63))


@pytest.mark.parametrize("start", ["1:1:1.2.3", "1:1:.", "9" * 400 + ":00:00"])
def test_a_snapshot_with_an_odd_start_leaves_its_folder_in_order_of_name(tmp_path, start):
    for name, own in {"1.h5": "10:00:00", "2.h5": start}.items():
        write_archive(tmp_path / name, samples.DATA, start_time=own)
    found = describe(Source(tmp_path)).snapshots
    assert [(own.file, own.start_s) for own in found] == [("1.h5", None), ("2.h5", None)]
