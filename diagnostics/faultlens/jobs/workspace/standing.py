"""A line of the Overview."""

from dataclasses import dataclass

from faultlens.core.alarms import KINDS, Alarm
from faultlens.core.arrays import Floats

GRADES = "alarm", "blind", "urgent", "attention", "review", "idle", "well"


@dataclass(frozen=True)
class Backdrop:
    """What is too slow to find upon every change."""

    waiting: int
    trend: Floats  # rows of time and level


@dataclass(frozen=True)
class Standing:
    kind: str  # such as "machine" or "transformer"
    id: int  # among those of its kind
    name: str
    grade: str
    words: str
    source: str
    data_at: float | None = None
    backdrop: Backdrop | None = None
    alarms: tuple[Alarm, ...] = ()  # the open ones, the gravest first
    place: int = 0  # in its own fleet

    @property
    def rank(self) -> tuple[object, ...]:
        """Within a grade, as in the list of alarms."""
        gravest = self.alarms[0].urgency if self.alarms else (False, True, len(KINDS))
        return GRADES.index(self.grade), gravest, self.place, self.name.casefold()
