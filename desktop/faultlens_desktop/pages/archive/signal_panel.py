"""Which signal is chosen, and what the user has said of it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal

from faultlens.core.errors import InputError
from faultlens.core.labels import Labelled, marks_of, restated
from faultlens.core.recording import SignalInfo, Source
from faultlens.core.text import tr
from faultlens.jobs.imports import Opened, RememberSpec, open_file, remember
from faultlens.jobs.marks import EditMarksSpec
from faultlens_desktop.pages.archive.signal_form import SignalForm
from faultlens_desktop.pages.archive.signal_tree import SignalTree
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.parts import IconButton, Label, Panel, row


def _timeline(source: Source, info: SignalInfo) -> tuple[object, ...]:
    return source.address, info.sample_rate_hz, info.layout


class SignalPanel(Panel):
    """A file is surveyed once, as it opens. Choosing and editing then take effect at once."""

    changed = Signal(bool)  # whether the timeline itself is another
    file_opened = Signal(object)
    import_wanted = Signal(object, object, bool)  # the file, a source, and whether it is remembered

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self.source: Source | None = None
        self.info: SignalInfo | None = None
        self._surveyed: dict[Source, SignalInfo] = {}
        self._opened: dict[Path, Opened] = {}
        self._users_word: dict[Source, Source] = {}
        self.tree, self.form = SignalTree(), SignalForm()
        self.close_file = IconButton(
            "close", tr("Close this file"), self.tree.close_current_file, "Ctrl+W"
        )
        self.tree.chosen.connect(self._on_chosen)
        self.form.edited.connect(self.tell)
        self.form.refused.connect(page.banner.show_error)
        self.import_button = IconButton(
            "import", tr("Import choices, with a preview"), self.ask_to_import
        )
        self.fill(
            row(Label(tr("Signals"), "heading"), None, self.import_button, self.close_file),
            self.tree,
            self.form,
        )

    def open_file(self, file: Path, then: Callable[[], object] = lambda: None) -> None:
        """`then` is called once the file's likeliest signal is shown."""

        def on_done(opened: Opened) -> None:
            signals, self._opened[file] = opened.signals, opened
            self._surveyed |= {Source(file, info.path): info for info in signals}
            self.source = None  # the file may have changed since it was last opened
            self.tree.add_file(file, signals)
            told = self._users_word.get(opened.remembered.address) if opened.remembered else None
            if opened.remembered and told in (None, opened.remembered.address):
                self.import_wanted.emit(opened, opened.remembered, True)
            self.file_opened.emit(file)
            then()

        file = file.absolute()
        self._page.banner.clear()
        self._page.errands.start(open_file, file, on_done, title=tr("Opening"))

    def as_labelled(self, label: str, span_s: tuple[float, float] | None) -> Labelled:
        """The rate and layout go with it, since its seconds mean nothing without them."""
        assert self.source
        assert self.info
        source = replace(
            self.source, sample_rate_hz=self.info.sample_rate_hz, layout=self.info.layout
        )
        return Labelled(source, label, "", *(span_s or (None, None)))

    def _on_chosen(self, chosen: Source | None) -> None:
        if chosen is None:
            self.source = self.info = None
            self.changed.emit(True)
            return
        marked = (mark.source for mark in marks_of(chosen, self._page.shelf.marks))
        told = self._users_word.setdefault(chosen.address, next(marked, chosen))
        if not self._show(replace(told, channel=chosen.channel)):
            self._show(chosen.address)

    def ask_to_import(self) -> None:
        if self.source:
            self.import_wanted.emit(self._opened[self.source.file], self.source, False)

    def take_import(self, source: Source, is_to_be_remembered: bool) -> None:
        self.tree.choose(source)
        self.tell(source)
        spec = RememberSpec(self._opened[source.file], source if is_to_be_remembered else None)
        self._page.errands.start(remember, spec, lambda _: None)

    def tell(self, source: Source) -> None:
        """Take the user's word on the chosen signal."""
        assert self.source
        assert self.info
        banner, shelf = self._page.banner, self._page.shelf
        marks = tuple(marks_of(source, shelf.marks))
        banner.clear()
        if marks and (source.layout or self.info.layout) != self.info.layout:
            banner.show_error(
                tr("Another layout would move this signal's marks. Remove them first.")
            )
        elif self._show(source):
            self._users_word[source.address] = source
            if marks and (rate := self.info.sample_rate_hz):
                moved = tuple(restated(mark, rate, source) for mark in marks)
                shelf.edit_marks(banner, EditMarksSpec(add=moved, remove=marks))
        self.form.show_signal(self.source, self.info)

    def _show(self, source: Source) -> bool:
        try:
            info = self._surveyed[source.address].overruled_by(source)
        except InputError as error:
            self._page.banner.show_error(f"{source.file.name}: {error}")
            return False
        before = self.source and self.info and _timeline(self.source, self.info)
        is_new = before != _timeline(source, info)
        self.source, self.info = source, info
        self.form.show_signal(source, info)
        self.tree.show_channels(source, info)
        self.changed.emit(is_new)
        return True
