"""The Models page: joins the library, training, the threshold and the reports."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from faultlens.core.loss import LossPoint
from faultlens.core.rejection import Trial
from faultlens.core.text import tr
from faultlens.jobs.evaluate import (
    ReportSpec,
    RoundsSpec,
    TrialSpec,
    run_rounds,
    run_trial,
    write_report,
)
from faultlens.jobs.models import CopyModelSpec, ModelEntry, copy_model, held_out_novelty
from faultlens.reports.wording import model_summary
from faultlens_desktop.pages.models.card_panel import CardPanel
from faultlens_desktop.pages.models.compare_panel import ComparePanel
from faultlens_desktop.pages.models.curve_panel import CurvePanel
from faultlens_desktop.pages.models.data_picker import DataPicker
from faultlens_desktop.pages.models.library_panel import LibraryPanel
from faultlens_desktop.pages.models.training_form import TrainingForm
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.shelf import Shelf
from faultlens_desktop.plots.loss import LossPlot
from faultlens_desktop.widgets.file_dialogs import ask_for_folder
from faultlens_desktop.widgets.parts import (
    Button,
    ElidedLabel,
    Label,
    Panel,
    column,
    row,
    splitter,
    tabs,
)
from faultlens_desktop.widgets.prompt import Prompt


class ModelsPage(Page):
    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf, tr("Models"))
        self._shown: ModelEntry | None = None
        self._loading, self._testing = self.lane(), self.lane(self.update_actions)

    def build(self) -> Iterator[None]:
        shelf = self.shelf
        self.curves = CurvePanel(shelf, self._keep_threshold, self._export_curves)
        yield
        self.library, self.loss = LibraryPanel(self), LossPlot()
        self.form = TrainingForm(shelf, self._train, self._run_rounds)
        yield
        self.summary = ElidedLabel(role="muted")
        self.test_data = DataPicker(shelf, tr("Test data"))
        self.test_data.rate.setFixedWidth(140)
        self.test = Button(
            tr("Test scan"),
            self.start_test,
            "play",
            primary=True,
            hint=tr("Each class that the model has not learnt gets a dashed curve"),
            key="Ctrl+R",
        )
        self.card = CardPanel(self, self.test_data)
        self.comparison = ComparePanel(self, self.test_data, self.form)
        yield
        self._lay_out()
        for picker in (self.form.data, self.test_data):
            picker.changed.connect(self.update_actions)
        self.test_data.box.currentIndexChanged.connect(self._clear_test)
        shelf.models_changed.connect(self._show_model)
        shelf.loss_reported.connect(self._show_loss)
        self._show_model()

    def _lay_out(self) -> None:
        side = QWidget()
        side.setLayout(column((self.library, 1), self.form))
        self.small_plots = tabs(
            {tr("Histogram"): self.curves.histogram, tr("Latest training"): self.loss}
        )
        parts: dict[QWidget, int] = {Panel(self.curves.results): 520, Panel(self.small_plots): 410}
        below = splitter("models-results", parts)
        plots = splitter("models-plots", {self.curves: 370, below: 230}, vertical=True)
        self.prompt = Prompt(
            tr("No model yet"),
            tr("Choose labelled data and press Train, or mark spans on the Archive page first."),
            Button(
                tr("Choose labelled data…"),
                self.form.data.ask_for_file,
                "file-table-outline",
                primary=True,
            ),
            Button(tr("Import a model…"), self.library.ask_to_import, "tray-arrow-up"),
        )
        self._threshold_tab = QStackedWidget()
        self._threshold_tab.addWidget(self.prompt)
        self._threshold_tab.addWidget(plots)
        self.tabs = tabs(
            {
                tr("Threshold"): self._threshold_tab,
                tr("Report card"): self.card,
                tr("Compare methods"): self.comparison,
            }
        )
        testing = row(Label(tr("Test on")), (self.test_data, 1), self.test_data.rate, self.test)
        work = QWidget()
        work.setLayout(column(testing, (self.tabs, 1)))
        body = splitter("models", {side: 330, work: 930})
        body.setStretchFactor(1, 1)
        header = row(Label(self.title, "title"), (self.summary, 1))
        header.setSpacing(10)
        self.setLayout(column(header, self.banner, (body, 1)))

    def update_actions(self) -> None:
        can_train = bool(self.form.data.labels) and not self.training.busy
        self.form.train.setEnabled(can_train)
        self.form.rounds.setEnabled(can_train)
        can_test = bool(self.shelf.model and self.test_data.labels) and not self._testing.busy
        self.test.setEnabled(can_test)
        has_curves = bool(self.shelf.model or self.training.busy or self.curves.trials_to_export)
        self._threshold_tab.setCurrentIndex(has_curves)

    def use_labels(self, path: Path) -> None:
        self.form.data.use(path)
        self.test_data.use(path)

    def _show_model(self) -> None:
        model = self.shelf.model
        shown, self._shown = self._shown, model
        self.summary.setText(f"{model.name}: {model_summary(model.manifest)}" if model else "")
        if model != shown:
            self.card.show_model(model)
        if model and model.scores_like(shown):
            self.shelf.threshold_changed.emit()
        else:
            self._clear_test()
            self._loading.drop()
            self.curves.turn_to_model()
            self.curves.show_model(None)
            self.small_plots.setCurrentWidget(self.curves.histogram)
            if model:
                self._loading.start(held_out_novelty, model.path, self.curves.show_model)
        self.update_actions()

    def _show_loss(self, point: LossPoint) -> None:
        if not self.loss.points or point.step <= self.loss.points[-1].step:
            self.small_plots.setCurrentWidget(self.loss)
        self.loss.add_point(point)

    def _clear_test(self) -> None:
        self._testing.drop()
        self.curves.show_test(None)

    def _train(self) -> None:
        form = self.form
        self.test_data.follow(form.data)
        next_step = tr("Test it here, or scan with it on the Archive page.")
        self.train(form.data.labels, form.model_name, form.recipe, next_step)

    def _run_rounds(self) -> None:
        def on_event(event: object) -> None:
            if isinstance(event, Trial):
                self.curves.add_round(event)
            else:
                self.shelf.loss_reported.emit(event)

        self.banner.clear()
        self.tabs.setCurrentIndex(0)
        self.curves.clear_rounds()
        self.training.start(
            run_rounds,
            RoundsSpec(self.form.data.labels, self.form.recipe),
            lambda _: None,
            on_event=on_event,
            title=tr("Running the rounds"),
            in_child=True,
        )

    def start_test(self) -> None:
        assert self.shelf.model
        self.banner.clear()
        self.tabs.setCurrentIndex(0)
        self.curves.turn_to_model()
        self._clear_test()
        spec, show = TrialSpec(self.test_data.labels, self.shelf.model.path), self.curves.show_test
        self._testing.start(
            run_trial,
            spec,
            show,
            on_event=show,
            on_abort=self._clear_test,
            title=tr("Test scan"),
            in_child=self.shelf.model.needs_torch,
        )

    def _keep_threshold(self) -> None:
        assert self.shelf.model
        spec = CopyModelSpec(self.shelf.model.path, None, self.curves.threshold)
        self.errands.start(copy_model, spec, self.library.use_new)

    def _export_curves(self) -> None:
        def save(folder: Path) -> None:
            self.errands.start(
                write_report, ReportSpec(trials, folder, fresh=True), self.report_saved
            )

        trials = self.curves.trials_to_export
        ask_for_folder(self, tr("Choose where to put the curves"), save)
