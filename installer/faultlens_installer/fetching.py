"""Downloading what the locks name, checking its hashes, and unpacking it whole into the cache."""

import json
import shutil
import sys
import tarfile
from pathlib import Path

from faultlens_installer.locks import Pin, lock_file, read_lock
from faultlens_installer.targets import LINUX_HOME, Target
from faultlens_installer.workbench import CACHE, cached, require, run, sha256

# Only these carry debugging symbols worth removing. strip damages some that patchelf has edited.
_TO_STRIP = "torch/lib/*.so", "hdf5plugin/plugins/*.so"
_PYTHON_TO_STRIP = "bin/python3.??", "lib/python3.??/lib-dynload/*.so"


def micromamba(target: Target, prefix: Path, *words: str) -> str:
    return run(
        *("micromamba", "create", "--yes", "--no-rc", "--channel=conda-forge", "--always-copy"),
        *(f"--root-prefix={CACHE / 'mamba'}", f"--platform={target.conda_platform}"),
        *(f"--prefix={prefix}", *words),
    )


def _strip(root: Path, patterns: tuple[str, ...]) -> None:
    if libraries := [path for pattern in patterns for path in root.glob(pattern)]:
        run("strip", "--strip-unneeded", *libraries)


def python_of(target: Target) -> Path:
    pins = read_lock(f"{target.name}-conda")

    def fill(prefix: Path) -> None:
        prefix.rmdir()
        specs = [f"{pin.name}={pin.version}" for pin in pins]
        micromamba(target, prefix, "--no-deps", f"--relocate-prefix=/{LINUX_HOME}/runtime", *specs)
        fetched = set()
        for path in prefix.glob("conda-meta/*.json"):
            record = json.loads(path.read_text())
            package = Path(record["extracted_package_dir"])
            fetched.add(sha256(package.with_name(record["fn"])))
            if (package / "info/licenses").exists():
                shutil.copytree(package / "info/licenses", path.with_name(record["name"]))
        require(fetched == {pin.sha256 for pin in pins}, "Python's packages differ from the lock")
        _strip(prefix, _PYTHON_TO_STRIP)
        for compiled in list(prefix.rglob("__pycache__")):  # valid only for these files' dates
            shutil.rmtree(compiled)

    return cached(f"{target.name}-python", pins, fill)


def wheels_of(target: Target) -> Path:
    lock = f"{target.name}-pypi"

    def fill(folder: Path) -> None:
        run(
            *(sys.executable, "-m", "pip", "install", *target.pip_options, "--no-compile"),
            *("--require-hashes", "-r", lock_file(lock), f"--target={folder}"),
        )
        _strip(folder, _TO_STRIP)

    return cached(f"{target.name}-wheels", read_lock(lock), fill)


def debian_packages_of(lock: str) -> Path:
    """Each is unpacked into a folder of its name."""
    pins = read_lock(lock)

    def fill(folder: Path) -> None:
        run("apt-get", "download", *(f"{pin.name}={pin.version}" for pin in pins), cwd=folder)
        for pin in pins:
            (package,) = folder.glob(f"{pin.name}_*.deb")
            require(sha256(package) == pin.sha256, f"{package.name} differs from the lock")
            run("dpkg-deb", "--extract", package, folder / pin.name)

    return cached(lock, pins, fill)


def download_source(pin: Pin, folder: Path) -> Path:
    pip = sys.executable, "-m", "pip", "download", "--no-deps", f"--no-binary={pin.name}"
    run(*pip, f"--dest={folder}", f"{pin.name}=={pin.version}")
    (source,) = folder.glob(f"{pin.name}-*.tar.gz")
    return source


def sources_of(lock: str) -> Path:
    pins = read_lock(lock)

    def fill(folder: Path) -> None:
        for pin in pins:
            source = download_source(pin, folder)
            require(sha256(source) == pin.sha256, f"{source.name} differs from the lock")
            with tarfile.open(source) as archive:
                archive.extractall(folder, filter="data")

    return cached(lock, pins, fill)
