"""The tools beside the spectrum."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from faultlens.core.analysis import Band, Selection, Spectrum, Subject
from faultlens.core.arrays import Floats
from faultlens.core.errors import InputError
from faultlens.core.findings import BearingCheck, Kurtogram, Levels, Spectrogram, Trend
from faultlens.core.machinery import Bearing, Zones
from faultlens.core.text import tr
from faultlens.jobs.analysis import spectrum
from faultlens.jobs.analysis.bearing import BearingSpec, check_bearing
from faultlens.jobs.analysis.export import trace
from faultlens.jobs.analysis.levels import LevelsSpec, levels, trend
from faultlens.reports.analysis import traces
from faultlens.reports.analysis.bearing import bearing_analysis, frequency_table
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
from faultlens_desktop.widgets.parts import Button, Label


def _hint(tool: Tool, text: str) -> None:
    tool.form.addRow(Label(text, "muted", wrap=True))


class SpectrogramTool(Tool):
    def __init__(self, page: Page) -> None:
        super().__init__(page, tr("Spectrogram"))
        self.lines = self.choice(
            tr("Lines"), {f"{2**n:,}": 2**n for n in (9, 7, 8, 10, 11, 12)}, self.refresh
        )
        self.waterfall = self.tick(tr("As a waterfall"), self.refresh)

    def job(self, selection: Selection) -> Work:
        return spectrum.spectrogram, spectrum.SpectrogramSpec(
            selection, self.lines.currentData(), self.waterfall.isChecked()
        )

    def present(self, result: Spectrogram) -> Analysis:
        return (
            traces.waterfall_analysis if self.waterfall.isChecked() else traces.spectrogram_analysis
        )(result)


class KurtogramTool(Tool):
    def __init__(self, page: Page, on_band: Callable[[Band], None]) -> None:
        super().__init__(page, tr("Kurtogram"))
        _hint(
            self,
            tr("Bright bands hold impacts. The envelope spectrum takes the brightest."),
        )
        self.use = Button(
            tr("Filter to that band"),
            lambda: on_band(self.result[1].best_band_hz) if self.result else None,
        )
        self.form.addRow(self.use)

    def job(self, selection: Selection) -> Work:
        return spectrum.find_kurtogram, replace(selection, passband_hz=None)

    def present(self, result: tuple[Subject, Kurtogram]) -> Analysis:
        return traces.kurtogram_analysis(*result)


class CepstrumTool(Tool):
    def __init__(self, page: Page) -> None:
        super().__init__(page, tr("Cepstrum"))
        _hint(
            self,
            tr("A peak here is a family of harmonics or sidebands in the spectrum."),
        )

    def job(self, selection: Selection) -> Work:
        return spectrum.find_cepstrum, spectrum.SpectrumSpec(selection)

    def present(self, result: tuple[Spectrum, Floats]) -> Analysis:
        return traces.cepstrum_analysis(*result)


class FilterTool(Tool):
    def __init__(self, page: Page) -> None:
        super().__init__(page, tr("Filtered"))
        _hint(self, tr("The selection as the other tools get it. Give a band under Filter, above."))

    def job(self, selection: Selection) -> Work:
        return trace, selection

    def present(self, result: Analysis) -> Analysis:
        return result


class BearingTool(Tool):
    def __init__(self, page: Page, on_change: Callable[[], None]) -> None:
        super().__init__(page, tr("Bearing check"))

        def on_edit() -> None:
            self.refresh()
            on_change()

        self.catalogue, self.frequencies = CatalogueBox(page, Bearing, on_edit), Label(role="muted")
        self.form.addRow(self.catalogue)
        self.form.addRow(self.frequencies)

    def bearing(self) -> Bearing | None:
        with suppress(InputError):  # it is still being typed, and this tool says so
            if isinstance(entry := self.catalogue.entry, Bearing):
                return entry
        return None

    def job(self, selection: Selection) -> Work:
        self.frequencies.clear()
        if not isinstance(bearing := self.catalogue.entry, Bearing):
            raise InputError(tr("Choose the bearing, or type its geometry."))
        info = self.page.shelf.info
        rows = frequency_table(bearing, None, info and info.rpm and abs(info.rpm)).rows  # type: ignore[arg-type]
        lines = (f"{name}: {f'{hz} Hz' if hz else f'{order}×'}" for name, order, hz in rows)
        self.frequencies.setText("\n".join(lines))
        return check_bearing, BearingSpec(selection, bearing)

    def present(self, result: BearingCheck) -> Analysis:
        return bearing_analysis(result)


class LevelsTool(Tool):
    def __init__(self, page: Page, on_change: Callable[[], None]) -> None:
        super().__init__(page, tr("Levels"))

        def on_edit() -> None:
            self.redraw()
            on_change()

        self.catalogue = CatalogueBox(page, Zones, on_edit)
        self.form.addRow(self.catalogue)
        _hint(
            self,
            tr("Large is over 300 kW, and medium 15 to 300 kW. Check the limits."),
        )

    def zones(self) -> Zones | None:
        return entry if isinstance(entry := self.catalogue.entry, Zones) else None

    def job(self, selection: Selection) -> Work:
        return levels, LevelsSpec(selection)

    def present(self, result: Levels) -> Analysis:
        return levels_analysis(replace(result, zones=self.zones()))


class TrendTool(Tool):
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
        _hint(self, tr("It covers the whole signal. Click a point to open that moment."))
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
        return trend, LevelsSpec(selection, step_s=self.step.value() or None)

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
        series = self.analysis.chart.series[0]
        away = np.abs(series.x - place)
        near = np.flatnonzero(away <= max(away.min(), 2 * pixel))
        self._chosen = int(near[np.nan_to_num(series.y[near], nan=-np.inf).argmax()])
        start = float(self.result.starts_s[self._chosen])
        self.redraw()
        self._on_span((start, start + self.result.step_s))
