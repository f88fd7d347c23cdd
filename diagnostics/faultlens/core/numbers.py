"""Numbers as people type them."""

import math
import re
import unicodedata
from contextlib import suppress

from faultlens.core.errors import InputError
from faultlens.core.text import tr

LIKE_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def parse_number(typed: str, name: str, unit: str = "", decimal_marks: str = "") -> float:
    """A number such as 12,800 is refused unless its mark is known to be a decimal one."""
    text = re.sub(r"\s", "", unicodedata.normalize("NFKC", typed)).casefold().removesuffix(unit)
    if (mark := LIKE_THOUSANDS.fullmatch(text)) and mark[1] not in decimal_marks:
        raise InputError(
            tr(
                "{name} is “{typed}”, which could be thousands or decimals. "
                "Write it without the separator, or with another number of decimals.",
                name=name,
                typed=typed,
            )
        )
    with suppress(ValueError):
        if math.isfinite(value := float(text.replace(",", "."))):
            return value
    raise InputError(tr("{name} is “{typed}”, not a number.", name=name, typed=typed))
