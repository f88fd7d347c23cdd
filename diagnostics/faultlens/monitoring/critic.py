"""A model, as monitoring needs it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from faultlens.core.arrays import Floats
from faultlens.core.verdicts import Status, Verdicts
from faultlens.core.windows import Windows


@dataclass(frozen=True)
class Critic:
    judge: Callable[[Windows, range, float], Verdicts]  # in the stream's unit, at a shaft speed
    class_names: tuple[str, ...]
    threshold: float
    window_samples: int
    per_channel: bool
    quietest_rms: Floats | None  # of what it learnt, for each channel or for all
    recall: Callable[[Windows], Verdicts] | None = None  # where a scan has judged them already

    def opinion(self, verdicts: Verdicts, row: int) -> dict[str, Any]:
        """An event's fields."""
        status = Status(verdicts.status(self.threshold)[row])
        if status == Status.INVALID:
            return {"status": "invalid"}
        return {
            "status": status.name.lower(),
            "label": self.class_names[verdicts.labels[row]],
            "confidence": float(verdicts.confidence[row]),
            "novelty": float(verdicts.novelty[row]),
        }
