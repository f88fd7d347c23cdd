"""A small JSON file of the user's own entries, which is never overwritten unread."""

import threading
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from faultlens.core.errors import InputError, naming
from faultlens.core.home import home
from faultlens.core.output import make_folder, replacing
from faultlens.core.text import tr

Content = TypeVar("Content", bound=BaseModel)
_editing = threading.Lock()


def read_file(name: str, if_absent: Content) -> Content:
    if not (path := home() / name).exists():
        return if_absent
    with naming(path):
        try:
            return if_absent.model_validate_json(path.read_bytes())
        except (ValidationError, OverflowError) as error:
            raise InputError(
                tr(
                    "is damaged, or was saved by a later FaultLens. It has been left as it is: "
                    "move it away to start afresh."
                )
            ) from error


def change_file(name: str, if_absent: Content, change: Callable[[Content], Content]) -> Content:
    """Starts from what is on disk, so that another window's entries are not lost."""
    with _editing:
        content = change(read_file(name, if_absent))
        with replacing(make_folder(home()) / name) as draft:
            draft.write_text(content.model_dump_json(indent=1), encoding="utf-8")
        return content
