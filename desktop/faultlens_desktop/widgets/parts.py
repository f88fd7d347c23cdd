"""Small parts from which pages are put together."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME

Part = QWidget | QLayout | None  # None is a stretch
Stretched = Part | tuple[Part, int]


def tip(text: str) -> str:
    """Qt guesses whether a tool tip is markup, so users' text must be escaped."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


class Label(QLabel):
    """Always plain text, whatever a file or class is called."""

    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setProperty("role", role)


class SimulatedBadge(Label):
    def __init__(self) -> None:
        super().__init__(tr("Simulated data"), "badge")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.hide()


class StateLabel(QWidget):
    """A state as an icon and a word, so that colour never stands alone."""

    def __init__(self) -> None:
        super().__init__()
        self._icon, self.word, self._look = Label(), Label(role="heading"), ("", "")
        self.setLayout(row(self._icon, self.word))

    def show_state(self, word: str, icon: str, colour: str) -> None:
        self.word.setText(word)
        if self._look != (icon, colour):
            self._look = icon, colour
            self.recolour()

    def recolour(self) -> None:
        if icon := self._look[0]:
            colour = getattr(THEME.colours, self._look[1])
            self._icon.setPixmap(THEME.pixmap(icon, colour, 20))
            self.word.setStyleSheet(f"color: {colour}")


class ElidedLabel(Label):
    """One line that gives way, so that a long name never widens the window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(24, super().minimumSizeHint().height())

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tip(text) if text else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        QPainter(self).drawText(self.rect(), self.alignment(), shown)


def _wire(button: QAbstractButton, on_click: Callable[[], object], hint: str, key: str) -> None:
    def on_clicked() -> None:
        # A shortcut moves no focus, so a box would otherwise keep what was typed to itself.
        if isinstance(editor := QApplication.focusWidget(), QAbstractSpinBox | QComboBox):
            editor.clearFocus()
        if button.isEnabled():
            on_click()

    button.clicked.connect(on_clicked)
    if key:
        button.setShortcut(QKeySequence(key))
        hint = f"{hint} ({key})" if hint else key
    button.setToolTip(hint)


class Button(QPushButton):
    def __init__(
        self,
        text: str,
        on_click: Callable[[], object],
        icon: str = "",
        *,
        primary: bool = False,
        hint: str = "",
        key: str = "",
    ) -> None:
        super().__init__(text)
        self._icon, self._primary = icon, primary
        self.setProperty("role", "primary" if primary else "")
        _wire(self, on_click, hint, key)
        self.recolour()

    def recolour(self) -> None:
        if self._icon:
            self.setIcon(THEME.icon(self._icon, "white" if self._primary else None))


class IconButton(QToolButton):
    def __init__(
        self, icon: str, name: str, on_click: Callable[[], object], key: str = "", size: int = 18
    ) -> None:
        super().__init__()
        self._icon = icon
        self.setText(name)
        self.setIconSize(QSize(size, size))
        _wire(self, on_click, name, key)
        self.recolour()

    def recolour(self) -> None:
        self.setIcon(THEME.icon(self._icon, size=self.iconSize().width()))


def choice(name: str, characters: int = 10, editable: bool = False) -> QComboBox:
    """A combo box whose width does not follow its longest entry."""
    box = QComboBox(editable=editable, minimumContentsLength=characters)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setAccessibleName(name)
    return box


def _filled(layout: QBoxLayout, parts: tuple[Stretched, ...], margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for entry in parts:
        part, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def row(*parts: Stretched, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin)


def column(*parts: Stretched, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin)


class Panel(QFrame):
    def __init__(self, *parts: Stretched) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        if parts:
            self.fill(*parts)

    def fill(self, *parts: Stretched) -> None:
        self.setLayout(column(*parts, margin=8))


def tabs(pages: dict[str, QWidget]) -> QTabWidget:
    widget = QTabWidget()
    for name, page in pages.items():
        widget.addTab(page, name)
    return widget


def splitter(name: str, sizes: dict[QWidget, int], vertical: bool = False) -> QSplitter:
    """The main window remembers its position under `name`."""
    split = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    split.setObjectName(name)
    split.setChildrenCollapsible(False)
    split.setHandleWidth(8)
    for widget in sizes:
        split.addWidget(widget)
    split.setSizes(list(sizes.values()))
    return split
