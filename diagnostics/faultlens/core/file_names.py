"""Naming files so that they can be told apart, and nothing is told of where they are kept."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePath


def short_names(files: Iterable[PurePath]) -> list[str]:
    """From their common folder down."""
    parts = [file.parts for file in files]
    folders = zip(*(own[:-1] for own in parts), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
    return ["/".join(own[shared:] if shared > 1 else own[-2:]) for own in parts]


def short_name_of(files: Iterable[str]) -> dict[str, str]:
    distinct = list(dict.fromkeys(filter(None, files)))
    return {"": ""} | dict(zip(distinct, short_names(map(PurePath, distinct)), strict=True))
