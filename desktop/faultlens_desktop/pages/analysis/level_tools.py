"""The overall levels, and their trend."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from faultlens.core.analysis import Selection
from faultlens.core.errors import InputError
from faultlens.core.findings import Levels, Trend
from faultlens.core.machinery import Zones
from faultlens.core.text import tr
from faultlens.jobs.analysis.levels import LevelsSpec, levels, trend
from faultlens.reports.analysis.levels import (
    levels_analysis,
    measure_names,
    trend_analysis,
    trend_places,
)
from faultlens.reports.figures import Analysis, Marker
from faultlens_desktop.pages.analysis.catalogue_box import CatalogueBox
from faultlens_desktop.pages.analysis.tool import Tool, Work
from faultlens_desktop.pages.page import Page


class _LevelTool(Tool):
    """Of the chosen channel, or of all side by side."""

    def __init__(self, page: Page, name: str) -> None:
        super().__init__(page, name)
        self.all_channels = self.tick(tr("All channels"), self.refresh)

    def show_selection(self, selection: Selection | None) -> None:
        info = self.page.shelf.info
        self.form.setRowVisible(self.all_channels, bool(info and info.channels > 1))
        super().show_selection(selection)

    def widened(self, selection: Selection) -> Selection:
        every_channel = replace(selection, source=replace(selection.source, channel=None))
        return every_channel if self.all_channels.isChecked() else selection


class LevelsTool(_LevelTool):
    def __init__(self, page: Page, on_change: Callable[[], None]) -> None:
        super().__init__(page, tr("Levels"))

        def on_edit() -> None:
            self.redraw()
            on_change()

        self.catalogue = CatalogueBox(page, Zones, on_edit)
        self.form.addRow(self.catalogue)
        self.hint(tr("Large is over 300 kW, and medium 15 to 300 kW. Check the limits."))

    def zones(self) -> Zones | None:
        return entry if isinstance(entry := self.catalogue.entry, Zones) else None

    def job(self, selection: Selection) -> Work:
        return levels, LevelsSpec(self.widened(selection))

    def present(self, result: Levels) -> Analysis:
        return levels_analysis(replace(result, zones=self.zones()))


class TrendTool(_LevelTool):
    """Of the whole signal, so that a click can move the selection along it."""

    def __init__(
        self,
        page: Page,
        zones: Callable[[], Zones | None],
        on_span: Callable[[tuple[float, float]], None],
    ) -> None:
        super().__init__(page, tr("Trend"))
        self._zones, self._on_span = zones, on_span
        self._chosen: int | None = None
        self.measure = self.choice(
            tr("Show"), {text: key for key, text in measure_names().items()}, self.redraw
        )
        self.step = self.number(tr("Step"), " s", tr("usual"), self.refresh)
        self.hint(tr("It covers the whole signal. Click a point to open that moment."))
        self.plot.clicked.connect(self._on_click)

    def show_selection(self, selection: Selection | None) -> None:
        if selection and self.result and self._chosen is not None:
            moved_s = abs((selection.start_s or 0) - self.result.starts_s[self._chosen])
            if moved_s >= self.result.step_s:
                self._chosen = None
                self.redraw()
        super().show_selection(selection and replace(selection, start_s=None, stop_s=None))

    def job(self, selection: Selection) -> Work:
        self._chosen = None
        return trend, LevelsSpec(self.widened(selection), step_s=self.step.value() or None)

    def present(self, result: Trend) -> Analysis:
        zoned = result
        with suppress(InputError):  # the limits are still being typed, and their own tool says so
            zoned = replace(result, levels=replace(result.levels, zones=self._zones()))
        analysis = trend_analysis(zoned, self.measure.currentData())
        if (step := self._chosen) is None:
            return analysis
        name = (
            result.files[int(result.records[step])]
            if result.files and result.records is not None
            else ""
        )
        marker = Marker(float(trend_places(result)[1][step]), name)
        return replace(analysis, chart=replace(analysis.chart, markers=[marker]))

    def _on_click(self, place: float, pixel: float) -> None:
        """Where steps crowd into one pixel, the highest is what the user saw."""
        if not self.analysis:
            return
        away = np.abs(trend_places(self.result)[1] - place)
        heights = np.fmax.reduce(self.result.levels.values[self.measure.currentData()], 1)
        near = np.flatnonzero(away <= max(away.min(), 2 * pixel))
        self._chosen = int(near[np.nan_to_num(heights[near], nan=-np.inf).argmax()])
        start = float(self.result.starts_s[self._chosen])
        self.redraw()
        self._on_span((start, start + self.result.step_s))
