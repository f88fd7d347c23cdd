"""Which files of the locked packages are shipped, by the rules in prune.toml."""

import re
import tomllib
from collections.abc import Iterable
from fnmatch import translate

from faultlens_installer.workbench import SOURCES

RULES = tomllib.loads((SOURCES / "prune.toml").read_text())
_QT_FILES = "Qt{}.pyd", "Qt6{}.dll", "Qt{}.abi3.so", "Qt/lib/libQt6{}.so.6"


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "$.")


def kept(files: Iterable[str], *sections: str) -> list[str]:
    for section in sections:
        rules = RULES[section]
        qt = [f"PySide6/{file.format(name)}" for name in rules.get("qt", ()) for file in _QT_FILES]
        dropped, spared = _any_of(rules["drop"]), _any_of(rules.get("spare", []) + qt)
        files = [file for file in files if spared.match(file) or not dropped.match(file)]
    return list(files)
