"""The published method, run on the user's own cases."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QSpinBox

from faultlens.core.gas_study import Study
from faultlens.core.text import tr
from faultlens.jobs.dga.exports import SaveStudySpec, save_study
from faultlens.jobs.dga.study import MOST_SEEDS, StudySpec, run_study
from faultlens.reports.dga.study import study_charts, study_tables
from faultlens_desktop.pages.figure_sheet import FigureSheet
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.transformers.cases_picker import CasesPicker
from faultlens_desktop.widgets.file_dialogs import ask_for_folder
from faultlens_desktop.widgets.parts import Button, Label, Panel, choice, row


class StudyPanel(Panel):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._running = page, page.lane(self._update)
        self.study: Study | None = None
        self.cases, self.preset = CasesPicker(page), choice(tr("Settings"), 14)
        self.preset.addItem(tr("Our best"), "best")
        self.preset.addItem(tr("As in the paper"), "paper")
        self.seeds = QSpinBox(minimum=1, maximum=MOST_SEEDS)
        self.seeds.setAccessibleName(tr("Runs"))
        self.as_published = QCheckBox(tr("Draw the paper's 140 and 40 cases"))
        self.run = Button(tr("Run"), self._run, "play", primary=True)
        self.export = Button(tr("Export…"), self._export, "tray-arrow-down")
        about = tr(
            "A WGAN-GP generates samples of each rare fault, and a small network is trained with "
            "and without them. Generated samples never enter the test set, and the fleet's "
            "diagnoses do not use them."
        )
        self.sheet = FigureSheet(Label(about, "muted", wrap=True), across=2)
        settings = (
            Label(tr("Settings")),
            self.preset,
            Label(tr("Runs")),
            self.seeds,
            self.as_published,
        )
        self.fill(self.cases, row(self.run, *settings, None, self.export), (self.sheet, 1))
        self.cases.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        self.run.setEnabled(bool(self.cases.cases) and not self._running.busy)
        self.export.setEnabled(self.study is not None)

    def _run(self) -> None:
        assert self.cases.cases
        spec = StudySpec(
            self.cases.cases,
            self.preset.currentData(),
            self.seeds.value(),
            as_published=self.as_published.isChecked(),
        )
        self._page.banner.clear()
        self._running.start(
            run_study, spec, self._show, title=tr("The published method"), in_child=True
        )

    def _show(self, study: Study) -> None:
        self.study = study
        self.sheet.show_figures(study_tables(study), study_charts(study))
        self._update()

    def _export(self) -> None:
        def save(folder: Path) -> None:
            assert self.study
            spec = SaveStudySpec(self.study, folder)
            self._page.errands.start(save_study, spec, self._page.report_saved, in_child=True)

        ask_for_folder(self, tr("Export"), save)
