"""A virtual screen, and waiting for what should appear on it."""

import os
import subprocess
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import ImageGrab

from faultlens_installer.workbench import DIST, require, run

SCREENSHOTS = DIST / "screenshots"
SOCKETS = Path("/tmp/.X11-unix")
EXERCISE = Path(__file__).with_name("exercise.py")
_DISPLAY = ":72"


def start_screen() -> None:
    SOCKETS.mkdir(exist_ok=True)
    run("mount", "-t", "tmpfs", "tmpfs", SOCKETS)  # apart from the machine's own screens
    options = ["-screen", "0", "1366x768x24", "-nolock", "-noreset", "-ac", "-displayfd", "1"]
    server = subprocess.Popen(["Xvfb", _DISPLAY, *options], stdout=subprocess.PIPE)
    require(server.stdout and server.stdout.readline(), "Xvfb did not start")
    os.environ["DISPLAY"] = _DISPLAY


def wait_until(happened: Callable[[], object], failure: str, seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while not happened():
        if time.monotonic() > deadline:
            ImageGrab.grab().save(SCREENSHOTS / "failure.png")
            require(False, f"{failure} within {seconds:g} s")
        time.sleep(0.5)


def window_titles() -> list[str]:
    search = ["xdotool", "search", "--onlyvisible", "--name", ".", "getwindowname", "%@"]
    return subprocess.run(search, capture_output=True, text=True).stdout.splitlines()


def photograph(name: str) -> None:
    picture = ImageGrab.grab()
    picture.save(SCREENSHOTS / f"{name}.png")
    require(picture.getcolors(200) is None, f"{name}.png shows a blank window")


def _shows_amber() -> bool:
    """Nothing is amber but what the scan calls unknown."""
    pixels = np.asarray(ImageGrab.grab(), np.int16)
    return bool(np.count_nonzero(pixels[..., 0] - pixels[..., 2] > 110) > 100)


def photograph_demo(home: Path, name: str) -> None:
    """The demo makes its test records only after it has opened its archive and begun the scan."""
    wait_until(lambda: list(home.glob("demo/*/simulated-records.h5")), "the demo did not open")
    wait_until(_shows_amber, "the demo's scan flagged nothing")
    frames: deque[bytes] = deque(maxlen=16)

    def is_still() -> bool:
        frames.append(ImageGrab.grab().tobytes())
        return frames.count(frames[0]) == frames.maxlen

    wait_until(is_still, "the demo did not finish")
    photograph(name)
    require(len(titles := window_titles()) == 1, f"the windows are {titles}")
