import openpyxl
from PySide6.QtCore import Qt

from faultlens.core.context import Context
from faultlens.jobs.chargers.demo import DemoSpec, write_demo_fleet
from operator_at_the_window import cells


def test_from_dropped_files_to_a_work_list(user, tmp_path):
    log, weather, *_ = write_demo_fleet(DemoSpec(tmp_path, 24, 120, 1), Context())
    header, *lines = log.read_text().splitlines()
    log.write_text("\n".join([header.replace("event", "What"), "SIM-01-1,never,Reboot,1", *lines]))
    page = user.window.chargers
    importer, ranking = page.importer, page.ranking
    user.turn_to(page)
    user.drop(log, weather)
    assert not importer.confirm.isEnabled()
    box = importer.columns.roles[2]
    box.setCurrentIndex(box.findData("event"))
    box.activated.emit(box.currentIndex())
    user.wait()
    user.click(importer.confirm)
    assert any("line 2: “never” is not a date" in notice for notice in page.banner.notices)
    assert importer.kind.currentData() == "weather"
    user.click(importer.confirm)

    assert page.tabs.currentWidget() is page.data
    for item in page.data.events.findItems("failure", Qt.MatchFlag.MatchContains):
        item.setCheckState(Qt.CheckState.Checked)
    user.click(page.data.use)
    user.until(ranking.isVisible)
    user.wait()
    failing, quiet = cells(ranking.failing, 2), cells(ranking.quiet, 2)
    assert failing
    assert len({*failing, *quiet}) == len(failing + quiet) == 24
    assert page.simulated.isVisible()
    assert "no maintenance index" in ranking.notes.text()
    assert "no environment index" not in ranking.notes.text()
    user.click_cell(ranking.quiet, 1)
    assert ranking.detail.timeline.charger == quiet[1]
    user.until(ranking.detail.plots[-1].isVisible)
    assert [plot.chart.title for plot in ranking.detail.plots] == ["Risk", "Events", "Rain"]
    user.type(ranking.visits, 24)
    assert "With 24 visits a week you would have caught 100%" in ranking.caught.text()
    user.choose_file(page.work_list, tmp_path / "visits.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "visits.xlsx").active
    assert [row[1].value for row in sheet.iter_rows(2)] == failing + quiet

    user.open_tab(page.tabs, page.backtest)
    user.until(lambda: len(page.backtest.sheet.charts) == 4)
    assert cells(page.backtest.sheet.tables[0].table, 0) == ["Hazard and XGBoost", "Recent faults"]


def test_a_fleet_from_the_command_line_is_on_the_overview(faultlens, open_window):
    faultlens("chargers", "demo", "--size", 16, "--days", 60)
    user = open_window()
    overview, page = user.window.overview, user.window.chargers
    user.until(lambda: overview.table.items)
    assert "of 16 chargers failing" in cells(overview.table, 0)[0]
    user.click_cell(overview.table, 0)
    assert page.ranking.isVisible()
    assert "Maintenance index ×" in page.ranking.detail.indices.text()
    assert cells(page.ranking.quiet, 3)[0].startswith("SIM-")
    user.open_tab(page.tabs, page.data)
    for _ in range(2):
        user.click(page.data.undo)
    user.until(lambda: page.view.kept.is_current)
    user.wait()
    assert cells(page.data.imports, 1) == ["Work orders", "Weather", "Alarm or status log"]
    assert page.ranking.quiet.isColumnHidden(3)
    user.open_tab(page.tabs, page.data)
    user.click(page.data.remove)
    assert page.view
    user.click(page.data.remove)
    assert page.demo.isVisible()


def test_the_box_names_the_fleet_that_the_buttons_act_on(user, faultlens, tmp_path):
    log, *_ = write_demo_fleet(DemoSpec(tmp_path, 4, 60, 1), Context())
    page = user.window.chargers
    faultlens("chargers", "import", log, "--fleet", "West")
    user.turn_to(page)
    faultlens("chargers", "import", log, "--fleet", "East")
    user.until(lambda: page.fleets.count() == 2)
    assert page.fleets.currentText() == page.view.kept.name == "West"
    page.fleets.setCurrentText("East")
    page.fleets.activated.emit(page.fleets.currentIndex())
    assert page.fleets.currentText() == page.view.kept.name
    user.wait()
    assert page.fleets.currentText() == page.view.kept.name == "East"
