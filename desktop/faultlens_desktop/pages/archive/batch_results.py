"""The files of a scanned folder, the strangest first, and those that could not be scanned."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from faultlens.core.text import listed, tr, tr_count
from faultlens.core.verdicts import Status
from faultlens.jobs.folder_scan import FolderScan
from faultlens.reports.wording import verdict_counts
from faultlens_desktop.widgets.parts import Button, ElidedLabel, Label, SimulatedBadge, column, row
from faultlens_desktop.widgets.row_table import Cells, RowTable

_EVENTS_COLUMN = 5


class BatchResults(QWidget):
    file_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.found: FolderScan | None = None
        self.summary, self.hint = ElidedLabel(role="heading"), Label(role="muted", wrap=True)
        self.simulated, self.failed = SimulatedBadge(), Label(role="heading")
        self._folder: Path | None = None
        self._failures: Sequence[str] = ()
        self._notices: Sequence[str] = ()
        widths = {tr("File"): 0, tr("Share unknown"): 15, tr("Unknown"): 11, tr("Known"): 11}
        widths |= {tr("Invalid"): 9, tr("Events"): 9}
        self.files: RowTable[int] = RowTable(tr("Files"), widths, self._file_words, key=int)
        self.troubles: RowTable[int] = RowTable(
            tr("Failures and notices"), {tr("Failures and notices"): 0}, self._trouble, key=int
        )
        self.open = Button(tr("Open and scan it"), self._open, "waveform")
        self.files.activated.connect(self._open)
        self.files.chosen_changed.connect(lambda: self.open.setEnabled(bool(self.files.chosen)))
        heading = row(self.simulated, (self.summary, 1), self.open)
        troubles = self.failed, (self.troubles, 1)
        self.setLayout(column(heading, self.hint, (self.files, 3), *troubles))

    def show_words(self, title: str, words: str) -> None:
        self.found = None
        self.summary.setText(title)
        self.hint.setText(words)
        self._list_files()
        self.show_troubles(None, (), ())

    def show_troubles(
        self, folder: Path | None, failures: Sequence[str], notices: Sequence[str]
    ) -> None:
        self._folder, self._failures, self._notices = folder, failures, notices
        self.troubles.show_items(range(len(failures) + len(notices)), keep=False)
        self.troubles.setVisible(bool(failures or notices))
        self.files.setVisible(bool(self.found) or not failures)
        self.failed.setVisible(bool(self.found and failures))
        self.failed.setText(
            tr_count(
                "{count} file could not be scanned in full.",
                "{count} files could not be scanned in full.",
                len(failures),
            )
        )

    def show_found(self, found: FolderScan) -> None:
        self.found = found
        self.summary.setText(
            tr_count(
                "{count} file: {windows}",
                "{count} files: {windows}",
                len(found.files),
                windows=verdict_counts(found.counts.sum(0).tolist()),
            )
        )
        self.hint.setText(
            tr(
                "Judged by {model}, and saved in {tables}. Double-click a file to see why.",
                model=found.spec.model.stem,
                tables=listed(out.name for out in found.spec.outputs),
            )
        )
        self._list_files()
        self.show_troubles(found.spec.sources[0].file, found.failures, found.notices)

    def _list_files(self) -> None:
        found = self.found
        self.files.show_items(range(len(found.files) if found else 0), keep=False)
        self.files.setColumnHidden(_EVENTS_COLUMN, not (found and found.spec.finds_events))
        self.simulated.setVisible(bool(found and found.is_any_simulated))
        self.open.setEnabled(False)

    def _file_words(self, row: int) -> Cells:
        assert self.found
        counts = self.found.counts[row]
        numbers = *counts[[Status.UNKNOWN, Status.KNOWN, Status.INVALID]], self.found.events[row]
        share = f"{counts[Status.UNKNOWN] / max(1, counts.sum()):.1%}"
        return Cells((self.found.files[row], share, *(f"{number:,}" for number in numbers)))

    def _trouble(self, row: int) -> Cells:
        failures, folder = self._failures, self._folder
        is_failure = row < len(failures)
        message = failures[row] if is_failure else self._notices[row - len(failures)]
        look = ("alert-circle", "error") if is_failure else ("information-outline", "")
        return Cells((message.replace(f"{folder}{os.sep}", ""),), *look)

    def _open(self) -> None:
        for chosen in self.files.chosen:
            assert self.found
            self.file_wanted.emit(self.found.path_of(chosen))
