"""What becomes of each class at the present threshold."""

from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from faultlens.core.manifest import Manifest
from faultlens.core.rejection import ClassResult, Trial
from faultlens.core.text import tr
from faultlens.reports.wording import class_title
from faultlens_desktop.widgets.parts import tip
from faultlens_desktop.widgets.tables import make_plain


def _cells(result: ClassResult) -> list[str]:
    return [
        result.name or tr("All known"),
        tr("yes") if result.known else tr("no"),
        f"{result.windows:,}",
        f"{result.rejected:.1%}",
        "" if result.named_rightly is None else f"{result.named_rightly:.1%}",
    ]


class ResultsTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        make_plain(self, tr("Results by class"))
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)

    def show_trial(self, trial: Trial, threshold: float) -> None:
        pooled = trial.known_result(threshold)
        results = sorted(trial.class_results(threshold), key=lambda result: result.known)
        header = tr("Class"), tr("Learnt"), tr("Windows"), tr("Called unknown"), tr("Named rightly")
        self._show(header, [_cells(result) for result in ([pooled] if pooled else []) + results])

    def show_training(self, manifest: Manifest | None) -> None:
        in_turn = manifest is not None and manifest.method == "signature"
        held_out = tr("Held out in turn") if in_turn else tr("Held out")
        header = tr("Class"), tr("Learnt from"), held_out, tr("Named rightly")
        rows = [
            [
                class_title(c),
                f"{c.fitted_windows:,}",
                f"{c.held_out_windows:,}",
                f"{c.held_out_named_rightly:.1%}",
            ]
            for c in (manifest.classes if manifest else ())
        ]
        self._show(header, rows)

    def _show(self, header: tuple[str, ...], rows: list[list[str]]) -> None:
        self.setColumnCount(len(header))
        self.setHorizontalHeaderLabels(header)
        self.setRowCount(len(rows))
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells):
                self.setItem(row, column, item := QTableWidgetItem(text))
                item.setToolTip("" if column else tip(text))
        titles = self.horizontalHeader()
        titles.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        width_of = self.fontMetrics().horizontalAdvance
        for column in range(1, len(header)):  # Qt's own fitting lays the table out for every cell
            widest = max((width_of(f"{cells[column]}00") for cells in rows), default=0)
            titles.resizeSection(column, max(widest, titles.sectionSizeHint(column)))
