"""Which of an asset's alarms are raised, and when each is over."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from faultlens.core.alarms import Relief, Symptom

Notes = Iterator[Symptom | Relief]
_QUIET_S = {"bursts": 60.0, "gap": 10.0}  # after which these are over
_REMINDER_S = 2.0  # so that what outlasts planned work is raised then


class Ledger:
    """Each group is said once and then only now and again."""

    def __init__(self, raised: Iterable[str]) -> None:
        self._said: dict[str, dict[tuple[str, str], float]] = {group: {} for group in raised}
        self._last_at: dict[str, tuple[float, float]] = {}

    def __contains__(self, group: str) -> bool:
        return group in self._said

    def happened(self, symptom: Symptom) -> Symptom:
        self._said.setdefault(symptom.group, {})
        self.goes_on(symptom.group, symptom.start_s, symptom.time)
        return symptom

    def goes_on(self, group: str, now_s: float, time: float) -> None:
        self._last_at[group] = now_s, time

    def holds(self, symptom: Symptom, now_s: float) -> Notes:
        is_new, said = symptom.group not in self, self._said.setdefault(symptom.group, {})
        key = symptom.kind, symptom.subject
        if abs(now_s - said.get(key, -np.inf)) >= _REMINDER_S:
            said[key] = now_s
            yield replace(symptom, is_repeat=is_new)

    def is_over(self, group: str, time: float) -> Notes:
        if self._said.pop(group, None) is not None:
            self._last_at.pop(group, None)
            yield Relief(group, time)

    def all_is_quiet(self, now_s: float, time: float) -> Notes:
        """Snapshots pass little time on their timeline, and much on the clock."""
        for group in [group for group in _QUIET_S if group in self]:
            last_s, last_time = self._last_at.setdefault(group, (now_s, time))
            if max(now_s - last_s, time - last_time) > _QUIET_S[group]:
                yield from self.is_over(group, time)
