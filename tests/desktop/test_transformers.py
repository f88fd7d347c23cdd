import numpy as np
import pytest
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QApplication

from gas_samples import ARCING, GASES, HEALTHY, HOT, LABORATORY
from operator_at_the_window import cells
from support import read_csv


@pytest.fixture
def page(user):
    user.turn_to(user.window.transformers)
    return user.window.transformers


def paste(user, page, text):
    QApplication.clipboard().setText(text.replace(",", "\t"))
    user.click(page.paste)


def test_from_a_laboratorys_table_to_a_report(user, page, tmp_path):
    text = LABORATORY.replace("transformer", "Which").replace("2024-01-15", "02/01/2024")
    (tmp_path / "lab.csv").write_text(f"{text}West,2024-07-16,1,2,x,4,5")
    user.drop(tmp_path / "lab.csv")
    columns = page.importer.columns
    assert [box.currentText() for box in columns.roles[:3]] == ["not used", "Date", "H2"]
    columns.roles[0].setCurrentText("Transformer")
    columns.roles[0].activated.emit(0)
    user.wait()
    user.click(page.importer.confirm)
    assert "does the day or the month come first" in page.banner.errors[0]
    user.choose(columns.dates, "Day first: 31/12/2025")
    user.wait()
    user.click(page.importer.confirm)
    assert page.banner.notices == [
        f"{tmp_path / 'lab.csv'}: line 7: C2H6 is “x”, not a number.",
        "5 samples were added. 1 row was left out.",
    ]
    assert cells(page.fleet.table, 1) == ["=1+1", "South", "North"]

    user.click_cell(page.fleet.table, 1)
    detail = page.fleet.detail
    assert detail.diagnosis.word.text() == "Overheating above 700 °C (T3)"
    assert [(len(view.diagram.trail), view.diagram.lit_zone) for view in detail.diagrams[:2]] == [
        (2, "T3"),
        (2, ""),
    ]
    user.open_tab(detail.tabs, detail.trends)
    user.until(lambda: len(detail.trends.charts) == 5)
    assert detail.trends.charts[0].plot.chart.series[-1].y.tolist() == [8, 270]
    user.open_tab(detail.tabs, detail.samples)
    assert cells(detail.history, 1) == ["2024-07-15", "2024-01-02"]
    user.click_cell(detail.history, 1)
    assert detail.diagnosis.word.text() == "No fault (NF)"

    user.choose_file(page.report, tmp_path / "south.pdf")
    assert (tmp_path / "south.pdf").read_bytes().startswith(b"%PDF")
    user.choose_file(page.export, tmp_path / "fleet.csv")
    assert [row["diagnosis"] for row in read_csv(tmp_path / "fleet.csv")] == ["D2", "T3", "NF"]

    overview = user.window.overview
    user.turn_to(overview)
    user.until(lambda: len(overview.table.items) == 3)
    user.click_cell(overview.table, 2)
    assert (user.window.page, detail.name.text()) == (page, "North")


def test_a_typed_sample_is_kept_only_with_a_name(user, page):
    user.click(page.type)
    form = page.fleet.form
    for box, level in zip(form.gases.values(), ARCING.split(","), strict=False):
        box.setText(level)
    user.type(form.gases["CO"], "lots")
    user.click(form.diagnose)
    assert page.banner.errors == ["Typed sample: CO is “lots”, not a number."]
    user.type(form.gases["CO"], "ND")
    user.click(form.diagnose)
    assert page.fleet.detail.diagnosis.word.text() == "High-energy discharge (D2)"
    assert not page.fleet.table.items
    form.transformer.setEditText("Spare")
    user.click(form.diagnose)
    user.click(form.cancel)
    assert cells(page.fleet.table, 1) == ["Spare"]


def test_a_transformer_is_degassed_and_removed(user, page, faultlens):
    paste(user, page, LABORATORY)
    user.click(page.importer.confirm)
    user.type(page.fleet.find_box, "sou")
    detail = page.fleet.detail
    assert "Up sharply" in detail.findings.text()
    user.open_tab(detail.tabs, detail.upkeep)
    detail.upkeep.day.setDate(QDate(2024, 3, 1))
    user.click(detail.upkeep.record)
    assert "Up sharply" not in detail.findings.text()
    user.click(detail.upkeep.remove)
    assert "South" in cells(page.fleet.table, 1)
    user.click(detail.upkeep.remove)
    assert cells(page.fleet.table, 1) == ["=1+1", "North"]
    faultlens("dga", "remove", "North")
    user.until(lambda: len(page.fleet.table.items) == 1)


def test_an_import_shows_its_worst_and_can_be_undone(user, page):
    user.click(page.demo)
    paste(user, page, LABORATORY.replace("=1+1", "East"))
    user.click(page.importer.confirm)
    assert page.fleet.detail.name.text() == "East"
    assert "Demo main 3 (simulated)" in cells(page.fleet.table, 1)
    for _ in range(4):  # the last two are impatience, and not meant for the import before it
        page.fleet.undo.click()
    user.wait()
    assert page.banner.notices == ["Pasted cells: 5 samples were taken out again."]
    assert (len(page.fleet.table.items), page.fleet.simulated.isVisible()) == (8, True)


def test_a_retrained_model_is_used_once_it_is_chosen(user, page, tmp_path):
    random = np.random.default_rng(0)
    rows = [
        ",".join(
            [*map(str, np.array(gases.split(","), float) * random.lognormal(0, 0.2, 5)), label]
        )
        for gases, label in ((HEALTHY, "正常"), (HOT, "PD"), (ARCING, "D2")) * 20
    ]
    (tmp_path / "cases.csv").write_text("\n".join([f"{GASES},故障类型", *rows]), "utf-8")
    paste(user, page, LABORATORY)
    user.click(page.importer.confirm)
    user.open_tab(page.tabs, page.model)
    user.drop(tmp_path / "cases.csv")
    user.choose_file(page.model.train, tmp_path / "ours.flgas")
    assert page.model.heading.text() == "Not yet in use: ours"
    assert "Partial discharge" not in cells(page.fleet.table, 2)
    user.click(page.model.use)
    (tmp_path / "ours.flgas").unlink()
    assert "Partial discharge" in cells(page.fleet.table, 2)
    user.click(page.model.use_shipped)
    assert "Partial discharge" not in cells(page.fleet.table, 2)

    user.open_tab(page.tabs, page.study)
    user.drop(tmp_path / "cases.csv")
    user.click(page.study.run)
    assert cells(page.study.sheet.tables[0].table, 0)[:2] == ["No augmentation", "WGAN-GP"]
    user.until(lambda: len(page.study.sheet.charts) > 2)
