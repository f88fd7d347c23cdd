"""Files that ship with FaultLens: its icon, translations, a font and two models."""

from pathlib import Path

_FOLDER = Path(__file__).parent

ICON = _FOLDER / "faultlens.svg"
LOCALES = _FOLDER / "locale"
DEMO_MODEL = _FOLDER / "models" / "simulated-plant.flmodel"
GAS_MODEL = _FOLDER / "models" / "public-cases.flgas"
CHINESE_FONT = _FOLDER / "fonts" / "DroidSansFallbackFull.ttf"
