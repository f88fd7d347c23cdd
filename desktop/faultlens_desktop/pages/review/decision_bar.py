"""What the chosen events are."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from faultlens.core.labels import class_key
from faultlens.core.text import tr
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Panel, choice, row


class DecisionBar(Panel):
    decided = Signal(str, str)  # the kind, and the class or note

    def __init__(self) -> None:
        super().__init__()
        self.classes: tuple[str, ...] = ()
        self.name, self.note = choice(tr("Class"), 16, editable=True), QLineEdit()
        self._keys = ElidedLabel(role="muted")
        self.name.setCompleter(None)  # type: ignore[arg-type]
        editor = self.name.lineEdit()
        assert editor
        editor.setPlaceholderText(tr("A new class, or a known one"))
        self.note.setPlaceholderText(tr("A note"))
        self.label = Button(
            tr("Name them"),
            lambda: self.decided.emit("class", self.name.currentText()),
            "tag-outline",
            primary=True,
        )
        self.condition = Button(
            tr("Normal, at a new condition"), lambda: self.decided.emit("condition", "")
        )
        self.sensor = Button(tr("Sensor fault"), lambda: self.decided.emit("sensor", ""))
        editor.returnPressed.connect(self.label.click)
        self.note.returnPressed.connect(lambda: self.decided.emit("note", self.note.text()))
        self.fill(
            row((self.name, 2), self.label, self.condition, self.sensor, (self.note, 3)), self._keys
        )

    def show_classes(self, classes: tuple[str, ...]) -> None:
        self.classes, typed = classes, self.name.currentText()
        self.name.clear()
        self.name.addItems(list(classes))
        self.name.setEditText(typed)
        keys = tr(
            "N name · C new condition · F sensor fault · T note · P play · → pick events · / search"
        )
        self._keys.setText(
            " · ".join([keys, *(f"{number} {name}" for number, name in enumerate(classes[:9], 1))])
        )

    def offer(self, name: str) -> None:
        if class_key(name) not in map(class_key, self.classes):
            self.show_classes((*self.classes, name))

    def on_decided(self, kind: str, text: str) -> None:
        (self.note.clear if kind == "note" else self.name.clearEditText)()
        if kind == "class":
            self.offer(text)

    @property
    def is_typed_in(self) -> bool:
        return self.name.hasFocus() or self.note.hasFocus()

    def give_to(self, number: int) -> None:
        if number <= len(self.classes):
            self.decided.emit("class", self.classes[number - 1])
