"""The project's own tests, run by the pruned Python on the installed FaultLens."""

import os
import sys
from pathlib import Path

from faultlens_installer.product import Product
from faultlens_installer.targets import LINUX
from faultlens_installer.workbench import CACHE, cached, emptied, place, run, stage

_TOOLS = ["pytest", "pytest-qt", "hypothesis", "openpyxl", "psutil", "tables", "xlwt", "babel"]
# Chosen for the libraries that they use, since the whole suite is slow.
_TESTS = [
    "io",
    "analysis",
    "cli",
    "stored",
    "dga/test_model.py",
    "chargers/test_forecasts.py",
    "vibration/test_vae.py",
    "vibration/test_ensemble.py",
    "jobs/test_card.py",
    "jobs/test_runner.py",
    "monitoring/test_mqtt.py",
    "desktop/test_whole_job.py",
    "desktop/test_analysis.py",
]


def tools_for_tests(product: Product) -> Path:
    constraints = product.source / "constraints.txt"

    def fill(folder: Path) -> None:
        run(
            sys.executable, "-m", "pip", "install", "-c", constraints, f"--target={folder}", *_TOOLS
        )

    return cached("test-tools", (_TOOLS, constraints.read_text()), fill)


def try_out(archive: Path, source: Path, tools: Path) -> None:
    with stage("Tests: on the pruned runtime"):
        folder = emptied(CACHE / "tests-trial")
        run("tar", "-xf", archive, "-C", folder)
        home = folder / "faultlens"
        # Last on the path, so that what is installed always wins.
        place(home / "runtime" / LINUX.site_packages / "tools.pth", f"{tools}\n")
        report = run(
            *(home / "bin/faultlens-python", "-m", "pytest", "-q", "-p", "no:cacheprovider"),
            *(f"--basetemp={folder / 'temp'}", *(f"tests/{name}" for name in _TESTS)),
            cwd=source,
            env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        )
        print(" " * 10 + report.splitlines()[-1], flush=True)
