"""The version and the hash of every file that goes into an installer."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from faultlens_installer.workbench import SOURCES


class Pin(NamedTuple):
    name: str
    version: str  # a conda package's ends in "=" and its build
    sha256: str

    def __str__(self) -> str:
        return f"{self.name}=={self.version} --hash=sha256:{self.sha256}"


def lock_file(lock: str) -> Path:
    return SOURCES / "locks" / f"{lock}.txt"


def read_lock(lock: str) -> list[Pin]:
    pins = []
    for line in lock_file(lock).read_text().splitlines():
        if not line.startswith("#"):
            requirement, digest = line.split(" --hash=sha256:")
            name, version = requirement.split("==")
            pins.append(Pin(name, version, digest))
    return pins


def write_lock(lock: str, pins: Iterable[Pin]) -> None:
    lines = ["# Written by `python installer/make.py lock`.", *map(str, sorted(pins))]
    lock_file(lock).write_text("\n".join(lines) + "\n")
