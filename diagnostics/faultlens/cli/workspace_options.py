"""The workspace, asset and times that the command line's options name."""

from argparse import Namespace
from datetime import tzinfo
from pathlib import Path

from faultlens.core.errors import InputError
from faultlens.core.site_time import stated_time
from faultlens.core.text import tr
from faultlens.jobs.workspace.board import Board, board_of
from faultlens.store.workspace.assets import asset_named
from faultlens.store.workspace.database import Workspace, usual_folder


def folder_of(options: Namespace) -> Path:
    return options.workspace or usual_folder()


def board_in(options: Namespace) -> Board:
    with Workspace(folder_of(options)) as workspace:
        return board_of(workspace)


def zone_in(options: Namespace) -> tzinfo:
    with Workspace(folder_of(options)) as workspace:
        return workspace.zone


def asset_id_of(options: Namespace) -> int:
    with Workspace(folder_of(options)) as workspace:
        return asset_named(workspace, options.asset).id


def time_of(options: Namespace, name: str, ends: bool = False) -> float | None:
    """In the site's zone. A period that `ends` on a date takes in all of that day."""
    if not (text := getattr(options, name)):
        return None
    is_a_date = ends and len(text) <= len("2027-03-01")
    if not (moment := stated_time(f"{text}T23:59:59.999" if is_a_date else text, zone_in(options))):
        raise InputError(tr("“{text}” is not a time such as 2027-03-01T14:00.", text=text))
    return moment
