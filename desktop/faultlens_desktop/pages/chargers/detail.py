"""One charger: its risk, the reasons, its indices and its timeline."""

from collections.abc import Iterator

from PySide6.QtGui import QShowEvent

from faultlens.core.fleet import WEATHER_KINDS, Fleet
from faultlens.core.forecasts import Outlook, Timeline
from faultlens.core.text import tr
from faultlens.jobs.chargers.kept import FleetView
from faultlens.jobs.chargers.timeline import TimelineSpec, charger_timeline
from faultlens.reports.chargers import wording
from faultlens.reports.chargers.timeline_charts import timeline_charts
from faultlens.reports.estimates import chance
from faultlens_desktop.pages.page import Page
from faultlens_desktop.plots.timeline import StripPlot
from faultlens_desktop.widgets.parts import (
    ElidedLabel,
    Label,
    Panel,
    StateLabel,
    choice,
    column,
    row,
)
from faultlens_desktop.widgets.steps import Steps

_STRIPS = 3  # risk, events and weather


def look_of(outlook: Outlook, is_at_risk: bool) -> tuple[str, str, str]:
    """A word, an icon and a colour."""
    if outlook.failing:
        return tr("Failing"), "alert", "error"
    if is_at_risk:
        return tr("At risk"), "alert-outline", "unknown"
    return tr("Low risk"), "check", "text"


class Detail(Panel):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._lane, self._drawing = page.lane(), Steps(self)
        self._view: FleetView | None = None
        self.outlook: Outlook | None = None
        self.timeline: Timeline | None = None
        self.name, self.state = ElidedLabel(role="heading"), StateLabel()
        self.reasons, self.indices = Label(wrap=True), Label(role="muted", wrap=True)
        self.indices.setToolTip(tr("What each does to the odds of a fault: ×1 is usual"))
        self.span, self.weather = choice(tr("Span"), 9), choice(tr("Weather"), 11)
        for text, days in ((tr("90 days"), 90), (tr("A year"), 365), (tr("All"), 2**16)):
            self.span.addItem(text, days)
        self.span.setCurrentIndex(1)
        for kind in WEATHER_KINDS:
            self.weather.addItem(wording.factor_name(kind), kind)
        self.weather.setCurrentIndex(WEATHER_KINDS.index("precipitation"))
        self.span.currentIndexChanged.connect(self._load)
        self.weather.currentIndexChanged.connect(self._draw)
        self.plots: list[StripPlot] = []
        self._strips = column()
        self.fill(
            row((self.name, 1), self.state),
            self.reasons,
            self.indices,
            row(None, self.weather, self.span),
            (self._strips, 100),
            None,
        )

    def add_strips(self) -> Iterator[None]:
        for _ in range(_STRIPS):
            self.plots.append(StripPlot())
            self._strips.addWidget(self.plots[-1], 1)
            self.plots[-1].hide()
            yield

    def show_outlook(self, view: FleetView, outlook: Outlook) -> None:
        assert view.study
        self._view, self.outlook = view, outlook
        self.name.setText(" · ".join(filter(None, (outlook.charger, outlook.site))))
        word, icon, colour = look_of(outlook, view.study.forecast.is_at_risk(outlook))
        self.state.show_state(f"{word} · {chance(outlook.risk)}", icon, colour)
        self.reasons.setText("\n".join(f"• {reason}" for reason in wording.reasons(outlook)))
        self.indices.setText(
            tr(
                "Maintenance index {maintenance}   Environment index {environment}   "
                "Combined {combined}",
                maintenance=wording.index_words(outlook.maintenance_index),
                environment=wording.index_words(outlook.environment_index),
                combined=wording.index_words(outlook.combined_index),
            )
        )
        self.span.setVisible(isinstance(view.data, Fleet))
        self.weather.setVisible(isinstance(view.data, Fleet) and bool(view.data.weather))
        self._load()

    def _load(self) -> None:
        self._lane.drop()
        if self._view and self.outlook and isinstance(self._view.data, Fleet):
            spec = TimelineSpec(self._view, self.outlook.charger, self.span.currentData())
            self._lane.start(charger_timeline, spec, self._on_timeline)
        else:
            self._on_timeline(None)

    def _on_timeline(self, timeline: Timeline | None) -> None:
        self.timeline = timeline
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        self._drawing.take(self._draw_each())

    def _draw_each(self) -> Iterator[None]:
        if not self.isVisible():
            return
        kinds = (self.weather.currentData(),)
        charts = timeline_charts(self.timeline, kinds) if self.timeline else []
        for plot, chart in zip(self.plots, charts, strict=False):
            yield
            plot.show_strip(chart, chart is charts[-1])
        for spare in self.plots[len(charts) :]:
            spare.hide()
