"""Times every feature on simulated inputs, beside a peer or a limit from the same run.

Run it on an idle machine with 4 GB of temporary space. It exits 1 if a target is missed.
"""

import argparse
import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import traceback
import warnings
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from printing import described, line

SECTIONS = sorted(
    path.stem.removesuffix("_speed") for path in Path(__file__).parent.glob("*_speed.py")
)


def read_options():
    parser = argparse.ArgumentParser("python tests/benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies every input's size")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: fresh")
    parser.add_argument("--json", type=Path, metavar="OUT", help="also save the rows")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    return options


def lacks_a_display():
    named = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(os.environ)
    return sys.platform == "linux" and not named


def with_growth(rows):
    """A row that has no peer is set beside the same feature at the size before."""
    earlier = {}
    for row in rows:
        first = earlier.setdefault((row.feature, row.way), row)
        before = first.ours.named(f"its figure on {first.size}")
        yield row if row.beside or first.size == row.size else replace(row, beside=before)


def run(options, folder):
    from inputs import Inputs

    from faultlens.api import Notice

    for package in ("faultlens", "faultlens_desktop"):  # as installing does
        compileall.compile_dir(find_spec(package).submodule_search_locations[0], quiet=1)
    warnings.simplefilter("ignore", Notice)
    os.environ["FAULTLENS_HOME"] = str(folder / "home")
    inputs, rows, broken = Inputs(folder, options.seed, options.scale), [], []
    print(f"Simulated inputs, seed {options.seed}, scale {options.scale:g}, {os.cpu_count()} cores")
    for section in options.sections or SECTIONS:
        print(f"\n{section}", flush=True)
        began = time.perf_counter()
        try:
            for row in with_growth(import_module(f"{section}_speed").rows(inputs)):
                rows.append((section, row))
                print(line(row), flush=True)
        except Exception:  # noqa: BLE001  the other sections are still worth their time
            traceback.print_exc()
            broken.append(section)
        print(f"  ({section} took {time.perf_counter() - began:.0f} s)", flush=True)
    return rows, broken


def main():
    options = read_options()
    if lacks_a_display():
        screen = "xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24"
        return subprocess.call([*screen, sys.executable, *sys.argv])
    with tempfile.TemporaryDirectory() as folder:
        rows, broken = run(options, Path(folder))
    targets = [row for _, row in rows if row.at_most is not None]
    missed = [row for row in targets if row.is_missed]
    print(f"\n{len(targets) - len(missed)} of {len(targets)} targets met")
    for row in missed:
        print(line(row))
    for section in broken:
        print(f"  BROKEN: {section} did not run to its end")
    if options.json:
        saved = {"seed": options.seed, "scale": options.scale, "broken": broken}
        saved["rows"] = [{"section": section, **described(row)} for section, row in rows]
        options.json.write_text(json.dumps(saved, indent=1), encoding="utf-8")
    return 1 if missed or broken else 0


if __name__ == "__main__":
    sys.exit(main())
