"""Amounts by unit and day, kept sparse. Whatever is asked about a day uses no later day."""

from functools import cache

import numpy as np

from faultlens.core.arrays import Floats, Integers

_DAYS = 2**16  # from 1970 to 2149
NEVER = _DAYS - 1


@cache
def _fading(half_life_days: float) -> Floats:
    """By age. One table for every log, so that a log cut short gives the very same numbers."""
    shares: Floats = 0.5 ** np.minimum(np.arange(_DAYS) / half_life_days, 200)
    return shares


def _keys_of(units: Integers, days: Integers) -> Integers:
    return units.astype(np.int64) * _DAYS + days


class Tally:
    """A unit is a charger or a site. Asking is quickest in order of unit and day."""

    def __init__(self, units: Integers, days: Integers, amounts: Floats | None = None) -> None:
        if amounts is None:  # counting needs only a sort, which is many times as quick
            keys, sums = np.unique(_keys_of(units, days), return_counts=True)
        else:
            keys, places = np.unique(_keys_of(units, days), return_inverse=True)
            sums = np.bincount(places, amounts, len(keys))
        # A first entry that belongs to no unit gives every search somewhere to land.
        self._keys = np.append(-1, keys)
        self._amounts = np.append(0.0, sums)
        self._faded: dict[float, Floats] = {}

    @property
    def units(self) -> Integers:
        return np.asarray(self._keys[1:] // _DAYS)

    @property
    def days(self) -> Integers:
        return np.asarray(self._keys[1:] % _DAYS)

    @property
    def amounts(self) -> Floats:
        return self._amounts[1:]

    def marked(self, amounts: Floats | None = None) -> "Tally":
        """The same days with other amounts, by default 1 each."""
        return Tally(self.units, self.days, amounts)

    def _latest(self, units: Integers, days: Integers) -> tuple[Integers, Integers]:
        """The unit's last entry up to each day, and its age."""
        keys = _keys_of(units, days)
        places = np.searchsorted(self._keys, keys, "right") - 1
        ages = keys - self._keys[places]
        is_own = ages <= days
        return places * is_own, np.where(is_own, ages, NEVER)

    def days_since(self, units: Integers, days: Integers) -> Integers:
        return self._latest(units, days)[1]

    def latest(self, units: Integers, days: Integers) -> tuple[Floats, Integers]:
        """The last amount up to each day, and its age."""
        places, ages = self._latest(units, days)
        return self._amounts[places], ages

    def on(self, units: Integers, days: Integers) -> Floats:
        amounts, ages = self.latest(units, days)
        return np.where(ages == 0, amounts, 0)

    def within(self, units: Integers, days: Integers, span_days: int) -> Floats:
        """The sum over the span that ends with each day."""
        totals = self._states(np.inf)
        before = np.maximum(days - span_days, 0)
        return totals[self._latest(units, days)[0]] - totals[self._latest(units, before)[0]]

    def faded(self, units: Integers, days: Integers, *half_lives_days: float) -> list[Floats]:
        """For each half-life, the sum so far with older amounts counting for less."""
        places, ages = self._latest(units, days)
        return [self._states(life)[places] * _fading(life)[ages] for life in half_lives_days]

    def _states(self, half_life_days: float) -> Floats:
        if half_life_days not in self._faded:
            states, fading = self._amounts.copy(), _fading(half_life_days)
            follows = np.append(np.diff(self._keys // _DAYS, prepend=-1) == 0, False)
            places = np.flatnonzero(~follows[:-1])
            # Every unit takes its next entry at once, so there are no more steps than days.
            while len(places := places[follows[places + 1]] + 1):
                gaps = self._keys[places] - self._keys[places - 1]
                states[places] += states[places - 1] * fading[gaps]
            self._faded[half_life_days] = states
        return self._faded[half_life_days]
