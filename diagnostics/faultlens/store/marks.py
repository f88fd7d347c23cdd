"""Spans that the user has marked with a class. They are kept here, never in the archive."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from faultlens.core.labels import Labelled
from faultlens.store.settings_file import change_file, read_file

_NAME = "marks.json"


class _MarksFile(BaseModel):
    format_version: Literal[1] = 1
    marks: list[Labelled]


def read_marks() -> list[Labelled]:
    return read_file(_NAME, _MarksFile(marks=[])).marks


def change_marks(change: Callable[[list[Labelled]], list[Labelled]]) -> list[Labelled]:
    return change_file(
        _NAME, _MarksFile(marks=[]), lambda old: _MarksFile(marks=change(old.marks))
    ).marks
