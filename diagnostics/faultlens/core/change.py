"""An old model against the one that was taught from it."""

from faultlens.core.manifest import Frozen


class Outcome(Frozen):
    """Of one class's windows, each judged by a model that had not learnt from it."""

    windows: int
    named_rightly: float
    called_unknown: float


class ClassChange(Frozen):
    name: str
    is_new: bool
    fresh_windows: int  # that the old model had not met
    old: Outcome | None
    new: Outcome


class Side(Frozen):
    method: str
    threshold: float
    novelty: dict[str, tuple[float, ...]]  # in order and thinned; "" holds the known classes


class Change(Frozen):
    classes: tuple[ClassChange, ...]
    old: Side | None
    new: Side
    simulated: bool
