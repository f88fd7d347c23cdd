"""Probabilities and intervals in words."""

from faultlens.core.text import tr


def chance(probability: float) -> str:
    """Never 0% or 100%, which no model can know."""
    if probability <= 0.005:
        return "<1%"
    return ">99%" if probability >= 0.995 else f"{probability:.0%}"


def with_interval(value: float, low: float, high: float, form: str) -> str:
    numbers = {"value": value, "low": low, "high": high}
    return tr("{value} ({low} to {high})", **{k: format(n, form) for k, n in numbers.items()})
