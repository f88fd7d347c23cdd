"""The latest report card of each model. Any can be made again, so a damaged one is ignored."""

import hashlib
from pathlib import Path

from pydantic import ValidationError

from faultlens.core.card import Card
from faultlens.core.home import home
from faultlens.core.manifest import Model
from faultlens.core.output import make_folder, replacing


def _path(model: Model) -> Path:
    """Named by what the model holds, so that it follows a file that is moved or copied."""
    identity = model.manifest.model_dump_json().encode() + model.held_out_novelty.tobytes()
    return home() / "cards" / f"{hashlib.sha256(identity).hexdigest()[:32]}.json"


def keep_card(model: Model, card: Card) -> None:
    make_folder(_path(model).parent)
    with replacing(_path(model)) as draft:
        draft.write_text(card.model_dump_json(), encoding="utf-8")


def kept_card(model: Model) -> Card | None:
    try:
        return Card.model_validate_json(_path(model).read_bytes())
    except (OSError, ValidationError):
        return None
