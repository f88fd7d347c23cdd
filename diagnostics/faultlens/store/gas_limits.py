"""The file of gas limits: the site's own if it has one, and else the one that is shipped."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from faultlens.core.errors import InputError, naming
from faultlens.core.gas_limits import GasLimits
from faultlens.core.home import home
from faultlens.core.output import make_folder, replacing
from faultlens.core.text import tr
from faultlens_resources import ICON

_SHIPPED = ICON.with_name("gas-limits.toml")


def limits_in_use() -> Path:
    return own if (own := home() / _SHIPPED.name).exists() else _SHIPPED


def editable_limits() -> Path:
    """The site's own file, which begins as a copy of the shipped one."""
    if limits_in_use() == _SHIPPED:
        with replacing(make_folder(home()) / _SHIPPED.name) as draft:
            draft.write_bytes(_SHIPPED.read_bytes())
    return limits_in_use()


def read_limits(path: Path | None = None) -> GasLimits:
    with naming(path := path or limits_in_use()):
        try:
            return GasLimits.model_validate(tomllib.loads(path.read_text("utf-8-sig", "replace")))
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc']))} {first['msg']}"
            raise InputError(tr("these limits cannot be read: {cause}", cause=cause)) from error
        except (ValueError, RecursionError) as error:
            raise InputError(tr("these limits cannot be read: {cause}", cause=error)) from error
