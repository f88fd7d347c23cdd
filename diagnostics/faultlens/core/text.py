"""Translation of everything that a person reads. Codes and column names never pass through here."""

import gettext
from collections.abc import Iterable
from functools import cache
from typing import Literal
from unicodedata import east_asian_width

from faultlens.core.language import language
from faultlens_resources import LOCALES

Parts = Literal["names", "phrases", "clauses"]
_CHINESE_MARKS = {"names": "\u3001", "phrases": "\uff0c", "clauses": "\uff1b"}
_LATIN_MARKS = {"names": ", ", "phrases": ", ", "clauses": "; "}


@cache
def catalogue() -> gettext.NullTranslations:
    return gettext.translation("faultlens", LOCALES, [language()], fallback=True)


def translate_argparse() -> None:
    """Its own words, such as "usage:", would otherwise look in the system's catalogues."""
    import argparse

    vars(argparse).update(_=catalogue().gettext, ngettext=catalogue().ngettext)


def tr(message: str, /, **values: object) -> str:
    return catalogue().gettext(message).format(**values)


def tr_count(singular: str, plural: str, count: int, /, **values: object) -> str:
    return catalogue().ngettext(singular, plural, count).format(count=f"{count:,}", **values)


def listed(parts: Iterable[str | None], of: Parts = "names") -> str:
    """Those that are not empty, with the language's own mark between them."""
    is_chinese = catalogue().info().get("language") == "zh_CN"
    return (_CHINESE_MARKS if is_chinese else _LATIN_MARKS)[of].join(filter(None, parts))


def sentence(words: str) -> str:
    return tr("{sentence}.", sentence=words.rstrip(".\u3002"))


def terminal_width(text: str) -> int:
    """A Chinese character takes two places."""
    return len(text) + (0 if text.isascii() else sum(east_asian_width(c) in "WF" for c in text))
