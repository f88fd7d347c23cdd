"""What attributes say of a signal, under the many names that writers give them."""

import math
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

import h5py
import numpy as np

from faultlens.core.limits import MAX_CHANNELS
from faultlens.core.recording import StatedRate
from faultlens.io.hdf5.access import LIBRARY_ERRORS
from faultlens.io.tables.names import plain
from faultlens.io.times import SECONDS, is_rate

CUT_SHORT = "faultlenscutshort"  # of a copy
HERTZ = {"": 1.0, "hz": 1.0, "sps": 1.0, "ss": 1.0, "khz": 1e3, "kss": 1e3, "mhz": 1e6}
_RATE_NAME = re.compile(r"(?:fs|sr|sampl(?:e|ing)(?:rate|frequency|freq)|采样率|采样频率)(\w*)")
_INTERVAL_NAME = re.compile(r"(?:dt|deltat|timestep|sampl(?:e|ing)(?:interval|period))(\w*)")
_NUMBER_AND_UNIT = re.compile(r"([\d.]++(?:[eE][-+]?\d+)?)\s*+([^\d,]*)")


def text_of(value: object) -> str:
    return (value.decode(errors="replace") if isinstance(value, bytes) else str(value)).strip()


@dataclass(frozen=True)
class Attribute:
    origin: str
    values: np.ndarray

    @property
    def text(self) -> str | None:
        """The one value that it holds, also where that is repeated for each channel."""
        texts = {text_of(value) for value in self.values}
        return (texts.pop() or None) if len(texts) == 1 else None

    @property
    def number(self) -> float | None:
        with suppress(ValueError):
            if math.isfinite(number := float(self.text or "")):
                return number
        return None

    @property
    def numbers(self) -> tuple[float, ...]:
        if self.number is not None:
            return (self.number,)
        return tuple(self.values.tolist()) if self.values.dtype.kind in "iuf" else ()


Attributes = dict[str, Attribute]  # by plain name


def attributes_of(node: h5py.Group | h5py.Dataset, only: Collection[str] = ()) -> Attributes:
    found, stored, place = {}, node.attrs, text_of(node.name).rstrip("/")
    for name in stored:
        key = plain(text_of(name))
        if only and key not in only:
            continue
        with suppress(*LIBRARY_ERRORS):  # one odd attribute need not cost the whole file
            value = stored[name]
            if not isinstance(value, h5py.Empty) and 0 < np.size(value) <= MAX_CHANNELS:
                found[key] = Attribute(f"{place}@{text_of(name)}".lstrip("/"), np.ravel(value))
    return found


def own_attribute(node: h5py.Dataset, *names: str) -> Attribute | None:
    return first_of([attributes_of(node, names)], *names)


def first_of(levels: list[Attributes], *names: str) -> Attribute | None:
    """The nearest attribute by one of these names: the dataset's own, else a parent's."""
    return next((level[name] for level in levels for name in names if name in level), None)


def _rate_hz(name: str, level: Attributes) -> float | None:
    as_rate = _RATE_NAME.fullmatch(name)
    named = as_rate or _INTERVAL_NAME.fullmatch(name)
    value = _NUMBER_AND_UNIT.fullmatch(level[name].text or "") if named else None
    if named and value:
        units = HERTZ if as_rate else SECONDS | {"": 1.0}
        beside = first_of([level], f"{name}unit", f"{name}units")
        unit = plain(value[2] or (beside and beside.text) or "") or named[1]
        if named[1] in units and unit in units:
            with suppress(ValueError, ZeroDivisionError):
                quantity = float(value[1]) * units[unit]
                return quantity if as_rate else float(f"{1 / quantity:.10g}")
    return None


def stated_rates(level: Attributes) -> list[StatedRate]:
    rates = ((_rate_hz(name, level), found.origin) for name, found in level.items())
    return [StatedRate(hz, origin) for hz, origin in rates if hz and is_rate(hz)]


def stated_scaling(levels: list[Attributes]) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Scale and offset. A bare "offset" can mean many things, and counts only beside a scale."""
    for level in levels:
        scale = first_of([level], "scalefactor", "scale")
        offset = first_of([level], "addoffset", *(["offset"] if scale else []))
        if scale or offset:
            return scale.numbers if scale else (), offset.numbers if offset else ()
    return (), ()
