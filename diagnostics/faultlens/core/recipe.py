"""The user's choices for training."""

from dataclasses import dataclass

from faultlens.core.errors import not_allowed
from faultlens.core.text import listed

METHODS = ("auto", "signature", "vae", "ensemble")
PRESET_NAMES = ("compact", "paper")
MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Recipe:
    method: str = "auto"
    preset: str = "compact"
    window_s: float | None = None  # by default 0.1 s, or a whole record of a stack
    per_channel: bool = False
    false_unknown_rate: float = 0.05  # the share of known windows that may be called unknown
    seed: int = 0
    steps: int | None = None  # by default the preset's
    gives_leeway: bool = False  # to small classes, as when teaching
    keeps_examples: bool = True  # in the model, so that it can be taught more

    @property
    def chosen_method(self) -> str:
        """The default has no published size, so `paper` alone asks for the VAE's."""
        if self.method != "auto":
            return self.method
        return "vae" if self.preset == "paper" else "signature"

    def __post_init__(self) -> None:
        rules = {
            "method": (self.method in METHODS, listed(METHODS)),
            "preset": (self.preset in PRESET_NAMES, listed(PRESET_NAMES)),
            "window_s": (self.window_s is None or 0 < self.window_s < 1e9, "> 0"),
            "false_unknown_rate": (0 < self.false_unknown_rate <= 0.5, "> 0, ≤ 0.5"),
            "seed": (0 <= self.seed <= MAX_SEED, f"0 … {MAX_SEED}"),
            "steps": (self.steps is None or self.steps > 0, "> 0"),
        }
        for name, (holds, allowed) in rules.items():
            if not holds:
                raise not_allowed(name, getattr(self, name), allowed)
