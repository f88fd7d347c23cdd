"""The setup program and the portable zip."""

import io
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path

from packaging.version import Version

from faultlens_installer.fetching import python_of
from faultlens_installer.locks import read_lock
from faultlens_installer.packing import pack
from faultlens_installer.paperwork import publish, write_papers
from faultlens_installer.product import ICON, Product
from faultlens_installer.runtime import assemble_runtime
from faultlens_installer.targets import PYTHON, WINDOWS
from faultlens_installer.workbench import (
    CACHE,
    SOURCES,
    cached,
    emptied,
    files_under,
    place,
    require,
    run,
    stage,
)

# Of the 259 characters that Windows allows, this leaves 100 for the folder that is chosen.
_LONGEST_PATH = 159
_ICON_SIZES = 16, 24, 32, 48, 64, 256
_COMMAND = "from faultlens.cli.main import main\n\nraise SystemExit(main())\n"


def build_windows(product: Product, out: Path) -> tuple[Path, Path]:
    stem = out / f"faultlens-{product.version}-windows"
    setup, portable = Path(f"{stem}-setup.exe"), Path(f"{stem}-portable.zip")
    tree = build_setup(product, setup)
    with stage("Windows: portable zip and checksums"):
        _zip(tree, product, portable)
        publish(tree, stem, (setup, portable))
    return setup, portable


def build_setup(product: Product, setup: Path) -> Path:
    """Returns the folder that it installs."""
    with stage(f"Windows: files of {product.version}"):
        tree = _assemble(product)
    with stage(f"Windows: setup of {product.version}"):
        packages = tree.with_name("packages.tar.xz")
        pack(tree / "runtime" / WINDOWS.site_packages, WINDOWS.site_packages, packages, preset=6)
        size_kb = sum((tree / file).stat().st_size for file in files_under(tree)) // 1024
        _makensis(
            "setup.nsi", product, tree, setup, f"-DPACKAGES={packages}", f"-DSIZE_KB={size_kb}"
        )
    return tree


def _assemble(product: Product) -> Path:
    tree = emptied(CACHE / "windows") / "FaultLens"
    runtime = tree / "runtime"
    assemble_runtime(WINDOWS, product, runtime)
    # With this file, Python and its children ignore the environment and any other Python.
    place(runtime / f"python{PYTHON.replace('.', '')}._pth", "Lib\nDLLs\nLib\\site-packages\n")
    shutil.copy(SOURCES / "windows/setup_helper.py", runtime)
    _draw_icon(product.packages / ICON, tree / "faultlens.ico")
    _makensis("launcher.nsi", product, tree, tree / "faultlens-desktop.exe")
    place(tree / "faultlens.exe", _console_launcher())
    write_papers(WINDOWS, product, tree)
    longest = max(files_under(tree), key=len)
    require(len(longest) <= _LONGEST_PATH, f"too long a path for Windows: {longest}")
    return tree


def _makensis(script: str, product: Product, tree: Path, out: Path, *options: str) -> None:
    numbers = ".".join(map(str, (*Version(product.version).release, 0, 0, 0)[:4]))
    run(
        *("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", f"-DVERSION={product.version}"),
        *(f"-DNUMBERS={numbers}", f"-DFILES={tree}", f"-DOUT={out}", *options),
        SOURCES / "windows" / script,
    )


def _console_launcher() -> bytes:
    """As pip makes a command: a launcher, the interpreter's name, and a zip for it to run."""
    (launcher,) = python_of(WINDOWS).glob("lib/*/site-packages/pip/_vendor/distlib/t64.exe")
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr(zipfile.ZipInfo("__main__.py"), _COMMAND)
    return launcher.read_bytes() + b"#!<launcher_dir>\\runtime\\python.exe\r\n" + script.getvalue()


def _draw_icon(drawing: Path, icon: Path) -> None:
    from PIL import Image
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImage, QImageReader

    reader = QImageReader(str(drawing))
    reader.setScaledSize(QSize(256, 256))
    image = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
    picture = Image.frombytes("RGBA", (256, 256), bytes(image.constBits()))
    picture.save(icon, sizes=[(size, size) for size in _ICON_SIZES])


def _zip(tree: Path, product: Product, portable: Path) -> None:
    """The libraries are compressed once, and the rest is added to a copy of them."""

    def add(files: Iterable[str], path: Path) -> None:
        with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in files:
                archive.write(tree / file, f"{tree.name}/{file}")

    packages = f"runtime/{WINDOWS.site_packages}/"
    files = files_under(tree)
    own = {packages + file for file in files_under(product.packages)}
    libraries = [file for file in files if file.startswith(packages) and file not in own]
    inputs = read_lock("windows-pypi"), libraries
    start = cached("windows-zip", inputs, lambda folder: add(libraries, folder / "libraries.zip"))
    shutil.copy(start / "libraries.zip", portable)
    add(sorted(set(files) - set(libraries)), portable)
