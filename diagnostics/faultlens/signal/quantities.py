"""From one of acceleration, velocity and displacement to another."""

import numpy as np

from faultlens.core.arrays import Floats
from faultlens.core.errors import InputError
from faultlens.core.text import tr
from faultlens.core.units import conversion_factor, quantity_of

# The times that it is differentiated, its unit in SI, and its usual unit.
QUANTITIES = {
    "displacement": (0, "m", "µm"),
    "velocity": (1, "m/s", "mm/s"),
    "acceleration": (2, "m/s²", "g"),
}


def gains(hz: Floats, unit: str | None, wanted: str, high_pass_hz: float) -> tuple[Floats, str]:
    """What turns each line's amplitude into the wanted quantity, and the unit that it then has.

    Integrating would swell the lowest lines without bound, so those below the high-pass are 0.
    """
    if unit is None or (quantity := quantity_of(unit)) not in QUANTITIES:
        raise InputError(
            tr("The signal needs a unit of acceleration, velocity or displacement for that.")
        )
    (have, own_si, _), (want, si, usual) = QUANTITIES[quantity], QUANTITIES[wanted]
    if have == want:
        return np.ones(len(hz)), unit
    factor = (conversion_factor(unit, own_si) or 1) * (conversion_factor(si, usual) or 1)
    is_kept = (hz > 0) & (hz >= (high_pass_hz if want < have else 0))
    return factor * is_kept * (2 * np.pi * np.where(is_kept, hz, 1)) ** (want - have), usual
