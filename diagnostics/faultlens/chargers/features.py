"""What each method knows of a charger on a day. Nothing here looks past that day."""

from collections.abc import Sequence

import numpy as np

from faultlens.chargers.factors import Factors
from faultlens.chargers.inputs import Column, Inputs
from faultlens.chargers.panel import Kind, Panel, Rows
from faultlens.chargers.tally import Tally
from faultlens.core.arrays import Floats
from faultlens.core.fleet import QUIET_DAYS
from faultlens.core.forecasts import RECENT_DAYS

HISTORY_DAYS = 28
_HISTORY_KINDS = 4
_BASELINE_HALF_LIFE_DAYS, _FRAILTY_HALF_LIFE_DAYS = 7, 730
_IMAGINED_FAULTS, _IMAGINED_DAYS, _IMAGINED_BUSY_DAYS = 0.4, 150, 20


class Features:
    def __init__(self, panel: Panel) -> None:
        self.panel, self.factors, faults = panel, Factors(panel), panel.faults
        is_repeat = faults.days_since(faults.units, faults.days - 1) < RECENT_DAYS
        self.repeats = faults.marked(is_repeat.astype(float))
        self._onsets = faults.marked(1.0 - is_repeat)
        self._bursts = faults.marked(1 - 1 / panel.fault_counts.amounts)

    def recent_share(self, rows: Rows) -> Floats:
        """The baseline: the share of days with a fault, the later days counting for more."""
        life = _BASELINE_HALF_LIFE_DAYS
        (faults,) = self.panel.faults.faded(rows.charger, rows.day, life)
        days = (1 - 0.5 ** (self.panel.days_in_service(rows) / life)) / (1 - 0.5 ** (1 / life))
        return np.asarray(faults / days).clip(max=1)

    def rates(self, rows: Rows, kinds: Sequence[Kind]) -> Inputs:
        """Shares of days, each with the faults a day that it is first taken to bring."""
        panel, age = self.panel, self.panel.days_in_service(rows)
        pairs = [
            (Column("usual", prior=0.001), np.ones(len(rows))),
            (Column("new", prior=0.002), 0.5 ** (age / 30)),
        ]
        days_seen: dict[float, Floats] = {}

        def add(tally: Tally, name: str, *terms: tuple[str, float, float]) -> None:
            sums = tally.faded(rows.charger, rows.day, *(life for _, life, _ in terms))
            for (topic, life, prior), total in zip(terms, sums, strict=True):
                if life not in days_seen:
                    # A few quiet days are imagined before the first, lest it count for all.
                    kept = 0.5 ** (1 / life)
                    days_seen[life] = (1 - kept ** (age + min(life, 14))) / (1 - kept)
                pairs.append((Column(topic, name, 1, prior), total / days_seen[life]))

        add(panel.faults, "", ("faults", 2, 0.06), ("faults", 7, 0.15))
        add(panel.faults, "", ("fault_history", 30, 0.15), ("fault_history", 180, 0.15))
        add(self.repeats, "", ("repeats", 2, 0.08), ("repeats", 7, 0.15))
        add(self._bursts, "", ("faults", 3, 0.05))
        add(panel.others, "", ("activity", 3, 0.002), ("activity_history", 60, 0.005))
        for kind in kinds:
            soon, late = (0.04, 0.04) if kind.is_fault else (0.002, 0.003)
            add(kind.days, kind.name, ("event", 4, soon), ("event_history", 60, late))
        return Inputs.of(pairs, len(rows))

    def _frailties(self, rows: Rows) -> tuple[Floats, Floats]:
        """The log of a charger's own rate of fresh faults, by day in service and by busy day.

        Each is the mean under a gamma prior, so a long clean record counts in its favour.
        """
        where, life = (rows.charger, rows.day), _FRAILTY_HALF_LIFE_DAYS
        seen = np.log1p(self._onsets.faded(*where, life)[0] / _IMAGINED_FAULTS)
        days = (1 - 0.5 ** (self.panel.days_in_service(rows) / life)) * life / np.log(2)
        (busy,) = self.panel.others.faded(*where, life)
        return seen - np.log1p(days / _IMAGINED_DAYS), seen - np.log1p(busy / _IMAGINED_BUSY_DAYS)

    def state(self, rows: Rows) -> Inputs:
        """What scales the risk up or down, on scales of a few units."""
        by_day, by_use = self._frailties(rows)
        panel, where = self.panel, (rows.charger, rows.day)
        left_faulty, silent_days = panel.left_faulty.latest(*where)
        nearby, everywhere = (
            np.log1p(np.nan_to_num(peers.fault_days(rows, 4)) * 4)
            for peers in (self.factors.neighbours, self.factors.everyone)
        )
        return Inputs.of(
            [
                (Column("fault_history", "", 1, 0.3, 0.15), by_day),
                (Column("fault_history", "", 1, 0.2, 0.15), by_use),
                (Column("silence", "", -1, -0.3, 0.4), np.log(np.maximum(silent_days / 14, 1))),
                (Column("uncleared", "", 1, 0, 0.4), left_faulty * 0.5 ** (silent_days / 7)),
                (Column("activity", "", 1), np.log1p(panel.other_counts.faded(*where, 7)[0]) / 2),
                (Column("site", "", 1, 0.1, 0.3), nearby),
                (Column("fleet", "", 1), everywhere),
            ],
            len(rows),
        )

    def counts(self, rows: Rows, kinds: Sequence[Kind]) -> Inputs:
        """Plain counts of alarms over plain spans."""
        panel = self.panel
        spans = [
            (Column("faults"), panel.fault_counts, (1, 7)),
            (Column("fault_history"), panel.fault_counts, (QUIET_DAYS, 90)),
            (Column("activity"), panel.other_counts, (1, 7)),
            (Column("activity_history"), panel.other_counts, (QUIET_DAYS, 90)),
            *((Column("event", kind.name), kind.days, (7,)) for kind in kinds),
            *((Column("event_history", kind.name), kind.days, (QUIET_DAYS,)) for kind in kinds),
        ]
        return Inputs.of(
            [
                (column, np.log1p(tally.within(rows.charger, rows.day, span)))
                for column, tally, days in spans
                for span in days
            ],
            len(rows),
        )

    def history(self, rows: Rows, kinds: Sequence[Kind]) -> Inputs:
        """The recent days, oldest first, for one channel after another."""
        channels = [
            (Column("faults"), self.panel.fault_counts),
            (Column("activity"), self.panel.other_counts),
            *((Column("event", kind.name), kind.days) for kind in kinds[:_HISTORY_KINDS]),
        ]
        return Inputs.of(
            [
                (column, np.log1p(tally.on(rows.charger, rows.day - age)))
                for column, tally in channels
                for age in reversed(range(HISTORY_DAYS))
            ],
            len(rows),
        )
