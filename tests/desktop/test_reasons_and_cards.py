import shutil

import numpy as np
import pytest

from faultlens_desktop.pages.archive.verdict_rows import Column
from operator_at_the_window import cells
from support import gearbox, read_csv, write_archive


def test_a_click_on_a_verdict_shows_why_and_follows_the_threshold(user, rig, model):
    archive, why = user.archive, user.archive.reasons
    user.drop(model)
    user.drop(rig / "fresh-knock.h5")
    user.click(archive.scan)
    assert not why.isVisible()
    user.click_cell(archive.verdicts.table, 2)
    assert "Unlike anything learnt" in why.words.toPlainText()
    assert "Most similar example: healthy.h5" in why.words.toPlainText()
    low, high = why.plot.differing[0].getRegion()
    hz, level = why.plot.own.getData()
    assert low <= hz[(level - why.plot.high.getData()[1]).argmax()] <= high
    assert low < 2900 < high

    user.window.shelf.move_threshold(user.window.shelf.model, 1e9)
    assert "Like the “healthy” examples" in why.words.toPlainText()
    assert why.subject.text() == "0.2 s"

    user.click(archive.verdicts.as_events)
    user.click_cell(archive.verdicts.events, 0)
    assert why.subject.text().startswith(cells(archive.verdicts.events, 1)[0])
    assert "examples" not in why.words.toPlainText()
    assert not why.plot.isVisible()
    user.drop(rig / "healthy.h5")
    assert not why.isVisible()


def test_a_speed_that_is_typed_reaches_the_verdicts_and_the_marks(user, geared_model, tmp_path):
    archive = user.archive
    user.drop(geared_model)
    user.drop(write_archive(tmp_path / "a.h5", gearbox("inner", 1800, 1)))
    user.type(archive.teaching.mark_class, "inner")
    user.click(archive.teaching.mark)
    user.type(archive.signals.form.speed, "1800 rpm")
    user.click(archive.scan)
    assert set(cells(archive.verdicts.table, Column.LABEL)) == {"inner (new speed)"}
    assert [mark.source.rpm for mark in user.window.shelf.marks] == [1800]


def test_an_ensemble_shows_its_votes_and_its_histogram(user, rig, ensemble_model):
    archive, curves = user.archive, user.models.curves
    user.drop(ensemble_model, rig / "fresh.csv")
    user.click(user.models.test)
    own = user.window.shelf.model.manifest.threshold
    known, unknown = curves.histogram.chart.series
    line = curves.histogram.line.value()
    assert known.y[known.x[:-1] < line].sum() > 75 < unknown.y[unknown.x[1:] > line].sum()
    assert curves.typed.value() == pytest.approx(own, abs=1e-4)

    user.drag(curves.histogram, line, curves.histogram.chart.x.high / 2, 2)
    assert curves.threshold != own
    assert curves.plot.line.value() == pytest.approx(curves.histogram.line.value())
    assert "nats, moved by hand" in curves.origin.text()

    user.drop(rig / "fresh-whine.h5")
    user.click(archive.scan)
    archive.verdicts.table.selectRow(0)
    user.until(lambda: "Most similar example" in archive.reasons.words.toPlainText())
    assert archive.reasons.words.toPlainText().endswith("Asking the networks…")
    user.until(lambda: "Asking" not in archive.reasons.words.toPlainText())
    assert archive.reasons.words.toPlainText().count(" votes “") == 5


def test_a_card_is_filled_in_kept_and_exported(
    open_window, geared_rig, geared_model, model, tmp_path
):
    user = open_window()
    models, card = user.models, user.models.card
    user.turn_to(models)
    assert models.prompt.isVisible()
    user.drop(geared_model, geared_rig)
    assert not models.prompt.isVisible()
    user.open_tab(models.tabs, card)
    assert cells(card.sheet.tables[0].table, 0) == ["1. healthy", "2. inner", "3. outer"]
    user.click(card.make)
    assert cells(card.sheet.tables[2].table, 0) == ["Mean", "at 1200", "at 1500", "at 2100"]
    matrix = [cells(card.sheet.tables[0].table, column) for column in range(1, 5)]
    counts = np.array([[int(cell or 0) for cell in column] for column in matrix])
    assert card.headline.text().splitlines()[0] == (
        f"Of {counts.sum()} windows of known classes, {counts[1:].trace() / counts.sum():.1%} were "
        f"named rightly and {counts[0].sum() / counts.sum():.1%} called unknown."
    )
    assert "already met every window" in card.words.text()
    assert [len(chart.plot.curves) for chart in card.sheet.charts] == [1, 1, 3, 3]
    user.choose_file(card.export, tmp_path / "card")
    assert "Leaving one condition out" in (tmp_path / "card.html").read_text("utf-8")

    user.drop(model)
    assert [table.isVisible() for table in card.sheet.tables] == [True, False, False]
    user.click_cell(models.library.list, 1)
    assert [table.isVisible() for table in card.sheet.tables] == [True] * 3
    assert not models.banner.errors


def test_methods_are_compared_and_the_table_exported(user, geared_rig, tmp_path):
    models, panel = user.models, user.models.comparison
    user.drop(geared_rig)
    user.type(models.form.steps, 3)
    user.open_tab(models.tabs, panel)
    panel.methods["ensemble"].setChecked(False)
    user.type(panel.turns, 1)
    user.click(panel.start)
    assert panel.table.model().columnCount() == 3
    assert "A condition left out: named rightly" in cells(panel.table, 0)
    user.choose_file(panel.export, tmp_path / "methods")
    assert {row["method"] for row in read_csv(tmp_path / "methods.csv")} == {"signature", "vae"}


def test_a_verdict_is_never_explained_by_another_model_of_the_same_name(
    user, rig, model, vae_model
):
    user.drop(model)
    user.drop(rig / "fresh-knock.h5")
    user.click(user.archive.scan)
    shelf = user.window.shelf
    shutil.copy(vae_model, shelf.model.path)
    shelf.load_models(user.archive.banner, use=None)
    user.wait()
    user.click_cell(user.archive.verdicts.table, 0)
    assert "has been removed" in user.archive.reasons.words.toPlainText()
