"""FaultLens itself, as a commit has it."""

import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

from faultlens_installer.workbench import CHECKOUT, cached, run

ICON = "faultlens_resources/faultlens.svg"
_VERSION_FILE = "diagnostics/faultlens/__init__.py"


@dataclass(frozen=True)
class Product:
    version: str
    commit: str
    source: Path
    packages: Path  # its wheel, unpacked


def build_product(revision: str, version_suffix: str = "") -> Product:
    """With a suffix, the same code as a later version, with which to try an upgrade."""
    commit = run("git", "rev-parse", f"{revision}^{{commit}}", cwd=CHECKOUT).strip()

    def fill(folder: Path) -> None:
        source, archive = folder / "source", folder / "source.zip"
        subprocess.run(["git", "archive", "-0", "-o", archive, commit], cwd=CHECKOUT, check=True)
        with zipfile.ZipFile(archive) as files:
            files.extractall(source)
        stated = source / _VERSION_FILE
        stated.write_text(
            re.sub('(__version__ = ".*)"', rf'\1{version_suffix}"', stated.read_text())
        )
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", f"--wheel-dir={folder}", source)
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
            wheel.extractall(folder / "packages")

    folder = cached(f"product{version_suffix}", commit, fill)
    (wheel,) = distributions(path=[str(folder / "packages")])
    return Product(wheel.version, commit, folder / "source", folder / "packages")
