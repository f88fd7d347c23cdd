"""One sample's diagnosis, with its transformer's figures, trends and history."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from faultlens.core.text import tr
from faultlens.reports.dga.portrait import Portrait, history_header, history_row
from faultlens_desktop.pages.figure_sheet import FigureSheet
from faultlens_desktop.pages.page import Page
from faultlens_desktop.pages.transformers.status_look import diagnosis_look, status_look
from faultlens_desktop.pages.transformers.upkeep import Upkeep
from faultlens_desktop.plots.diagram import DiagramView
from faultlens_desktop.widgets.confirming import ConfirmingButton
from faultlens_desktop.widgets.parts import (
    ElidedLabel,
    Label,
    Panel,
    SimulatedBadge,
    StateLabel,
    column,
    row,
    tabs,
)
from faultlens_desktop.widgets.row_table import Cells, RowTable

_DIAGRAMS, _ACROSS = 5, 3


class Detail(Panel):
    sample_chosen = Signal(object, int)  # an assessment, and a row of it

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.portrait: Portrait | None = None
        self.name, self.facts = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.diagnosis, self.simulated = StateLabel(), SimulatedBadge()
        self.findings, self.no_trend = (
            Label(wrap=True),
            Label(tr("Trends need dated samples."), "muted"),
        )
        self.evidence, self.trends = FigureSheet(), FigureSheet(self.no_trend, chart_height=170)
        self.diagrams, self.duval, grid = (
            [DiagramView() for _ in range(_DIAGRAMS)],
            QWidget(),
            QGridLayout(),
        )
        for number, view in enumerate(self.diagrams):
            grid.addWidget(view, *divmod(number, _ACROSS))
            view.clicked.connect(partial(self._enlarge, view))
        key = tr("The large dot is this sample, and the trail is those before it.")
        self._key = Label(f"{key} {tr('Click a figure to enlarge it.')}", "muted", wrap=True)
        self._key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        grid.addWidget(self._key, *divmod(_DIAGRAMS, _ACROSS))
        grid.setContentsMargins(0, 0, 0, 0)
        self.duval.setLayout(grid)
        widths = dict(zip(history_header(), (13, 12, 6, *[7] * 6, *[8] * 3), strict=True))
        self.history = RowTable[int](tr("Samples"), widths, self._words, int)
        self.history.horizontalHeader().setResizeContentsPrecision(10)
        self.history.chosen_changed.connect(self._on_chosen)
        self.remove = ConfirmingButton(
            tr("Remove this sample"), tr("Press again to remove it"), self._remove
        )
        self.samples, self.upkeep = QWidget(), Upkeep(page)
        unit = Label(tr("Samples in µL/L (ND is below detection)"), "muted")
        self.samples.setLayout(column(self.history, row(unit, None, self.remove)))
        self.tabs = tabs(
            {
                tr("Evidence"): self.evidence,
                tr("Duval's figures"): self.duval,
                tr("Trends"): self.trends,
                tr("Samples"): self.samples,
                tr("Transformer"): self.upkeep,
            }
        )
        heading = row(self.diagnosis, (self.name, 1), self.simulated)
        heading.setSpacing(14)
        self._nothing = Label(tr("A sample's diagnosis appears here."), "muted")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fill(heading, self.facts, self.findings, (self.tabs, 1), (self._nothing, 1))
        self.show_portrait(None)

    def _enlarge(self, view: DiagramView) -> None:
        """Or go back to all of them."""
        shows_all = self._key.isHidden()
        for other in (*self.diagrams, self._key):
            other.setVisible(shows_all or other is view)

    def _words(self, sample: int) -> Cells:
        assert self.portrait
        found = self.portrait.assessment
        return Cells(history_row(found, sample), *status_look(found, sample))

    def _on_chosen(self) -> None:
        if self.portrait and self.history.chosen:
            self.sample_chosen.emit(self.portrait.assessment, self.history.chosen[0])

    def _remove(self) -> None:
        assert self.portrait
        self.upkeep.remove_sample(int(self.portrait.assessment.samples.ids[self.portrait.row]))

    def show_portrait(self, portrait: Portrait | None) -> None:
        if portrait is None:
            self.history.show_items(())
        self.portrait = portrait
        for widget in (self.diagnosis, self.name, self.facts, self.findings, self.tabs):
            widget.setVisible(portrait is not None)
        self._nothing.setVisible(portrait is None)
        self.simulated.setVisible(bool(portrait and portrait.transformer.simulated))
        if not portrait:
            return
        own = portrait.transformer
        self.diagnosis.show_state(
            portrait.diagnosis, *diagnosis_look(portrait.assessment, portrait.row)
        )
        name = own.name if own.id else tr("A typed sample, which is not kept")
        is_earlier = portrait.row != portrait.history[0] and portrait.is_dated
        self.name.setText(tr("{name}, at an earlier sample", name=name) if is_earlier else name)
        self.facts.setText(portrait.facts)
        self.findings.setText("\n".join(portrait.findings))
        self.evidence.show_figures(portrait.tables)
        self.trends.show_figures((), portrait.trends)
        self.no_trend.setVisible(not portrait.trends)
        for view, diagram in zip(self.diagrams, portrait.diagrams, strict=True):
            view.show_diagram(diagram)
        self.history.show_items(portrait.history, choose=portrait.row)
        self.history.resizeColumnToContents(1)  # a monitor's samples have times of day
        self.remove.disarm()
        self.remove.setEnabled(bool(own.id))
        self.upkeep.show_transformer(own)
