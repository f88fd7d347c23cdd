"""Signals, models and results in words, the same in the window and on the command line."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from faultlens.core.omega import format_omega
from faultlens.core.recording import SignalInfo
from faultlens.core.rejection import Trial
from faultlens.core.text import tr, tr_count
from faultlens.core.verdicts import Status

if TYPE_CHECKING:
    from faultlens.core.manifest import Manifest


def _channels(count: int) -> str:
    return tr_count("{count} channel", "{count} channels", count)


def _hertz(rate_hz: float) -> str:
    return f"{rate_hz:,.10g} Hz"


def rate_origin(info: SignalInfo) -> str:
    stated = ", ".join(f"{_hertz(rate.hz)} ({rate.origin})" for rate in info.stated_rates)
    return tr("The file states {rates}", rates=stated) if stated else tr("The file states no rate")


def signal_summary(info: SignalInfo) -> str:
    rate = info.sample_rate_hz
    samples = tr_count("{count} sample", "{count} samples", info.record_samples)
    parts = [
        tr_count("{count} record", "{count} records", info.records) if info.is_stack else "",
        _channels(info.channels),
        f"{info.record_samples / rate:.6g} s" if rate else samples,
        _hertz(rate) if rate else tr("rate needed"),
        info.unit,
        f"{info.rpm:g} rpm" if info.rpm else "",
        tr("labelled") if info.labels_path else "",
        tr("simulated") if info.simulated else "",
    ]
    return ", ".join(filter(None, parts))


def model_summary(manifest: "Manifest") -> str:
    expects = manifest.expects
    together = tr("{channels} together", channels=_channels(expects.channels))
    joint = together if expects.channels > 1 else _channels(1)
    parts = [
        _hertz(expects.sample_rate_hz),
        expects.unit,
        tr("each channel apart") if expects.per_channel else joint,
        tr("windows of {seconds:.6g} s", seconds=expects.window_s),
        tr("{preset} VAE", preset=manifest.preset),
        tr("seed {seed}", seed=manifest.seed),
        tr("trained on simulated data") if manifest.simulated else "",
    ]
    return ", ".join(filter(None, parts))


def threshold_origin(manifest: "Manifest", threshold: float) -> str:
    if threshold != manifest.calibrated_threshold:
        return tr(
            "Ω = {omega}, moved by hand from {calibrated}",
            omega=format_omega(threshold),
            calibrated=format_omega(manifest.calibrated_threshold),
        )
    return tr(
        "Ω = {omega}, set on {count:,} held-out windows",
        omega=format_omega(threshold),
        count=sum(summary.held_out_windows for summary in manifest.classes),
    )


def model_card(manifest: "Manifest") -> str:
    classes = (
        tr(
            "  {name}: learnt from {fitted:,} windows; {right:.0%} of {held:,} held out are "
            "named rightly",
            name=summary.name,
            fitted=summary.fitted_windows,
            right=summary.held_out_named_rightly,
            held=summary.held_out_windows,
        )
        for summary in manifest.classes
    )
    omega = threshold_origin(manifest, manifest.threshold)
    return "\n".join([model_summary(manifest), omega, *classes])


def verdict_counts(counts: Sequence[int]) -> str:
    return tr(
        "{known:,} known, {unknown:,} unknown, {invalid:,} invalid",
        known=counts[Status.KNOWN],
        unknown=counts[Status.UNKNOWN],
        invalid=counts[Status.INVALID],
    )


def trial_summary(trial: Trial) -> str:
    heading = tr(
        "Knowing {classes}, at Ω = {omega}",
        classes=", ".join(trial.known_classes),
        omega=format_omega(trial.threshold),
    )
    lines = [f"{heading} ({tr('simulated data')})" if trial.simulated else heading]
    if known := trial.known_result(trial.threshold):
        line = tr(
            "  known classes: {rejected:.1%} of {count:,} rejected, {right:.1%} named rightly",
            rejected=known.rejected,
            count=known.windows,
            right=known.named_rightly,
        )
        lines.append(line)
    lines += [
        tr(
            "  {name}: {rejected:.1%} of {count:,} rejected",
            name=result.name,
            rejected=result.rejected,
            count=result.windows,
        )
        for result in trial.class_results(trial.threshold)
        if not result.known
    ]
    return "\n".join(lines)
