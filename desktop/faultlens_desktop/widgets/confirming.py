"""A button for what cannot be undone."""

from collections.abc import Callable

from PySide6.QtGui import QFocusEvent

from faultlens_desktop.widgets.parts import Button


class ConfirmingButton(Button):
    """It acts on the second press, so that no dialog is needed."""

    def __init__(self, text: str, question: str, act: Callable[[], object]) -> None:
        super().__init__(text, self._press, "delete-outline")
        self._text, self._question, self._act = text, question, act

    def _press(self) -> None:
        if self.text() == self._question:
            self.disarm()
            self._act()
        else:
            self.setText(self._question)

    def disarm(self) -> None:
        self.setText(self._text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.disarm()
        super().focusOutEvent(event)

    def mouseDoubleClickEvent(self, event: object) -> None:
        """A double click is one press."""
