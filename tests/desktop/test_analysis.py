import h5py
import numpy as np
import pytest
import scipy.io
from PySide6.QtGui import QColor

from faultlens_desktop.look.theme import THEME
from support import RATE, gearbox, machine, read_csv, write_archive


def pixels_of(widget, colour):
    image = widget.grab().toImage()
    values = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return np.argwhere(values == QColor(colour).rgba())


def test_a_spike_and_a_gap_reach_the_screen(user, tmp_path):
    signal = 0.01 * machine("healthy", 600)
    signal[0, 1_200_000], signal[0, 3_600_000] = 50, np.nan
    user.drop(write_archive(tmp_path / "a.h5", signal))
    view = user.archive.view
    left, width = view.plot.view.sceneBoundingRect().left(), view.plot.view.width()
    rows, columns = pixels_of(view.plot, THEME.colours.trace).T
    assert (columns[rows.argmin()] - left) / width == pytest.approx(0.25, abs=0.005)
    assert view.overview.traces.drawn.gaps.sum() == 1
    gap = pixels_of(view.plot, THEME.colours.error)[:, 1].mean()
    assert (gap - left) / width == pytest.approx(0.75, abs=0.005)
    assert not view.plot.view.menuEnabled()


def test_a_signal_of_the_demos_size_is_first_shown_whole(user, tmp_path):
    user.drop(write_archive(tmp_path / "a.h5", np.ones((13, 700_001), np.int8), rate=50_000))
    view = user.archive.view
    assert view.plot.visible_s == pytest.approx((0, 14), abs=1e-3)


def test_typing_one_end_of_a_selection_leaves_the_other_on_its_sample(user, tmp_path):
    user.drop(write_archive(tmp_path / "a.h5", machine("healthy", 2), rate=12_000))
    view = user.archive.view
    view.select((0, 12_002 / 12_000))
    assert view.last.text() == "1.000167"
    user.type(view.first, 0.5)
    assert np.multiply(view.selection, 12_000) == pytest.approx((6000, 12_002))


def test_a_million_records_and_many_channels_scroll(user, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        records = file.create_dataset("records", (10**6, 20, 64), "i2", chunks=(1000, 1, 64))
        records.attrs["sample_rate_hz"], records[-1, 19, 5] = RATE, 9
    view = user.archive.view
    user.window.open_files([tmp_path / "a.h5"])
    user.qtbot.waitUntil(lambda: view.plot.lanes.traces.drawn is not None)
    view.pages.setValue(1)
    view.overview.moment_wanted.emit(1e9)
    user.qtbot.waitUntil(
        lambda: bool(view.plot.lanes.traces.drawn and view.plot.lanes.traces.drawn.start_s)
    )
    drawn = view.plot.lanes.traces.drawn
    assert drawn.gaps[:, -1].tolist() == [True, True, True, False]
    assert np.nanargmax(drawn.highs[3]) == drawn.highs.shape[1] - 1


def test_import_choices_are_previewed_and_offered_for_the_next_file_of_the_kind(
    open_window, tmp_path
):
    for number in (1, 2):
        signals = {f"X{number}_{end}": machine("healthy", 1)[0] for end in ("DE", "FE")}
        scipy.io.savemat(tmp_path / f"{number}.mat", signals)
    user = open_window()
    panel = user.archive.importing
    user.drop(tmp_path / "1.mat")
    assert not panel.open.isEnabled()
    raw = panel.preview.chart.y.high
    user.choose(panel.signal, "X1_FE")
    user.type(panel.form.rate, "8 kHz")
    user.type(panel.form.sensitivity, "100 mV/g")
    assert (panel.preview.chart.y.name, panel.preview.chart.y.high) == (
        "g",
        pytest.approx(10 * raw),
    )
    user.click(panel.open)
    user.window.close()

    user = open_window()
    user.drop(tmp_path / "2.mat")
    assert user.archive.info.sample_rate_hz is None
    user.click(user.archive.importing.open)
    info = user.archive.info
    assert (info.path, info.sample_rate_hz, info.unit, info.gain) == ("X2_FE", 8000, "g", 10)


@pytest.fixture
def analyst(user, tmp_path):
    user.drop(
        write_archive(
            tmp_path / "a.h5",
            np.vstack([gearbox(s, 1500, 6) for s in ("outer", "healthy")]),
            unit="g",
        )
    )
    user.turn_to(user.window.analysis)
    return user


def test_cursors_and_markers_stay_on_their_frequency_on_any_axis(analyst):
    page, tool = analyst.window.analysis, analyst.window.analysis.spectrum
    analyst.click_plot(tool.plot, 430, 0.5)
    assert tool.findings.toPlainText().startswith("Cursor: 425 Hz")
    assert tool.cursor_hz.value() == 425
    analyst.choose(tool.axis, "Orders")
    assert "needs the shaft speed" in tool.findings.toPlainText()
    analyst.type(page.speed, 1500)
    analyst.type(tool.teeth, 17)
    for scale in ("Logarithmic", "dB"):
        analyst.choose(tool.scale, scale)
        x, y = tool.plot.curves[0].getData()
        pen = tool.plot.curves[0].opts["pen"]
        assert (pen.width(), pen.color().alpha()) == (1, 255)  # any other is many times slower
        places = {marker.name: marker.x for marker in tool.plot.markers.markers}
        assert [places["Cursor"], places["GMF"], x[y.argmax()]] == pytest.approx([17] * 3, abs=0.2)
    assert analyst.archive.info.rpm == 1500


def test_many_readings_are_all_in_sight(analyst):
    tool = analyst.window.analysis.spectrum
    analyst.type(tool.cursor_hz, 25)
    for box in (tool.harmonics, tool.peaks):
        box.setChecked(True)
    analyst.wait()
    assert tool.findings.toPlainText().strip().splitlines() == tool.analysis.findings
    assert len(tool.analysis.findings) == 16
    assert tool.findings.verticalScrollBar().maximum() == 0


def test_the_tools_follow_the_selection_the_channel_and_the_filter(analyst, tmp_path):
    page = analyst.window.analysis
    analyst.type(page.speed, 1500)
    analyst.click(page.spectrum.keep)
    analyst.drag(page.view.plot, 1, 5, 0)
    analyst.wait()
    assert analyst.archive.view.selection == page.view.selection == pytest.approx((1, 5), abs=0.02)
    assert len(page.spectrum.plot.curves) == 2

    analyst.open_tab(page.tabs, page.bearing)
    analyst.choose(page.bearing.catalogue.box, "6205")
    analyst.wait()
    assert page.bearing.findings.toPlainText().startswith("Fault found: Outer race.")
    assert page.bearing.findings.toPlainText().count("\n") == 4
    assert page.bearing.findings.verticalScrollBar().maximum() == 0
    analyst.choose(page.channel, "Channel 1")
    analyst.wait()
    assert page.bearing.findings.toPlainText().startswith("No fault is named")

    analyst.open_tab(page.tabs, page.levels)
    analyst.wait()
    whole = page.levels.result.values["rms"]
    page.levels.all_channels.setChecked(True)
    analyst.wait()
    assert page.levels.result.values["rms"][:, 1:] == pytest.approx(whole)
    page.levels.all_channels.setChecked(False)
    analyst.type(page.band.low, 1000)
    assert page.levels.result.values["rms"] < whole / 2
    for tool in page.tools:
        analyst.open_tab(page.tabs, tool)
        analyst.wait()
        analyst.choose_file(tool.export, tmp_path / f"{tool.name}.csv")
        assert read_csv(tmp_path / f"{tool.name}.csv")
    analyst.choose_file(page.save, tmp_path / "heard")
    assert (tmp_path / "heard.wav").exists()
    assert not page.banner.errors


def test_typing_a_speed_keeps_the_channel_the_selection_and_the_zoom(analyst):
    page = analyst.window.analysis
    analyst.choose(page.channel, "Channel 1")
    page.view.show_span((1, 2))
    analyst.wait()
    page.spectrum.plot.view.setXRange(100, 200, padding=0)
    analyst.type(page.speed, 1500)
    assert (page.selection.source.channel, page.selection.start_s) == (1, 1)
    assert page.view.plot.visible_s == (0, 3)
    assert page.spectrum.plot.view.viewRange()[0] == [100, 200]


def test_a_bearing_is_saved_to_the_catalogue(analyst):
    page = analyst.window.analysis
    analyst.open_tab(page.tabs, page.bearing)
    box = page.bearing.catalogue
    for number, value in zip(box.numbers, (10, 1, 5), strict=False):
        analyst.type(number, value)
    analyst.type(box.name, "Mine")
    analyst.click(box.save)
    assert (box.box.currentText(), page.shelf.catalogue.bearings[-1].orders["BPFO"]) == ("Mine", 4)


def test_a_folder_opens_as_a_trend_and_a_click_opens_that_snapshot(user, tmp_path):
    (folder := tmp_path / "pump").mkdir()
    for number in range(12):
        np.savez(folder / f"s{number}.npz", x=(1 + number) * machine("healthy", 0.2), fs=RATE)
    user.drop(folder)
    page = user.window.analysis
    assert page.trend.isVisible()
    assert (np.diff(page.trend.plot.curves[0].getData()[1]) > 0).all()
    user.click_plot(page.trend.plot, 10.1, 3)
    assert page.view.selection == pytest.approx((2, 2.2))
    assert page.trend.plot.markers.markers[0].name == "s10.npz"


def test_listening_plays_or_says_that_there_is_no_device(analyst):
    page = analyst.window.analysis
    page.view.show_span((0, 0.05))
    analyst.click(page.listen)
    assert [error for error in page.banner.errors if "no sound device" not in error] == []
    assert page.listen.isEnabled()
