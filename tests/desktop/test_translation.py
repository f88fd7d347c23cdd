"""A made-up language proves that every word can be translated."""

import ast
import re
from pathlib import Path

import pytest
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QTabBar, QTableView, QWidget

import faultlens as backend
import faultlens_desktop
from faultlens.core import text
from faultlens_desktop.app import annunciator
from faultlens_desktop.plots.base import Plot

PACKAGES = [Path(package.__file__).parent for package in (backend, faultlens_desktop)]
PROPERTIES = "text", "toolTip", "placeholderText", "specialValueText", "accessibleName", "plainText"
NOT_WORDS = re.compile(
    r"«[\s\S]*»|<[^>]*>|Ctrl\+\w*.|\w+/UTC|Esc|Scroll (Left|Right)"  # Qt translates its own words
    r"|\b(Hz|dB|rpm|ms|mg|mm|in)\b|\S*(healthy|whine|knock|rig|fresh|large-|medium-)\S*"
)


@pytest.fixture
def made_up_language(tmp_path, monkeypatch):
    catalog = Catalog("de", fuzzy=False)
    with (text.LOCALES / "zh_CN" / "LC_MESSAGES" / "faultlens.po").open("rb") as file:
        for own in (message.id for message in read_po(file) if message.id):
            catalog.add(own, tuple(f"«{m}»" for m in own) if isinstance(own, tuple) else f"«{own}»")
    (tmp_path / "de" / "LC_MESSAGES").mkdir(parents=True)
    with (tmp_path / "de" / "LC_MESSAGES" / "faultlens.mo").open("wb") as file:
        write_mo(file, catalog)
    monkeypatch.setattr(text, "LOCALES", tmp_path)
    monkeypatch.setattr(text, "language", lambda: "de")
    text.catalogue.cache_clear()
    yield
    text.catalogue.cache_clear()


def shown_texts(window):
    for widget in window.findChildren(QWidget):
        yield from (widget.property(name) for name in PROPERTIES)
        if isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        if isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        if isinstance(widget, QTableView):
            table = widget.model()
            for column in range(table.columnCount()):
                yield table.headerData(column, Qt.Orientation.Horizontal)
                yield table.index(0, column).data()
        if isinstance(widget, Plot):
            yield from (widget.left.labelText, widget.bottom.labelText)


@pytest.mark.usefixtures("made_up_language")
def test_no_word_in_the_window_escapes_translation(open_window, rig, model, faultlens, monkeypatch):
    monkeypatch.setattr(annunciator, "sound_the_alarm", lambda *_: None)
    faultlens("monitor", rig / "fresh-knock.h5", "--model", model, "--speed", 50, "--by", "rig")
    user = open_window()
    user.until(lambda: user.window.overview.table.items)
    user.click_cell(user.window.overview.table, 0)
    user.click(user.window.live.edit)
    user.turn_to(user.window.review)
    user.until(lambda: user.window.review.bench.portrait.found)
    user.wait()
    user.drop(model, rig / "fresh.csv")
    user.click(user.models.test)
    user.open_tab(user.models.tabs, user.models.card)
    user.models.card.make.click()
    user.wait()
    user.drop(rig / "healthy.h5")
    user.click(user.archive.scan)
    user.click_cell(user.archive.verdicts.table, 0)
    user.turn_to(user.window.analysis)
    for tool in user.window.analysis.tools:
        user.open_tab(user.window.analysis.tabs, tool)
        user.wait()
    user.drop(rig)
    user.archive.signals.open_file(rig)
    user.wait()
    user.window.deck.prepare()
    user.until(lambda: user.window.deck.is_prepared)
    user.wait()
    texts = [shown for shown in shown_texts(user.window) if isinstance(shown, str)]
    assert sum("«" in shown for shown in texts) > 100
    left = {shown for shown in texts if re.search("[a-z]{2}", NOT_WORDS.sub("", shown))}
    assert left == set()


def test_messages_are_literals_that_can_be_extracted_and_errors_use_them():
    calls = [
        (path.name, node)
        for package in PACKAGES
        for path in package.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args
    ]
    literal = {
        name: {
            (file, isinstance(call.args[0], ast.Constant))
            for file, call in calls
            if call.func.id == name
        }
        for name in ("tr", "InputError")
    }
    assert [file for file, is_literal in literal["tr"] if not is_literal] == []
    assert [file for file, is_literal in literal["InputError"] if is_literal] == []
