"""What is known of a machine in each window."""

from dataclasses import dataclass

from faultlens.core.arrays import Flags, Floats, Integers
from faultlens.core.events import Event
from faultlens.core.verdicts import Verdicts


@dataclass
class Reading:
    """Arrays have a value for each channel. Each stage of the watcher fills in its own part."""

    start: int
    start_s: float
    time: float
    samples: Floats
    rms: Floats
    peak: Floats
    defects: Integers
    velocity_mm_s: Floats  # the latest; NaN where it cannot be had
    verdicts: Verdicts | None  # one, or one for each channel
    is_disturbed: bool  # by a burst
    is_stopped: bool = False
    is_coasting: bool = False  # on its way to or from a stop
    silent: Flags | None = None  # far below its usual level, while the others are not
    is_unusual: bool | None = None  # persistently; None until enough has been seen
    unusual_lanes: Flags | None = None
    episode: Event | None = None  # the latest event of that time
