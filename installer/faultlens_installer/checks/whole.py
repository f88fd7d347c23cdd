"""Builds every installer, then tries each in namespaces that have no network."""

import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from faultlens_installer.checks import chroot, pruned, wine
from faultlens_installer.checks.screen import SCREENSHOTS, start_screen
from faultlens_installer.linux import build_linux
from faultlens_installer.product import Product, build_product
from faultlens_installer.windows import build_setup, build_windows
from faultlens_installer.workbench import CACHE, DIST, SOURCES, BuildError, require, run

TRIALS = "windows", "linux", "tests"
_SETUP_LIMIT_MB, _DEB_LIMIT_MB = 250, 350
_LATER = ".post1"


def check(product: Product, trials: Sequence[str]) -> None:
    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    plans: dict[str, list[object]] = {}
    if "windows" in trials:
        setup, portable = build_windows(product, DIST)
        _weigh((setup, portable), _SETUP_LIMIT_MB)
        later, later_setup = build_product(product.commit, _LATER), CACHE / "later-setup.exe"
        build_setup(later, later_setup)
        plans["windows"] = [setup, portable, later_setup]
    if {"linux", "tests"} & set(trials):
        deb, archive = build_linux(product, DIST)
        _weigh((deb, archive), _DEB_LIMIT_MB)
        if "linux" in trials:
            plans["linux"] = [deb, archive, chroot.bare_debian()]
        if "tests" in trials:
            plans["tests"] = [archive, product.source, pruned.tools_for_tests(product)]
    for sums in DIST.glob(f"faultlens-{product.version}-*.sha256"):
        run("sha256sum", "--check", sums, cwd=DIST)
    with ThreadPoolExecutor(2) as pool:  # Wine takes as long as the others together
        passed = list(pool.map(_passes, plans, plans.values()))
    failed = [trial for trial, has_passed in zip(plans, passed, strict=True) if not has_passed]
    require(not failed, f"Failed: {', '.join(failed)}.")
    print(f"All checks passed. Look at the screenshots in {SCREENSHOTS}.")


def _passes(trial: str, files: list[object]) -> bool:
    """Its processes and mounts end with its namespaces, whatever happens."""
    apart = "unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"
    command = [*apart, sys.executable, "-m", __name__, trial, *map(str, files)]
    return subprocess.call(command, cwd=SOURCES) == 0


def _weigh(files: tuple[Path, Path], limit_mb: int) -> None:
    """The limit is the first file's."""
    for file in files:
        print(f"{file.stat().st_size / 1e6:6.1f} MB {file.name}", flush=True)
    require(files[0].stat().st_size <= limit_mb * 1e6, f"{files[0].name} is over {limit_mb} MB")


if __name__ == "__main__":
    trial, *files = sys.argv[1:]
    try:
        run("ip", "link", "set", "lo", "up")
        start_screen()
        {"windows": wine, "linux": chroot, "tests": pruned}[trial].try_out(*map(Path, files))
    except BuildError as error:
        sys.exit(f"FAILED: {error}")
