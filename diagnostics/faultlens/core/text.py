"""Translation of everything that a person reads. Codes and column names never pass through here."""

import gettext
from functools import cache

from faultlens_resources import LOCALES


@cache
def catalogue() -> gettext.NullTranslations:
    """The language comes from the environment, so that child processes speak it too."""
    return gettext.translation("faultlens", LOCALES, fallback=True)


def tr(message: str, /, **values: object) -> str:
    return catalogue().gettext(message).format(**values)


def tr_count(singular: str, plural: str, count: int, /, **values: object) -> str:
    return catalogue().ngettext(singular, plural, count).format(count=f"{count:,}", **values)
