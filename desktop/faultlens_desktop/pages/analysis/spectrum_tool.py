"""The spectrum, with its cursors, fault frequencies and baseline."""

from collections.abc import Callable
from dataclasses import replace

from faultlens.core.analysis import Selection, Spectrum
from faultlens.core.errors import InputError
from faultlens.core.machinery import Bearing
from faultlens.core.text import tr
from faultlens.jobs.analysis.spectrum import SpectrumSpec, spectrum
from faultlens.reports.analysis.spectrum import (
    SpectrumLook,
    peak_near,
    per_hertz,
    spectrum_analysis,
)
from faultlens.reports.figures import Analysis
from faultlens_desktop.pages.analysis.band_boxes import BandBoxes
from faultlens_desktop.pages.analysis.tool import Tool, Work
from faultlens_desktop.pages.page import Page
from faultlens_desktop.widgets.parts import Button, row

_CLICK_PX = 5
_PEAKS = 5


class SpectrumTool(Tool):
    def __init__(self, page: Page, bearing: Callable[[], Bearing | None]) -> None:
        super().__init__(page, tr("Spectrum"))
        self._bearing = bearing
        self.baseline: Spectrum | None = None
        again, redraw = self.refresh, self.redraw
        kinds = {
            tr("Peak amplitude"): "amplitude",
            tr("RMS amplitude"): "rms",
            tr("Power density"): "psd",
        }
        self.kind = self.choice(tr("Show"), kinds | {tr("Envelope"): "envelope"}, self._on_kind)
        self.band = BandBoxes(tr("Band"), again)
        self.band.setToolTip(tr("Leave it empty, and the kurtogram chooses"))
        self.form.addRow(tr("Band"), self.band)
        quantities = {
            tr("As recorded"): None,
            tr("Acceleration"): "acceleration",
            tr("Velocity"): "velocity",
            tr("Displacement"): "displacement",
        }
        self.quantity = self.choice(tr("Quantity"), quantities, redraw)
        self.scale = self.choice(
            tr("Scale"), {tr("Linear"): "linear", tr("Logarithmic"): "log", "dB": "db"}, redraw
        )
        self.axis = self.choice(
            tr("Axis"), {"Hz": "hz", "CPM": "cpm", tr("Orders"): "orders"}, redraw
        )
        counts = {f"{400 * 2**n:,}": 400 * 2**n for n in range(10)}
        self.lines = self.choice(tr("Lines"), {tr("usual"): None, **counts}, again)
        tapers = {
            tr("Hann"): "hann",
            tr("Flat top"): "flat-top",
            tr("Hamming"): "hamming",
            tr("Rectangular"): "rectangular",
        }
        self.taper = self.choice(tr("Window function"), tapers, again)
        counts = {tr("Mean of {count}", count=count): count for count in (4, 16, 64, 256)}
        self.averaging = self.choice(
            tr("Averaging"), {tr("Mean of all"): 0, **counts, tr("Peak hold"): -1}, again
        )
        self.cursor_hz = self.number(tr("Cursor"), " Hz", tr("click a peak"), redraw)
        self.sidebands = self.number(tr("Sidebands"), " Hz", tr("none"), redraw)
        self.teeth = self.number(tr("Gear teeth"), "", tr("none"), redraw)
        self.harmonics = self.tick(tr("Harmonics of the cursor"), redraw)
        self.peaks = self.tick(tr("The highest peaks"), redraw)
        hint = tr("Lay this spectrum beneath those of other selections and files")
        self.keep = Button(
            tr("Keep as baseline"), lambda: self._set_baseline(self.result), hint=hint
        )
        self.keep.setEnabled(False)
        self.shown.connect(self.keep.setEnabled)
        self.drop = Button(tr("Clear"), lambda: self._set_baseline(None))
        self.form.addRow(row((self.keep, 1), self.drop))
        self.plot.clicked.connect(self._on_click)
        self._set_baseline(None)
        self._on_kind()

    def _on_kind(self) -> None:
        is_envelope = self.kind.currentData() == "envelope"
        self.form.setRowVisible(self.band, is_envelope)
        self.form.setRowVisible(self.quantity, not is_envelope)
        self.refresh()

    def _on_click(self, place: float, pixel: float) -> None:
        if self.analysis:
            stretch = per_hertz(self.result, look := self._look())
            hz = peak_near(self.result, look, place / stretch, _CLICK_PX * pixel / stretch)
            self.cursor_hz.show_value(float(f"{hz:.6g}"))
            self.redraw()

    def _set_baseline(self, baseline: Spectrum | None) -> None:
        self.baseline = baseline
        self.drop.setEnabled(baseline is not None)
        self.redraw()

    def job(self, selection: Selection) -> Work:
        kind, frames = self.kind.currentData(), self.averaging.currentData()
        band = self.band.band_hz(self.page.shelf.sample_rate_hz)
        return spectrum, SpectrumSpec(
            selection,
            "amplitude" if kind == "rms" else kind,
            lines=self.lines.currentData(),
            taper=self.taper.currentData(),
            peak_hold=frames < 0,
            most_frames=frames if frames > 0 else None,
            band_hz=band,
            find_band=band is None,
        )

    def _look(self) -> SpectrumLook:
        kind = self.kind.currentData()
        return SpectrumLook(
            rms=kind == "rms",
            scale=self.scale.currentData(),
            axis=self.axis.currentData(),
            quantity=None if kind == "envelope" else self.quantity.currentData(),
            peaks=_PEAKS * self.peaks.isChecked(),
            cursor_hz=self.cursor_hz.value() or None,
            harmonics=self.harmonics.isChecked(),
            sideband_hz=self.sidebands.value() or None,
            bearing=self._bearing() if self.result.subject.rpm else None,
            teeth=round(self.teeth.value()) or None,
            baseline=self.baseline,
        )

    def present(self, result: Spectrum) -> Analysis:
        try:
            return spectrum_analysis(result, self._look())
        except InputError as error:
            alone = spectrum_analysis(result, replace(self._look(), baseline=None))
            left_out = tr("The baseline is not shown. {cause}", cause=error)
            return replace(alone, findings=[left_out, *alone.findings])
