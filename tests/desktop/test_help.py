import re
from zipfile import ZipFile

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel

from faultlens.core.language import chosen_language
from faultlens_desktop.app.manual import FOLDER, Manual, chapters


def test_f1_opens_the_manual_at_the_page_and_help_serves_support(user, tmp_path):
    user.turn_to(user.window.models)
    user.press(Qt.Key.Key_F1)
    user.until(lambda: user.window.help and user.window.help.isVisible())
    own = user.window.help
    assert own.manual.textCursor().block().text() == "The Models page"
    own.manual.anchorClicked.emit(QUrl("https://example.org/files.md"))
    assert own.contents.currentItem().text() == "The Models page"
    user.type(own.search, "doernenburg")
    assert own.manual.textCursor().selectedText().casefold() == "doernenburg"
    user.choose(own.language, "简体中文")
    user.wait()
    assert chosen_language() == "zh_CN"
    user.choose_file(own.save, tmp_path / "support.zip")
    with ZipFile(tmp_path / "support.zip") as saved:
        assert "system.json" in saved.namelist()


def test_the_manual_shows_its_pictures_and_says_when_a_search_finds_nothing(user):
    user.turn_to(user.window.models)
    user.click(user.window.rail.help)
    own = user.window.help
    kind = QTextDocument.ResourceType.ImageResource
    picture = own.manual.document().resource(kind, QUrl("images/models.png"))
    assert len({picture.pixel(x, 100) for x in range(picture.width())}) > 5
    user.type(own.search, "zzzz")
    shown = [label.text() for label in own.findChildren(QLabel) if label.isVisible()]
    assert "No chapter has these words." in shown


def test_every_link_in_the_manual_leads_somewhere(qtbot, user):
    qtbot.addWidget(manual := Manual())
    links = {entry.chapter for entry in user.window.deck.entries.values()}
    for name in chapters():
        found = re.findall(r"\]\(([^)]+)\)", (FOLDER / name).read_text("utf-8"))
        links |= {name * link.startswith("#") + link for link in found if "://" not in link}
    for link in sorted(links):
        file, _, section = link.partition("#")
        assert (FOLDER / file).is_file(), link
        if section:
            manual.open_at(link)
            assert manual.textCursor().position() > 0, link
