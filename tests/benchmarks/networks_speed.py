"""The compact VAE beside its published size, and the ensemble."""

from dataclasses import replace
from functools import partial
from unittest.mock import patch

import peers
from harness import PYTHON, Figure, Row, both_ways, call, has_rows
from inputs import SENSORS, SHORT_SECONDS, WINDOWS_PER_SECOND

import faultlens.api as fl
from faultlens.core.limits import FEWEST_CLASS_WINDOWS
from faultlens.jobs.models import load_judge
from faultlens.vibration.vae.presets import PRESETS

TIMES_THE_PAPER = 500


def rows(inputs):
    out = inputs.folder / "verdicts.csv"
    # A network's speed does not depend on its weights, so one step of training is enough.
    vae, ensemble = (inputs.model(method=method, steps=1) for method in ("vae", "ensemble"))
    paper = inputs.folder / "paper.flmodel"
    recipe = fl.Recipe("vae", "paper", per_channel=True, steps=1)
    with patch.dict(PRESETS, paper=replace(PRESETS["paper"], batch=2)):
        fl.train(inputs.records(FEWEST_CLASS_WINDOWS["vae"]), paper, recipe)

    def ms_a_window(model, seconds):
        """Of the processor, since one second of signal is too little to share between cores."""
        load_judge(model)
        windows = seconds * WINDOWS_PER_SECOND * len(SENSORS)
        timed = call(fl.scan_to_file, inputs.plant(seconds), model, out)
        has_rows(out, windows)(timed.result)
        return Figure(1000 * timed.cpu_s / windows, "ms")

    published = ms_a_window(paper, 1).named("the paper preset")
    for seconds in inputs.sizes(SHORT_SECONDS):
        path, size = inputs.plant(seconds), f"{seconds} s"
        limit = peers.beside(peers.read_and_fft, path)
        for feature, model in (("compact VAE scan", vae), ("ensemble scan", ensemble)):
            yield from both_ways(
                feature,
                size,
                ("scan", path, "--model", model, "--out", out),
                partial(fl.scan_to_file, path, model, out),
                has_rows(out, seconds * WINDOWS_PER_SECOND * len(SENSORS)),
                limit,
            )
    compact = ms_a_window(vae, seconds)
    yield Row(
        "compact VAE, processor time a window",
        PYTHON,
        size,
        compact,
        published,
        1 / TIMES_THE_PAPER,
    )
