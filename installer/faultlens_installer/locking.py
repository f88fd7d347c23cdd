"""Choosing the versions anew, within pyproject.toml and constraints.txt."""

import json
import sys
from email import message_from_string

from packaging.utils import parse_wheel_filename

from faultlens_installer.fetching import download_source, micromamba
from faultlens_installer.locks import Pin, read_lock, write_lock
from faultlens_installer.targets import (
    EXTRAS,
    NOTICE_PACKAGES,
    NOTICE_SOURCES,
    PYTHON,
    SYSTEM_PACKAGES,
    TARGETS,
    Target,
)
from faultlens_installer.workbench import CACHE, CHECKOUT, emptied, require, run, sha256


def lock() -> None:
    for target in TARGETS.values():
        write_lock(f"{target.name}-conda", _conda_pins(target))
        write_lock(f"{target.name}-pypi", _wheel_pins(target))
    write_lock("linux-deb", map(_debian_pin, SYSTEM_PACKAGES))
    write_lock("notices-deb", map(_debian_pin, NOTICE_PACKAGES))
    write_lock("notices-pypi", map(_source_pin, NOTICE_SOURCES))


def _conda_pins(target: Target) -> list[Pin]:
    plan = micromamba(target, CACHE / "unused", "--dry-run", "--json", f"python={PYTHON}")
    return [
        Pin(package["name"], f"{package['version']}={package['build']}", package["sha256"])
        for package in json.loads(plan)["actions"]["LINK"]
        if package["name"] in target.conda_packages
    ]


def _wheel_pins(target: Target) -> list[Pin]:
    wheels = emptied(CACHE / "locking")
    download = sys.executable, "-m", "pip", "download", *target.pip_options, f"--dest={wheels}"
    constraints = f"--constraint={CHECKOUT / 'constraints.txt'}"
    # pip knows where this machine gets torch's CPU build. uv resolves for another system.
    run(*download, constraints, "torch")
    versions = run(
        *("uv", "pip", "compile", CHECKOUT / "pyproject.toml", constraints, "--no-annotate"),
        *(f"--extra={extra}" for extra in EXTRAS),
        *(f"--python-platform={target.uv_platform}", f"--python-version={PYTHON}"),
        *(f"--find-links={wheels}", "--only-binary=:all:", "--no-header"),
    )
    require("nvidia" not in versions, "pip found no CPU build of torch: see docs/installing.md")
    run(*download, *versions.split())
    pins = []
    for wheel in wheels.iterdir():
        name, version, _, _ = parse_wheel_filename(wheel.name)
        pins.append(Pin(name, str(version), sha256(wheel)))
    return pins


def _source_pin(name: str) -> Pin:
    (wheel,) = (pin for pin in read_lock("linux-pypi") if pin.name == name)
    return wheel._replace(sha256=sha256(download_source(wheel, emptied(CACHE / "locking"))))


def _debian_pin(name: str) -> Pin:
    fields = message_from_string(run("apt-cache", "show", "--no-all-versions", name))
    return Pin(name, fields["Version"], fields["SHA256"])
