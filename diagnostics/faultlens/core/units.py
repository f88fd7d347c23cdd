"""The units that vibration is recorded in, and the factors between them."""

import re
import unicodedata

_GRAVITY = 9.80665
_INCH = 0.0254

# Spelling, as `_simplify` leaves it: (quantity, size in SI).
_UNITS = {
    "m/s2": ("acceleration", 1.0),
    "cm/s2": ("acceleration", 1e-2),
    "mm/s2": ("acceleration", 1e-3),
    "in/s2": ("acceleration", _INCH),
    "g": ("acceleration", _GRAVITY),
    "mg": ("acceleration", _GRAVITY * 1e-3),
    "m/s": ("velocity", 1.0),
    "mm/s": ("velocity", 1e-3),
    "um/s": ("velocity", 1e-6),
    "in/s": ("velocity", _INCH),
    "ips": ("velocity", _INCH),
    "m": ("displacement", 1.0),
    "mm": ("displacement", 1e-3),
    "um": ("displacement", 1e-6),
    "mil": ("displacement", _INCH * 1e-3),
    "pa": ("pressure", 1.0),
    "v": ("voltage", 1.0),
    "volt": ("voltage", 1.0),
    "volts": ("voltage", 1.0),
    "mv": ("voltage", 1e-3),
    "uv": ("voltage", 1e-6),
}


def _simplify(unit: str) -> str:
    plain = unicodedata.normalize("NFKC", unit).casefold().replace("μ", "u").replace("−", "-")
    plain = re.sub(r"[\s^*·.]", "", plain).replace("sec", "s")
    return plain.replace("/s/s", "/s2").replace("s-2", "/s2").replace("s-1", "/s")


def is_unit(text: str) -> bool:
    return _simplify(text) in _UNITS


def quantity_of(unit: str | None) -> str | None:
    return _UNITS.get(_simplify(unit or ""), (None,))[0]


def conversion_factor(unit: str | None, wanted: str | None) -> float | None:
    """What turns values in `unit` into `wanted`, or None if nothing does.

    A unit that nobody stated is taken to be the other one.
    """
    if unit is None or wanted is None:
        return 1.0
    have, want = _simplify(unit), _simplify(wanted)
    if have == want:
        return 1.0
    if have in _UNITS and want in _UNITS and _UNITS[have][0] == _UNITS[want][0]:
        return _UNITS[have][1] / _UNITS[want][1]
    return None
