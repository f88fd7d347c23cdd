"""Files that ship with FaultLens: its icon, translations, a font and the demo plant's model."""

from pathlib import Path

_FOLDER = Path(__file__).parent

ICON = _FOLDER / "faultlens.svg"
LOCALES = _FOLDER / "locale"
DEMO_MODEL = _FOLDER / "models" / "simulated-plant.flmodel"
CHINESE_FONT = _FOLDER / "fonts" / "DroidSansFallbackFull.ttf"
