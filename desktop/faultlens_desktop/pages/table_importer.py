"""What the importers of tables share: each waits its turn, is previewed, and is then confirmed."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Signal

from faultlens.core.context import Context
from faultlens.core.tables import Preview, TableSource
from faultlens.core.text import tr
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.column_preview import ColumnPreview
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, Panel

Spec = TypeVar("Spec")
Found = TypeVar("Found")


class TableImporter(Panel):
    finished = Signal()  # none is left waiting

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self.waiting = page, list[TableSource]()
        self._reading, self._importing = page.lane(self._update), page.lane(self._update)
        self.title, self.problem = ElidedLabel(role="heading"), Label(role="muted", wrap=True)
        self.confirm = Button(tr("Import"), self._import, "check", primary=True)
        self.cancel = Button(tr("Cancel"), self._next)

    def offer(self, source: TableSource) -> None:
        self.waiting.append(source)
        if len(self.waiting) == 1:
            self._page.banner.clear()
            self._take_up()

    def _take_up(self) -> None:
        source = self.waiting[0]
        self.title.setText(tr("{name}: check that it is read rightly", name=source.file.name))
        self.problem.clear()
        self._begin(source)

    def _next(self) -> None:
        self._reading.drop()
        del self.waiting[:1]
        if self.waiting:
            self._take_up()
        else:
            self.finished.emit()

    def _preview(
        self,
        columns: ColumnPreview,
        job: Callable[[Spec, Context], Preview],
        spec: Spec,
        hint: str = "",
    ) -> None:
        def show(preview: Preview) -> None:
            columns.show_preview(preview)
            name = columns.source.file.name
            self.problem.setText(f"{name} {preview.problem}" if preview.problem else hint)
            self._update()

        self._read_with(job, spec, show)

    def _read_with(
        self, job: Callable[[Spec, Context], Found], spec: Spec, on_done: Callable[[Found], None]
    ) -> None:
        title = tr("Reading the table")
        self._reading.drop().start(job, spec, on_done, on_abort=self._next, title=title)

    def _update(self) -> None:
        self.confirm.setEnabled(self._is_ready and not (self._reading.busy or self._importing.busy))
        self.cancel.setEnabled(not self._importing.busy)

    @property
    def _is_ready(self) -> bool:
        raise NotImplementedError

    def _begin(self, source: TableSource) -> None:
        raise NotImplementedError

    def _import(self) -> None:
        raise NotImplementedError
