"""Which language is spoken: the one that was chosen, or else the system's."""

import ctypes
import json
import locale
import os
import sys
from contextlib import suppress
from pathlib import Path

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
VARIABLE = "FAULTLENS_LANGUAGE"  # it overrules the setting, and child processes inherit it
FORMAT_VERSION = 1


def setting_file() -> Path:
    from faultlens.core.home import home

    return home() / "language.json"


def chosen_language() -> str:
    """Or "" to follow the system."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        if (chosen := json.loads(setting_file().read_bytes())["language"]) in LANGUAGES:
            return str(chosen)
    return ""


def _of_the_system() -> str:
    named = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    if found := next(filter(None, named), ""):
        return found
    if sys.platform == "win32":
        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""


def language() -> str:
    wanted = os.environ.get(VARIABLE) or chosen_language() or _of_the_system()
    return "zh_CN" if wanted.casefold().startswith("zh") else "en"
