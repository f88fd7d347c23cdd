"""The tools that look into one channel, beside the spectrum."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from faultlens.core.analysis import Band, Selection, Spectrum, Subject
from faultlens.core.arrays import Floats
from faultlens.core.errors import InputError
from faultlens.core.findings import BearingCheck, Kurtogram, Spectrogram
from faultlens.core.machinery import Bearing
from faultlens.core.text import tr
from faultlens.jobs.analysis import spectrum
from faultlens.jobs.analysis.bearing import BearingSpec, check_bearing
from faultlens.jobs.analysis.export import trace
from faultlens.reports.analysis import traces
from faultlens.reports.analysis.bearing import bearing_analysis, frequency_table
from faultlens.reports.figures import Analysis
from faultlens_desktop.pages.analysis.catalogue_box import CatalogueBox
from faultlens_desktop.pages.analysis.tool import Tool, Work
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.parts import Button, Label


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
        self.hint(tr("Bright bands hold impacts. The envelope spectrum takes the brightest."))
        self.use = Button(tr("Filter to that band"), lambda: on_band(self.result[1].best_band_hz))
        self.use.setEnabled(False)
        self.shown.connect(self.use.setEnabled)
        self.form.addRow(self.use)

    def job(self, selection: Selection) -> Work:
        return spectrum.find_kurtogram, replace(selection, passband_hz=None)

    def present(self, result: tuple[Subject, Kurtogram]) -> Analysis:
        return traces.kurtogram_analysis(*result)


class CepstrumTool(Tool):
    def __init__(self, page: Page) -> None:
        super().__init__(page, tr("Cepstrum"))
        self.hint(tr("A peak here is a family of harmonics or sidebands in the spectrum."))

    def job(self, selection: Selection) -> Work:
        return spectrum.find_cepstrum, spectrum.SpectrumSpec(selection)

    def present(self, result: tuple[Spectrum, Floats]) -> Analysis:
        return traces.cepstrum_analysis(*result)


class FilterTool(Tool):
    def __init__(self, page: Page) -> None:
        super().__init__(page, tr("Filtered"))
        self.hint(tr("The selection as the other tools get it. Give a band under Filter, above."))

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

        self.catalogue, self.frequencies = CatalogueBox(page, Bearing, on_edit), Label()
        self.form.addRow(self.catalogue)
        self.hint(tr("The two diameters may be in any one unit."))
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
