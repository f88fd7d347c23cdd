"""Saying what the selection is: learn it as normal, or mark it with a class."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from faultlens.core.labels import Labelled, around_other_marks
from faultlens.core.recipe import Recipe
from faultlens.core.text import tr
from faultlens_desktop.pages.archive.signal_panel import SignalPanel
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.signal_boxes import typed_choice
from faultlens_desktop.widgets.parts import Button, row


class TeachingBar(QWidget):
    def __init__(
        self, page: Page, signals: SignalPanel, on_mark: Callable[[Labelled], None]
    ) -> None:
        super().__init__()
        self._page, self._shelf, self._signals = page, page.shelf, signals
        self.learn = Button(
            tr("Learn this as normal"),
            self._learn,
            "school-outline",
            hint=tr("Train a model on the selection, less what you marked as something else"),
            key="Ctrl+L",
        )
        self.per_channel = QCheckBox(tr("Each channel apart"))
        self.per_channel.setToolTip(tr("For an array of like sensors: a verdict for each channel"))
        self.mark_class = typed_choice(tr("Class"), tr("Class name"), characters=10)
        self.mark = Button(
            tr("Mark"),
            lambda: on_mark(self._selection_as(self._typed_class)),
            "tag-outline",
            hint=tr("Mark the selection as this class"),
            key="Ctrl+M",
        )
        self.setLayout(row(self.learn, self.per_channel, None, self.mark_class, self.mark, None))
        self._list_classes()
        self._shelf.marks_changed.connect(self._list_classes)

    @property
    def _typed_class(self) -> str:
        return self.mark_class.currentText().strip()

    def update_actions(self, has_a_signal: bool) -> None:
        info = self._signals.info
        self.learn.setEnabled(has_a_signal and not self._page.training.busy)
        self.per_channel.setVisible(bool(has_a_signal and info and info.channels > 1))
        self.mark.setEnabled(has_a_signal and bool(self._typed_class))

    def _selection_as(self, label: str) -> Labelled:
        return self._signals.as_labelled(label, self._shelf.span_s)

    def _learn(self) -> None:
        info, normal = self._signals.info, self._selection_as(tr("Normal"))
        assert info
        assert info.sample_rate_hz
        length_s = info.total_samples / info.sample_rate_hz
        if not (spans := around_other_marks(normal, length_s, self._shelf.marks)):
            self._page.banner.show_error(tr("You have marked all of this as something else."))
            return
        self._page.train(
            spans,
            tr("Normal from {file}", file=normal.source.file.stem),
            Recipe(per_channel=info.channels > 1 and self.per_channel.isChecked()),
            tr("Press Scan to judge this recording, or open another."),
        )

    def _list_classes(self) -> None:
        typed, marked = self.mark_class.currentText(), self._shelf.marks
        self.mark_class.clear()
        self.mark_class.addItems(sorted({tr("Normal"), *(mark.label or "" for mark in marked)}))
        self.mark_class.setEditText(typed)
