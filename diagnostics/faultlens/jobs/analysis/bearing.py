"""Which of a bearing's fault frequencies stand out in the envelope. It needs no training."""

from dataclasses import dataclass

import numpy as np

from faultlens.core.analysis import Selection
from faultlens.core.context import Context
from faultlens.core.errors import InputError, naming
from faultlens.core.findings import BearingCheck
from faultlens.core.machinery import Bearing
from faultlens.core.text import tr
from faultlens.jobs.analysis.reading import (
    MOST_SAMPLES,
    frame_grid,
    opened,
    sound_frames,
    subject_of,
)
from faultlens.jobs.analysis.spectrum import SpectrumSpec, spectrum

_TURNS, _FEWEST_TURNS = 64, 15
_MOST_FRAMES, _MOST_VALUES = 16, 2**23


@dataclass(frozen=True)
class BearingSpec:
    selection: Selection
    bearing: Bearing


def check_bearing(spec: BearingSpec, context: Context) -> BearingCheck:
    from faultlens.signal.impacts import weigh_faults  # the window opens without scipy

    own = spec.bearing.orders
    orders = {"outer": own["BPFO"], "inner": own["BPFI"], "element": 2 * own["BSF"]}
    with opened(spec.selection, context) as (recording, span):
        file, rate = recording.source.file, recording.sample_rate_hz
        if (rpm := subject_of(recording, recording.channels[:1], spec.selection).rpm) is None:
            raise InputError(
                tr(
                    "{file}: states no shaft speed. Give it in the Speed box, or with --rpm.",
                    file=file,
                )
            )
        turn = rate * 60 / rpm
        grid, size = frame_grid(recording, span, max(64, min(MOST_SAMPLES, round(_TURNS * turn))))
        with naming(file):
            if size < _FEWEST_TURNS * turn:
                raise InputError(
                    tr(
                        "the check needs {turns} turns of the shaft at a stretch, "
                        "which is {seconds:.3g} s.",
                        turns=_FEWEST_TURNS,
                        seconds=_FEWEST_TURNS * 60 / rpm,
                    )
                )
        most = min(_MOST_FRAMES, _MOST_VALUES // size)
        frames = np.concatenate(
            list(sound_frames(recording, grid, size, most, context.part(0, 0.5)))
        )
    evidence = sorted(weigh_faults(frames, rate, rpm / 60, orders), key=lambda each: -each.score_db)
    if not evidence:
        raise InputError(
            tr("{file}: the sample rate is too low for this bearing and speed.", file=file)
        )
    shown = SpectrumSpec(
        spec.selection, "envelope", rate / size, most_frames=most, band_hz=evidence[0].band_hz
    )
    envelope = spectrum(shown, context.part(0.5, 1).as_one(tr("Checking the bearing")))
    return BearingCheck(spec.bearing, rpm, tuple(evidence), envelope)
