"""Signals, models and results in words, the same in the window and on the command line."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from faultlens.core.recording import SignalInfo
from faultlens.core.rejection import Trial
from faultlens.core.scales import scale_of
from faultlens.core.text import listed, tr, tr_count
from faultlens.core.verdicts import Status

if TYPE_CHECKING:
    from faultlens.core.manifest import ClassSummary, Manifest

_MOST_SPEEDS_LISTED = 4


def _channels(count: int) -> str:
    return tr_count("{count} channel", "{count} channels", count)


def _hertz(rate_hz: float) -> str:
    return f"{rate_hz:,.10g} Hz"


def rate_origin(info: SignalInfo) -> str:
    stated = listed(f"{_hertz(rate.hz)} ({rate.origin})" for rate in info.stated_rates)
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
    return listed(parts, "phrases")


def method_name(method: str) -> str:
    return {"signature": tr("Signatures"), "vae": tr("VAE"), "ensemble": tr("Ensemble")}[method]


def speeds_summary(speeds_rpm: Sequence[float]) -> str:
    if len(speeds_rpm) > _MOST_SPEEDS_LISTED:
        return tr("{low:g} to {high:g} rpm", low=min(speeds_rpm), high=max(speeds_rpm))
    return f"{listed(f'{rpm:g}' for rpm in speeds_rpm)} rpm" if speeds_rpm else ""


def model_summary(manifest: "Manifest") -> str:
    expects = manifest.expects
    together = tr("{channels} together", channels=_channels(expects.channels))
    joint = together if expects.channels > 1 else _channels(1)
    parts = [
        _hertz(expects.sample_rate_hz),
        expects.unit,
        tr("each channel apart") if expects.per_channel else joint,
        tr("windows of {seconds:.6g} s", seconds=expects.window_s),
        speeds_summary(manifest.speeds_rpm),
        " ".join(filter(None, (manifest.preset, method_name(manifest.method)))),
        tr("seed {seed}", seed=manifest.seed) if manifest.steps else "",
        tr("trained on simulated data") if manifest.simulated else "",
    ]
    return listed(parts, "phrases")


def threshold_origin(manifest: "Manifest", threshold: float) -> str:
    scale = scale_of(manifest.method)
    if threshold != manifest.calibrated_threshold:
        return tr(
            "{threshold}, moved by hand from {calibrated}",
            threshold=scale.stated(threshold),
            calibrated=scale.digits(manifest.calibrated_threshold),
        )
    return tr(
        "{threshold}, set on {count:,} held-out windows",
        threshold=scale.stated(threshold),
        count=sum(summary.held_out_windows for summary in manifest.classes),
    )


def held_out_in_training(manifest: "Manifest") -> str:
    if manifest.method == "signature":
        return tr(
            "Training held out each third of every class at every condition in turn: whole files "
            "where there were three or more, and otherwise stretches of time."
        )
    return tr(
        "Training held out a quarter of every class at every condition: whole files where there "
        "were five or more, and otherwise the end of each."
    )


def class_title(summary: "ClassSummary") -> str:
    return tr("{name} (provisional)", name=summary.name) if summary.provisional else summary.name


def _class_line(summary: "ClassSummary", in_turn: bool) -> str:
    name, fitted, right = (
        class_title(summary),
        summary.fitted_windows,
        summary.held_out_named_rightly,
    )
    if in_turn:
        return tr(
            "  {name}: learnt from {fitted:,} windows; held out in turn, {right:.0%} are named "
            "rightly",
            name=name,
            fitted=fitted,
            right=right,
        )
    return tr(
        "  {name}: learnt from {fitted:,} windows; {right:.0%} of {held:,} held out are "
        "named rightly",
        name=name,
        fitted=fitted,
        right=right,
        held=summary.held_out_windows,
    )


def model_card(manifest: "Manifest") -> str:
    classes = (_class_line(each, manifest.method == "signature") for each in manifest.classes)
    threshold = threshold_origin(manifest, manifest.threshold)
    return "\n".join([model_summary(manifest), threshold, *classes])


def verdict_counts(counts: Sequence[int]) -> str:
    return tr(
        "{known:,} known, {unknown:,} unknown, {invalid:,} invalid",
        known=counts[Status.KNOWN],
        unknown=counts[Status.UNKNOWN],
        invalid=counts[Status.INVALID],
    )


def trial_summary(trial: Trial) -> str:
    heading = tr(
        "Knowing {classes}, at {threshold}",
        classes=listed(trial.known_classes),
        threshold=trial.scale.stated(trial.threshold),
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
