"""The two sizes of the method."""

from dataclasses import dataclass

from faultlens.core.manifest import NetworkShape

_FEWEST_STEPS = 300


@dataclass(frozen=True)
class Preset:
    network: NetworkShape
    learning_rate: float
    steps: int
    one_cycle: bool  # raise and then anneal the learning rate
    strangers: int  # altered windows in each batch, which the latent must keep at a distance
    steps_per_window: int | None = None  # a few windows would be memorised in all the steps
    batch: int = 32
    kl_weight: float = 0.1
    tail_share: float = 0.1

    def steps_for(self, windows: int) -> int:
        if self.steps_per_window is None:
            return self.steps
        return min(self.steps, max(_FEWEST_STEPS, self.steps_per_window * windows))


PRESETS = {
    "compact": Preset(
        NetworkShape(depth=10, widths=(16, 32, 32), latent=128, dropout=0, full_resolution=False),
        learning_rate=3e-3,
        steps=1600,
        one_cycle=True,
        strangers=32,
        steps_per_window=5,
    ),
    "paper": Preset(
        NetworkShape(
            depth=16, widths=(160, 320, 640), latent=128, dropout=0.1, full_resolution=True
        ),
        learning_rate=1e-3,
        steps=3000,
        one_cycle=False,
        strangers=0,
    ),
}
