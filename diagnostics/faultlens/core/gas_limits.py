"""The limits that a site may edit."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from faultlens.core.gases import FAULT_GASES

Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Days = Annotated[int, Field(ge=1, le=3660)]
_CHOICES = {"watch_levels": 4, "action_levels": 4, "changes": 1, "rates": 2}


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ByOxygen(_Strict):
    low: tuple[Amount, ...]
    high: tuple[Amount, ...]


class Attention(_Strict):
    hydrogen: Amount
    hydrocarbons: Amount
    acetylene: Amount
    acetylene_from_330_kv: Amount
    hydrocarbons_percent_a_month: Amount


class Hints(_Strict):
    paper_below_co2_over_co: Amount
    tap_changer_above_c2h2_over_h2: Amount


class ResampleDays(_Strict):
    status_1: Days
    status_2: Days
    to_confirm: Days
    status_3: Days
    status_3_with_arcing: Days


class GasLimits(_Strict):
    format_version: Literal[1]
    low_oxygen_ratio: Amount
    watch_levels: dict[str, ByOxygen]
    action_levels: dict[str, ByOxygen]
    changes: dict[str, ByOxygen]
    rates: dict[str, ByOxygen]
    doernenburg: dict[str, Amount]
    attention: Attention
    hints: Hints
    resample_days: ResampleDays

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for name, count in _CHOICES.items():
            table = getattr(self, name)
            lengths = {len(side) for own in table.values() for side in (own.low, own.high)}
            if set(table) != set(FAULT_GASES) or lengths != {count}:
                raise ValueError(f"[{name}]: {', '.join(FAULT_GASES)} × {count}")
        if set(self.doernenburg) != set(FAULT_GASES[:-1]):
            raise ValueError(f"[doernenburg]: {', '.join(FAULT_GASES[:-1])}")
        return self
