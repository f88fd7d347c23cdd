"""One quiet theme in dark and light. Colour is kept for what is abnormal."""

import time
from collections.abc import Container, Iterator
from dataclasses import dataclass
from string import Template

from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from faultlens_desktop.look import icons


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str
    raised: str
    line: str
    text: str
    muted: str
    trace: str
    accent: str
    chosen: str
    unknown: str
    error: str
    series: tuple[str, ...]


DARK = Colours(
    window="#14181d",
    panel="#1b2027",
    raised="#272e38",
    line="#333c48",
    text="#e3e8ee",
    muted="#97a3b3",
    trace="#aab9cc",
    accent="#62a8ff",
    chosen="#26405f",
    unknown="#ffab40",
    error="#ff8578",
    series=("#ffab40", "#62a8ff", "#4cd0a0", "#f08cc0", "#e6dc5a", "#b79cff", "#ff8578", "#6fdde6"),
)
LIGHT = Colours(
    window="#eef1f5",
    panel="#ffffff",
    raised="#f6f8fa",
    line="#cdd4dd",
    text="#1b232e",
    muted="#566273",
    trace="#41526a",
    accent="#1762c4",
    chosen="#d5e5fa",
    unknown="#b85500",
    error="#bb2a1c",
    series=("#c95c00", "#1762c4", "#00865f", "#b8438a", "#8a7a00", "#6f4bc4", "#bb2a1c", "#00808c"),
)

# The sheet names roles of the palette, and so never changes: a new one would restyle every
# widget in one long stall.
_IN_THE_SHEET = {
    "window": "palette(window)",
    "panel": "palette(alternate-base)",
    "raised": "palette(base)",
    "line": "palette(mid)",
    "text": "palette(text)",
    "muted": "palette(placeholder-text)",
    "accent": "palette(accent)",
    "accent_fill": "#1f6fd6",
    "chosen": "palette(highlight)",
    "error": "palette(bright-text)",
}
_STEP_S = 0.01
_STYLE = Template("""
QToolTip { color: $text; background: $raised; border: 1px solid $line; padding: 4px; }
QLabel[role="title"] { font-size: 19px; font-weight: 600; }
QLabel[role="heading"] { font-weight: 600; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="badge"] { color: $accent; border: 1px solid $accent; border-radius: 4px;
    padding: 1px 7px; font-weight: 600; }
QFrame[role="panel"] { background: $panel; border: 1px solid $line; border-radius: 6px; }
QFrame[role="notice"] { background: $chosen; border-radius: 6px; }
QFrame[role="error"] { background: $panel; border: 1px solid $error; border-radius: 6px; }
QFrame[role="rail"] { background: $panel; border-right: 1px solid $line; }
QFrame[role="rail"] QToolButton { color: $muted; border-radius: 6px; padding: 4px 0; }
QFrame[role="rail"] QToolButton:checked { color: $text; background: $chosen; }
QToolButton { border: 1px solid transparent; border-radius: 4px; padding: 3px; }
QToolButton:hover { background: $raised; }
QPushButton { background: $raised; border: 1px solid $line; border-radius: 5px; padding: 5px 11px; }
QPushButton:hover, QPushButton:focus, QToolButton:focus { border-color: $accent; }
QPushButton[role="primary"] { background: $accent_fill; border-color: $accent_fill; color: white; }
QPushButton[role="primary"]:focus { border-color: $text; }
QPushButton:disabled { background: transparent; border-color: $line; color: $muted; }
QTreeView, QListView, QTableView, QPlainTextEdit, QScrollArea { border: none; background: $panel; }
QComboBox QListView { border: 1px solid $muted; }
QScrollArea[role="bare"] { background: $window; }
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {
    border: 1px solid $muted; border-radius: 2px; }
QTabWidget::pane { border: none; }
QTabBar::tab { color: $muted; padding: 4px 12px; margin-bottom: 4px;
    border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $text; border-color: $accent; }
QTabBar::tab:focus { background: $raised; }
QTableView { gridline-color: $line; }
QTableCornerButton::section { background: $panel; border: none; }
QHeaderView { background: $panel; }
QHeaderView::section { background: $panel; color: $muted; border: none;
    border-bottom: 1px solid $line; padding: 3px 6px; }
QProgressBar { background: $line; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QSplitter::handle { background: transparent; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: $line; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
""").substitute(_IN_THE_SHEET)


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.raised), QColor(colours.window))
    for colour, roles in (
        (colours.text, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText)),
        (colours.raised, (role.Base,)),
        (colours.panel, (role.AlternateBase,)),
        (colours.line, (role.Mid,)),
        (colours.error, (role.BrightText,)),
        (colours.chosen, (role.Highlight,)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.accent, (role.Accent, role.Link)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.muted))
    return palette


def faint(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def _family(widget: QWidget, without: Container[QWidget]) -> Iterator[QWidget]:
    """Any of them may be deleted while the others are gone through."""
    children = widget.children()
    yield widget
    for child in children:
        if isinstance(child, QWidget) and isValid(child) and child not in without:
            yield from _family(child, without)


class Theme:
    colours = DARK

    def apply(self, dark: bool) -> None:
        """Widgets that are already made must then be refreshed."""
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        self.colours = DARK if dark else LIGHT
        application.setPalette(_palette(self.colours))
        if not application.styleSheet():
            application.setStyleSheet(_STYLE)

    @staticmethod
    def refresh(root: QWidget, without: Container[QWidget] = ()) -> Iterator[None]:
        """Qt keeps the colours that a widget was last polished in.

        A widget that sets colours of its own does so in a method called `recolour`.
        """
        began = time.perf_counter()
        for widget in _family(root, without):
            QApplication.style().polish(widget)
            QWidget.update(widget)
            if recolour := getattr(widget, "recolour", None):
                recolour()
            if time.perf_counter() - began > _STEP_S:
                yield
                began = time.perf_counter()

    def icon(self, name: str, colour: str | None = None, size: int = 16) -> QIcon:
        return icons.icon(name, colour or self.colours.text, self.colours.muted, size)

    def pixmap(self, name: str, colour: str, size: int) -> QPixmap:
        return icons.pixmap(name, colour, size)


THEME = Theme()
