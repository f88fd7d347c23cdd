"""The ratio methods. Each takes samples x KEY_GASES, and gives "" where no row matches."""

from collections.abc import Mapping

import numpy as np

from faultlens.core.arrays import Flags, Floats, Integers

_DECIMALS = 9  # so that 0.3 over 3 is 0.1 and not a hair below
_DLT_FAULTS = {
    **dict.fromkeys(("000", "001", "020"), "T1"),
    "021": "T2",
    "010": "PD",
    **{f"0{second}2": "T3" for second in "012"},
    **{f"2{second}{third}": "D1" for second in "01" for third in "012"},
    **{f"1{second}{third}": "D2" for second in "01" for third in "012"},
    **{f"{first}2{third}": "DT" for first in "12" for third in "012"},
}


def ratio(above: Floats, below: Floats) -> Floats:
    """Over zero it is infinite, and NaN if both are zero or either was not measured."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.round(above / below, _DECIMALS)


def three_ratios(gases: Floats) -> tuple[Floats, Floats, Floats]:
    """C2H2/C2H4, CH4/H2 and C2H4/C2H6. With no acetylene the first is 0, whatever the ethylene."""
    h2, ch4, c2h6, c2h4, c2h2 = gases.T
    return np.where(c2h2 == 0, 0, ratio(c2h2, c2h4)), ratio(ch4, h2), ratio(c2h4, c2h6)


def _within(values: Floats, low: float, high: float) -> Flags:
    return (values >= low) & (values <= high)


def _first(rows: Mapping[str, Flags]) -> np.ndarray:
    return np.select(list(rows.values()), list(rows), "")


def iec_60599(gases: Floats) -> np.ndarray:
    arcing, methane, heat = three_ratios(gases)
    d1 = (arcing > 1) & _within(methane, 0.1, 0.5) & (heat > 1)
    d2 = _within(arcing, 0.6, 2.5) & _within(methane, 0.1, 1) & (heat > 2)
    return _first(
        {
            "PD": (methane < 0.1) & (heat < 0.2),
            "D1/D2": d1 & d2,
            "D1": d1,
            "D2": d2,
            "T1": (methane > 1) & (heat < 1),
            "T2": (arcing < 0.1) & (methane > 1) & _within(heat, 1, 4),
            "T3": (arcing < 0.2) & (methane > 1) & (heat > 4),
        }
    )


def rogers(gases: Floats) -> np.ndarray:
    arcing, methane, heat = three_ratios(gases)
    no_arc, middling = arcing < 0.1, _within(methane, 0.1, 1)
    return _first(
        {
            "NF": no_arc & middling & (heat < 1),
            "PD": no_arc & (methane < 0.1) & (heat < 1),
            "D2": _within(arcing, 0.1, 3) & middling & (heat > 3),
            "T1": no_arc & middling & _within(heat, 1, 3),
            "T2": no_arc & (methane > 1) & _within(heat, 1, 3),
            "T3": no_arc & (methane > 1) & (heat > 3),
        }
    )


def doernenburg(gases: Floats) -> np.ndarray:
    """By its ratios alone. Whether it applies depends on the levels."""
    _, ch4, c2h6, _, c2h2 = gases.T
    arcing, methane, _ = three_ratios(gases)
    over_methane, ethane = ratio(c2h2, ch4), ratio(c2h6, c2h2)
    no_arc = (over_methane < 0.3) & (ethane > 0.4)
    return _first(
        {
            "T": (methane > 1) & (arcing < 0.75) & no_arc,
            "PD": (methane < 0.1) & no_arc,
            "D2": _within(methane, 0.1, 1)
            & (arcing > 0.75)
            & (over_methane > 0.3)
            & (ethane < 0.4),
        }
    )


def dlt_codes(gases: Floats) -> Integers:
    """The three digits as a number, or -1."""
    ratios = three_ratios(gases)
    digits = [
        np.array(codes)[np.digitize(values, (0.1, 1, 3))]
        for values, codes in zip(ratios, ((0, 1, 1, 2), (1, 0, 2, 2), (0, 0, 1, 2)), strict=True)
    ]
    return np.where(np.isnan(ratios).any(0), -1, 100 * digits[0] + 10 * digits[1] + digits[2])


def dlt_722(gases: Floats) -> np.ndarray:
    faults = np.array([_DLT_FAULTS.get(f"{code:03}", "") for code in range(223)] + [""])
    return np.asarray(faults[dlt_codes(gases)])
