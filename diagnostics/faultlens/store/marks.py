"""Spans that the user has marked with a class. They are kept here, never in the archive."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from faultlens.core.errors import InputError, naming
from faultlens.core.examples import Labelled
from faultlens.core.home import home
from faultlens.core.output import make_folder, replacing
from faultlens.core.text import tr

_editing = threading.Lock()


class _MarksFile(BaseModel):
    format_version: Literal[1] = 1
    marks: list[Labelled]


def _path() -> Path:
    return home() / "marks.json"


def read_marks() -> list[Labelled]:
    if not _path().exists():
        return []
    with naming(_path()):
        try:
            return _MarksFile.model_validate_json(_path().read_bytes()).marks
        except ValidationError as error:
            raise InputError(
                tr(
                    "is damaged, or was saved by a later FaultLens. It has been left as it is: "
                    "move it away to start marking afresh."
                )
            ) from error


def change_marks(change: Callable[[list[Labelled]], list[Labelled]]) -> list[Labelled]:
    """Starts from what is on disk, so that another window's marks are not lost."""
    with _editing:
        marks = change(read_marks())
        make_folder(home())
        with replacing(_path()) as draft:
            draft.write_text(_MarksFile(marks=marks).model_dump_json(indent=1), encoding="utf-8")
        return marks
