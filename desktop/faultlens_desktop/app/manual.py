"""The manual, which is installed with the product and needs no network."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import (
    QColor,
    QImageReader,
    QPixmap,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextTable,
    QTextTableFormat,
)
from PySide6.QtWidgets import QTextBrowser

import faultlens_resources
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.widgets.steps import Steps

_INSTALLED = Path(faultlens_resources.__file__).parent / "manual"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else _INSTALLED.parents[2] / "docs"
_PICTURE_WIDTH = 700
_FIRST = "desktop", "monitoring", "review", "archive", "batch", "models", "analysis", "transformers"


def chapters() -> dict[str, str]:
    """Their titles, by file name: the window's first, and then the rest by title."""
    firsts = {file.stem: file.read_text("utf-8").partition("\n")[0] for file in FOLDER.glob("*.md")}
    order = dict.fromkeys([*_FIRST, *sorted(firsts, key=firsts.__getitem__)])
    return {f"{stem}.md": firsts[stem].lstrip("# ") for stem in order}


def chapters_with(words: str) -> set[str]:
    wanted = words.casefold()
    return {
        file.name for file in FOLDER.glob("*.md") if wanted in file.read_text("utf-8").casefold()
    }


def _slug(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.casefold()).replace(" ", "-")


class Manual(QTextBrowser):
    """It follows links between its chapters, and no others."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.chapter, self._reading = "", Steps(self)
        self._unread: list[tuple[QUrl, QImageReader]] = []
        self.document().setDocumentMargin(14)
        self.anchorClicked.connect(lambda link: self.open_at(link.toString()))

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """An empty picture of the right size stands in, since reading several would stall."""
        reader = QImageReader(str(FOLDER / "images" / Path(QUrl(name).path()).name))
        ratio, size = self.devicePixelRatioF(), reader.size()
        reader.setScaledSize(size * min(ratio, _PICTURE_WIDTH * ratio / max(1, size.width())))
        self._unread.append((QUrl(name), reader))
        self._reading.take(self._read_the_pictures())
        blank = QPixmap(reader.scaledSize())
        blank.fill(THEME.colours.panel)
        blank.setDevicePixelRatio(ratio)
        return blank

    def _read_the_pictures(self) -> Iterator[None]:
        yield
        while self._unread:
            name, reader = self._unread.pop(0)
            picture = reader.read()
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            self.document().addResource(QTextDocument.ResourceType.ImageResource, name, picture)
            self.viewport().update()
            yield

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _space_out(self) -> None:
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look: QTextTableFormat = frame.format()
                look.setCellPadding(4)
                look.setBorderCollapse(True)
                look.setBorderBrush(QColor(THEME.colours.line))
                frame.setFormat(look)
        for block in self._blocks():
            if (style := block.blockFormat()).headingLevel():
                style.setTopMargin(16)
                style.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(style)

    def open_at(self, link: str) -> None:
        """Such as "files.md#labels"."""
        name, _, section = link.partition("#")
        if (name := name or self.chapter) not in chapters():
            return
        self.chapter = name
        markdown = QTextDocument.MarkdownFeature.MarkdownDialectGitHub
        self._unread.clear()
        self.document().clear()
        self.document().setLayoutEnabled(False)  # or each change would lay it all out again
        self.document().setMarkdown((FOLDER / name).read_text("utf-8"), markdown)
        self._space_out()
        self.document().setLayoutEnabled(True)
        headings = (block for block in self._blocks() if block.blockFormat().headingLevel())
        start = next(
            (own for own in headings if _slug(own.text()) == section), self.document().begin()
        )
        if section:
            self.moveCursor(QTextCursor.MoveOperation.End)  # so that it comes to the top
        self.setTextCursor(QTextCursor(start))
