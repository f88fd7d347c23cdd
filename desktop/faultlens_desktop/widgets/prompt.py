"""What an empty page shows: what to do next, and the buttons for it."""

from PySide6.QtCore import Qt

from faultlens_desktop.widgets.parts import Button, Label, Panel, row


class Prompt(Panel):
    def __init__(self, title: str, detail: str, *buttons: Button) -> None:
        super().__init__()
        heading, words = Label(title, "title"), Label(detail, "muted", wrap=True)
        for label in (heading, words):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words.setContentsMargins(0, 0, 0, 12)
        self.fill(None, heading, words, row(None, *buttons, None), None)
