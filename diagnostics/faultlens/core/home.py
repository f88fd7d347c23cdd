"""Where FaultLens keeps things."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    chosen = os.environ.get("FAULTLENS_HOME")
    return Path(chosen).absolute() if chosen else user_data_path("FaultLens", appauthor=False)
