"""Ω, the Weibull CDF, and novelty, which ranks windows alike but never saturates.

With the cumulative hazard H = -ln(1 - Ω), novelty is ln(1 + H).
"""

import math

from faultlens.core.text import tr

_LAST_WRITTEN_OUT = 8.0  # a novelty, at which Ω has over a thousand nines


def omega_of(novelty: float) -> float:
    return -math.expm1(-math.expm1(min(novelty, 10.0)))


def novelty_of(omega: float) -> float:
    return math.log1p(-math.log1p(-omega))


def format_omega(novelty: float) -> str:
    """Ω in as many digits as it takes to tell it from 1."""
    if omega_of(novelty) < 0.9995:
        return f"{omega_of(novelty):.3f}"
    if novelty > _LAST_WRITTEN_OUT:
        return tr("1 (novelty {novelty:.1f})", novelty=novelty)
    return f"1 − 1e-{math.expm1(novelty) / math.log(10):.0f}"


def axis_ticks(end: float) -> list[tuple[float, str]]:
    """Round values of Ω up to the novelty `end`, far enough apart to be read."""
    plain = [(novelty_of(omega), f"{omega:g}") for omega in (0, 0.25, 0.5, 0.75, 0.9, 0.99, 0.999)]
    nines = (6, 9, 30, 100, 1000)
    near_one = [(math.log1p(n * math.log(10)), f"1−1e-{n}") for n in nines]
    near_one += [(n, format_omega(n)) for n in (10, 15, 20, 30, 50, 100, 200, 500, 1000)]
    ticks = plain[:1]
    for novelty, label in plain[1:] + near_one:
        room = end * 0.012 * (len(label) + len(ticks[-1][1]))
        if ticks[-1][0] + room <= novelty <= end:
            ticks.append((novelty, label))
    return ticks
