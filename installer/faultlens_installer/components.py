"""What an installer holds of other people's work, and under which licences."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.metadata import PathDistribution
from pathlib import Path
from urllib.parse import quote

from packaging.utils import canonicalize_name

from faultlens_installer.fetching import debian_packages_of, python_of, sources_of, wheels_of
from faultlens_installer.locks import read_lock
from faultlens_installer.product import Product
from faultlens_installer.pruning import kept
from faultlens_installer.targets import LINUX, Target
from faultlens_installer.workbench import SOURCES, files_under, require, run

LICENCES = tomllib.loads((SOURCES / "licences.toml").read_text())
_NOTICE = re.compile(r"(?i)(licen[cs]e|copying|copyright|notice)")
_NOT_TEXT = ".py", ".pyc", ".pyi", ".json", ".rst", ".DOCX", ".RTF"
_NOT_BUILT_IN = re.compile(r"/(tests?|examples|programs|contrib|docs|build|python)/|zstd/COPYING")


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    licence: str  # an SPDX expression
    purl: str
    sha256: str  # of the package as published, before pruning
    texts: tuple[Path, ...]


def is_copyleft(licence: str) -> bool:
    """Whether it leaves no choice but the GPL or AGPL, without an exception."""
    return any(
        all(
            re.match(r"\(?A?GPL", choice) and " WITH " not in choice
            for choice in term.split(" OR ")
        )
        for term in licence.split(" AND ")
    )


def components_of(target: Target, product: Product) -> list[Component]:
    found = [*_conda(target), *_wheels(target), *_own_fonts(product)]
    found += _debian() if target is LINUX else _launchers(target)
    components = []
    for component in found:
        texts = component.texts + tuple(map(_text, LICENCES["texts"].get(component.name, ())))
        licence = LICENCES["spdx"].get(component.name, component.licence)
        needs_no_text = licence == "blessing"  # SQLite is in the public domain
        require(
            licence and (texts or needs_no_text),
            f"licences.toml must give the licence of {component.name}",
        )
        require(not is_copyleft(licence), f"{component.name} is under {licence}")
        components.append(replace(component, licence=licence, texts=texts))
    return components


def _text(address: str) -> Path:
    kind, name = address.split(":")
    if kind == "debian":
        return debian_packages_of("notices-deb") / name / "usr/share/doc" / name / "copyright"
    return Path("/usr/share/common-licenses", name)


def _notices_among(root: Path, files: Iterable[str]) -> tuple[Path, ...]:
    return tuple(
        root / file for file in files if _NOTICE.search(file) and not file.endswith(_NOT_TEXT)
    )


def _conda_record(target: Target, name: str) -> Component:
    records = python_of(target) / "conda-meta"
    (pin,) = (pin for pin in read_lock(f"{target.name}-conda") if pin.name == name)
    version, build = pin.version.split("=")
    record = json.loads((records / f"{name}-{version}-{build}.json").read_text())
    purl = f"pkg:conda/{name}@{version}?build={build}&channel=conda-forge&subdir={record['subdir']}"
    texts = _notices_among(records / name, files_under(records / name))
    return Component(name, version, record["license"], purl, pin.sha256, texts)


def _conda(target: Target) -> Iterator[Component]:
    for name in target.conda_packages:
        if name not in ("pip", "ucrt"):
            yield _conda_record(target, name)


def _wheels(target: Target) -> Iterator[Component]:
    root = wheels_of(target)
    hashes = {pin.name: pin.sha256 for pin in read_lock(f"{target.name}-pypi")}
    sources = sources_of("notices-pypi")
    for folder in kept(sorted(path.name for path in root.glob("*.dist-info")), "packages"):
        wheel = PathDistribution(root / folder)
        name, files = canonicalize_name(wheel.name), list(map(str, wheel.files or ()))
        stated = [file for file in files if file.startswith(f"{folder}/licenses/")]
        texts = _notices_among(root, sorted({*stated, *kept(files, "packages")}))
        for source in sources.glob(f"{name}-*/lib"):
            built_in = (file for file in files_under(source) if not _NOT_BUILT_IN.search(file))
            texts += _notices_among(source, built_in)
        licence = (wheel.metadata.get_all("License-Expression") or [""])[0]
        purl = f"pkg:pypi/{name}@{quote(wheel.version)}"
        yield Component(name, wheel.version, licence, purl, hashes[name], texts)


def _own_fonts(product: Product) -> Iterator[Component]:
    fonts = product.packages / "faultlens_resources/fonts"
    yield Component(
        "Droid Sans Fallback", "", "", "", "", _notices_among(fonts, files_under(fonts))
    )


def _debian() -> Iterator[Component]:
    root = debian_packages_of("linux-deb")
    for pin in read_lock("linux-deb"):
        purl = f"pkg:deb/debian/{pin.name}@{quote(pin.version)}?arch=amd64"
        texts = tuple((root / pin.name).glob("usr/share/doc/*/copyright"))
        yield Component(pin.name, pin.version, "", purl, pin.sha256, texts)


def _launchers(target: Target) -> Iterator[Component]:
    yield replace(_conda_record(target, "pip"), name="distlib's launcher, from pip")
    version = run("makensis", "-VERSION").strip().removeprefix("v")
    yield Component("nsis", version, "", "", "", (Path("/usr/share/doc/nsis-common/copyright"),))
