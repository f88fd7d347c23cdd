"""What the user should know of a recording, though the work goes on."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from faultlens.core.context import Context
from faultlens.core.recording import Recording, SignalInfo, rates_agree
from faultlens.core.speeds import outside_learnt_speeds
from faultlens.core.text import listed, tr, tr_count
from faultlens.reports.wording import speeds_summary

if TYPE_CHECKING:
    from faultlens.core.manifest import Manifest


def note_left_out(file: Path, info: SignalInfo, context: Context) -> None:
    if info.is_cut_short:
        context.notice(
            tr("{file}: holds less than its header says. What is there is used.", file=file)
        )
    if info.left_out:
        context.notice(
            tr_count(
                "{count} file is damaged or unlike the others, and is left out: {names}",
                "{count} files are damaged or unlike the others, and are left out: {names}",
                len(info.left_out),
                names=listed(info.left_out[:5]),
            )
        )


def note_oddities(recording: Recording, context: Context) -> None:
    note_left_out(recording.source.file, recording.info, context)
    stated = recording.info.stated_rates
    if stated and not any(rates_agree(rate.hz, recording.sample_rate_hz) for rate in stated):
        context.notice(
            tr(
                "{file}: states {stated:g} Hz, but {given:g} Hz was given and is used.",
                file=recording.source.file,
                stated=stated[0].hz,
                given=recording.sample_rate_hz,
            )
        )


def note_new_speed(manifest: "Manifest", recording: Recording, context: Context) -> None:
    rpm = recording.info.running_rpm
    if outside_learnt_speeds(np.array([rpm]), manifest.speeds_rpm)[0]:
        context.notice(
            tr(
                "{file}: runs at {rpm:g} rpm, outside the speeds that the model has learnt "
                "({learnt}). Its verdicts are less certain.",
                file=recording.source.file,
                rpm=rpm,
                learnt=speeds_summary(manifest.speeds_rpm),
            )
        )
