"""Errors and notices, shown in the page so that no dialog ever stops the work."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from faultlens.core.text import tr
from faultlens_desktop.look.theme import THEME
from faultlens_desktop.widgets.parts import IconButton, Label, row, tip

_LINES_SHOWN = 4
_CHARACTERS_SHOWN = 400


def _shortened(message: str) -> str:
    """In the middle, since the cause and the mend come last."""
    half = _CHARACTERS_SHOWN // 2
    return message if len(message) <= 2 * half else f"{message[:half]}…{message[-half:]}"


class Banner(QFrame):
    """Messages gather until the user dismisses them or starts something new."""

    def __init__(self) -> None:
        super().__init__()
        self.errors: list[str] = []
        self.notices: list[str] = []
        self._icon, self._text = Label(), Label(wrap=True)
        self._text.setMinimumWidth(1)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dismiss = IconButton("close", tr("Dismiss"), self.clear)
        self.setLayout(row(self._icon, (self._text, 1), dismiss, margin=5))
        self.hide()

    def recolour(self) -> None:
        self._refresh()

    def show_error(self, message: str) -> None:
        self._add(self.errors, message)

    def show_notice(self, message: str) -> None:
        self._add(self.notices, message)

    def clear(self) -> None:
        self.errors, self.notices = [], []
        self._refresh()

    def _add(self, messages: list[str], message: str) -> None:
        if message not in messages:
            messages.append(message)
            self._refresh()

    def _refresh(self) -> None:
        messages = self.errors[::-1] + self.notices[::-1]
        lines = list(map(_shortened, messages[:_LINES_SHOWN]))
        if len(messages) > _LINES_SHOWN:
            lines.append(tr("…and {count} more.", count=len(messages) - _LINES_SHOWN))
        self._text.setText("\n".join(lines))
        self.setToolTip(tip("\n".join(messages[:40])) if messages else "")
        colours = THEME.colours
        look = (
            ("alert-circle", colours.error)
            if self.errors
            else ("information-outline", colours.text)
        )
        self._icon.setPixmap(THEME.pixmap(*look, 20))
        self.setProperty("role", "error" if self.errors else "notice")
        self.style().polish(self)
        self.setVisible(bool(messages))
