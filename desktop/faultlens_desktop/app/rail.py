"""The side rail: a button for each page, the theme and help."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from faultlens.core.text import tr
from faultlens_desktop.app.deck import Entry
from faultlens_desktop.widgets.parts import IconButton, column


class Rail(QFrame):
    def __init__(
        self,
        pages: Mapping[str, Entry],
        on_page: Callable[[str], None],
        on_theme: Callable[[], None],
        on_help: Callable[[], None],
    ) -> None:
        super().__init__()
        self.setProperty("role", "rail")
        large = partial(IconButton, size=24)
        self.buttons = {
            name: large(page.icon, page.title, partial(on_page, name), f"Ctrl+{number}")
            for number, (name, page) in enumerate(pages.items(), 1)
        }
        self.theme = large("theme-light-dark", tr("Theme"), on_theme)
        self.help = large("help-circle-outline", tr("Help"), on_help, "F1")
        for button in self.buttons.values():
            button.setCheckable(True)
            button.setAutoExclusive(True)
        for button in (*self.buttons.values(), self.theme, self.help):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setMinimumWidth(64)
            button.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column(*self.buttons.values(), None, self.theme, self.help, margin=6))
