"""Monitoring a recording as fast as it reads, and the Live page on the simulated plant."""

import shutil
from functools import partial
from statistics import median

import clicks
import peers
from harness import APP, Figure, Row, both_ways, command, fresh_process, limited
from inputs import ASSET, SHORT_SECONDS, rows_in
from pulse import LONGEST_STALL_MS

import faultlens.api as fl

SCENES = {"demo:impact": "1 event a second", "demo:storm": "10 a second"}


def stored_its_events(workspace, seconds, _):
    assert rows_in(workspace, "waveforms") >= seconds // 3


def replay(folder, path, model):
    workspace = fl.Workspace(folder)
    workspace.set_machine(ASSET, "replay", path, model=model, speed=0)
    workspace.monitor(ASSET)


def rows(inputs):
    for seconds in inputs.sizes(SHORT_SECONDS, least=4):
        workspace = inputs.workspace(seconds)
        yield from both_ways(
            "monitor --fast",
            f"{seconds} s",
            inputs.monitor_words(seconds),
            partial(replay, workspace, inputs.plant(seconds), inputs.model()),
            partial(stored_its_events, workspace, seconds),
            peers.beside(peers.read_and_fft, inputs.plant(seconds)),
            prepare=partial(shutil.rmtree, workspace, ignore_errors=True),
        )
    for scene, size in SCENES.items():
        workspace = inputs.new_folder()
        settings = "--source", scene, "--model", inputs.model(), "--workspace", workspace
        command("asset", ASSET, *settings)
        live = fresh_process(clicks.live, workspace, inputs.scaled(6, least=2)).result
        for feature, value, unit in (
            ("from frame to frame", live["frame_ms"], "ms"),
            ("one core's use, with the simulator", 100 * live["processor_s"] / live["s"], "%"),
            ("onset to screen, median", median(live["late_ms"]), "ms"),
            ("onset to screen, longest", max(live["late_ms"]), "ms"),
        ):
            yield Row(f"Live: {feature}", APP, size, Figure(value, unit))
        stall = Figure(live["stall_ms"], "ms")
        yield limited("longest stall: Live", APP, size, stall, LONGEST_STALL_MS)
