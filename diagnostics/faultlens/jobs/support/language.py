"""Choosing the language."""

import json

from faultlens.core.context import Context
from faultlens.core.language import FORMAT_VERSION, setting_file
from faultlens.core.output import make_folder, replacing


def choose_language(language: str, context: Context) -> str:
    """Of the app and the command line, from their next start. "" follows the system."""
    make_folder(setting_file().parent)
    with replacing(setting_file()) as draft:
        draft.write_text(json.dumps({"format_version": FORMAT_VERSION, "language": language}))
    return language
