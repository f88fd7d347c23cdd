import shutil

import scipy.io
from PySide6.QtWidgets import QPushButton

from operator_at_the_window import cells
from support import RATE, machine, read_csv


def test_a_folder_is_scanned_and_its_strangest_file_opened(user, model, tmp_path):
    folder, archive, batch = tmp_path / "days", user.archive, user.archive.batch
    (folder / "monday").mkdir(parents=True)
    for name, kind in (("a", "healthy"), ("monday/b", "knock"), ("c", "whine")):
        scipy.io.savemat(folder / f"{name}.mat", {"x": machine(kind, 2, 5)[0]})
    (folder / "torn.h5").write_bytes(b"\x89HDF\r\n\x1a\n")
    user.drop(model)
    user.turn_to(archive)
    user.click(archive.welcome.batch)
    assert not batch.start.isEnabled()
    user.choose_file(batch.pick_folder, folder)
    user.type(batch.rate, RATE)
    batch.events.setChecked(True)
    (tmp_path / "out-events.csv").write_text("mine")
    user.choose_file(batch.start, tmp_path / "out.csv")

    listed = batch.results.files
    assert [cells(listed, column)[0] for column in range(3)] == ["monday/b.mat", "100.0%", "20"]
    assert sorted(cells(listed, 0)) == ["a.mat", "c.mat", "monday/b.mat"]
    assert cells(batch.results.troubles, 0)[0].startswith("torn.h5: ")
    assert len(read_csv(tmp_path / "out.csv")) == 60
    assert (tmp_path / "out-events.csv").read_text() == "mine"
    events = read_csv(batch.results.found.spec.events_out)
    assert len(events) == sum(map(int, cells(listed, 5))) > 0

    user.click_cell(listed, 0)
    user.click(batch.results.open)
    assert (archive.source.file.name, archive.info.sample_rate_hz) == ("b.mat", RATE)
    assert archive.verdicts.counts.text() == "0 known, 20 unknown, 0 invalid"
    assert archive.verdicts.isVisible()
    user.click(archive.to_batch)
    assert listed.isVisible()


def test_a_stopped_scan_carries_on_into_the_same_table(user, rig, model, tmp_path):
    archive, batch = user.archive, user.archive.batch
    (folder := tmp_path / "days").mkdir()
    for day in range(3):
        shutil.copy(rig / "fresh-healthy.h5", folder / f"{day}.h5")
    user.drop(model)
    user.turn_to(archive)
    user.click(archive.to_batch)
    user.choose_file(batch.pick_folder, folder)
    assert not batch.carry_on.isVisible()

    def cancel():
        user.window.job_bar.findChild(QPushButton).click()

    user.window.jobs.started.connect(cancel)
    user.choose_file(batch.start, tmp_path / "out.csv")
    user.window.jobs.started.disconnect(cancel)
    assert not (tmp_path / "out.csv").exists()
    user.click(batch.carry_on)
    assert len(read_csv(tmp_path / "out.csv")) == 180
    assert not batch.carry_on.isVisible()
