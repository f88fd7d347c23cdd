import scipy.io
from PySide6.QtWidgets import QPushButton

from operator_at_the_window import cells
from support import RATE, machine, read_csv, write_archive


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
    user.choose_file(batch.form.pick_folder, folder)
    user.type(batch.form.rate, RATE)
    batch.form.events.setChecked(True)
    (tmp_path / "out-events.csv").write_text("mine")
    user.choose_file(batch.start, tmp_path / "out.csv")

    listed = batch.results.files
    assert [cells(listed, column)[0] for column in range(3)] == ["monday/b.mat", "100.0%", "20"]
    assert sorted(cells(listed, 0)) == ["a.mat", "c.mat", "monday/b.mat"]
    assert cells(batch.results.troubles, 0)[0].startswith("torn.h5: ")
    assert archive.banner.errors == ["1 file could not be scanned in full."]
    assert not batch.results.simulated.isVisible()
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


def batch_on(user, model, folder):
    user.drop(model)
    user.turn_to(user.archive)
    user.click(user.archive.to_batch)
    user.drop(folder)
    return user.archive.batch


def test_a_stopped_scan_carries_on_into_the_same_table(user, model, tmp_path):
    (folder := tmp_path / "days").mkdir()
    first = write_archive(folder / "0.h5", machine("healthy", 1), unit="g")
    for day in range(1, 400):
        (folder / f"{day}.h5").hardlink_to(first)
    batch, jobs = batch_on(user, model, folder), user.window.jobs
    assert not batch.carry_on.isVisible()

    def cancel(task, progress):
        if progress.share > 0.02:
            user.window.job_bar.findChild(QPushButton).click()

    jobs.progressed.connect(cancel)
    user.choose_file(batch.start, tmp_path / "out.csv")
    jobs.progressed.disconnect(cancel)
    assert batch.results.summary.text() == "The scan stopped"
    assert not (tmp_path / "out.csv").exists()
    user.click(batch.carry_on)
    assert cells(batch.results.troubles, 0)[0].startswith("Carrying on from an earlier scan")
    files = [row["file"] for row in read_csv(tmp_path / "out.csv")]
    assert files == [str(folder / f"{day}.h5") for day in range(400) for _ in range(10)]
    assert not batch.carry_on.isVisible()


def test_a_scan_in_which_every_file_fails_lists_them_and_can_be_mended(user, model, tmp_path):
    (folder := tmp_path / "days").mkdir()
    for day in range(3):
        volts = 0.1 * machine("healthy", 2, day)
        write_archive(folder / f"{day}.h5", volts, unit="V")
    batch = batch_on(user, model, folder)
    user.choose_file(batch.start, tmp_path / "out.csv")
    assert [line[:5] for line in cells(batch.results.troubles, 0)] == ["0.h5:", "1.h5:", "2.h5:"]
    assert batch.results.summary.text() == "The scan failed"

    user.type(batch.form.unit, "g")
    user.type(batch.form.sensitivity, 100)
    user.click(batch.carry_on)
    assert not user.archive.banner.errors
    listed = batch.results.files
    assert sum(map(int, cells(listed, 3))) > 50
    user.click_cell(listed, 0)
    user.click(batch.results.open)
    unknown, known = (cells(listed, column)[0] for column in (2, 3))
    assert user.archive.verdicts.counts.text() == f"{known} known, {unknown} unknown, 0 invalid"


def test_a_folder_that_is_open_is_scanned_as_one_timeline(user, model, tmp_path):
    (folder := tmp_path / "days").mkdir()
    for day, kind in enumerate(("healthy", "knock", "knock")):
        write_archive(folder / f"{day}.h5", machine(kind, 1, day), unit="g")
    archive = user.archive
    user.drop(model)
    user.drop(folder)
    user.turn_to(archive)
    user.click(archive.scan)
    assert cells(archive.verdicts.table, 0) == [f"{tenth / 10:g}" for tenth in range(30)]
    archive.verdicts.table.selectRow(16)
    user.wait()
    assert "1.h5" in archive.reasons.subject.text()
