"""Dataclasses of arrays, and tuples of those, as the flat names of a model file."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from itertools import count, takewhile
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np


def flattened(part: object, name: str) -> dict[str, np.ndarray]:
    if isinstance(part, np.ndarray):
        return {name: part}
    inner = enumerate(part) if isinstance(part, tuple) else vars(part).items()
    return {k: v for key, each in inner for k, v in flattened(each, f"{name}.{key}").items()}


def rebuilt(kind: Any, arrays: Mapping[str, np.ndarray], name: str) -> Any:
    if get_origin(kind) is tuple:
        names = (f"{name}.{index}" for index in count())
        stored = takewhile(lambda own: any(key.startswith(f"{own}.") for key in arrays), names)
        return tuple(rebuilt(get_args(kind)[0], arrays, own) for own in stored)
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(
            **{k: rebuilt(v, arrays, f"{name}.{k}") for k, v in get_type_hints(kind).items()}
        )
    return arrays[name]
