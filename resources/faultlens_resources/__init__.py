"""Files that ship with FaultLens: its icon, translations and the demo plant's model."""

from pathlib import Path

_FOLDER = Path(__file__).parent

ICON = _FOLDER / "faultlens.svg"
LOCALES = _FOLDER / "locale"
DEMO_MODEL = _FOLDER / "models" / "simulated-plant.flmodel"
