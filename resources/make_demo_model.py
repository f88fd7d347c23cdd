"""Train the model that `faultlens-desktop --demo` ships with."""

from pathlib import Path
from tempfile import TemporaryDirectory

from faultlens.core.context import Context
from faultlens.core.recipe import Recipe
from faultlens.core.recording import Source
from faultlens.jobs.simulate import RecordsSpec, simulate_records
from faultlens.jobs.train import TrainSpec, train
from faultlens.reports.wording import model_card
from faultlens.simulation.plant import QUIET
from faultlens_resources import DEMO_MODEL

_KNOWN = QUIET, "Wave", "Noise", "Check", "Impact"  # Peak, Jam and Other are left to be unknown
_SEED = 1  # the demo shows seed 0, which this model never sees


def main() -> None:
    with TemporaryDirectory() as folder:
        spec = RecordsSpec(Path(folder, "records.h5"), 2500, _KNOWN, _SEED)
        records = Source(simulate_records(spec, Context()))
        # At so low a rate, the VAE catches more of the simulated events than the default does.
        recipe = Recipe("vae", per_channel=True, false_unknown_rate=0.003, steps=5000)
        print(model_card(train(TrainSpec(records, DEMO_MODEL, recipe), Context())))


if __name__ == "__main__":
    main()
