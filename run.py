"""Set FaultLens up in .venv, then open the demo plant or run the tests. Needs only Python."""

import argparse
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SUPPORTED = ((3, 11), (3, 12), (3, 13))
SIDE_BY_SIDE = "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"
QT_CHECK = "import sys, faultlens_desktop.app.system as system; sys.exit(system.what_qt_lacks())"


def run(*command: object, mend: str = "") -> None:
    code = subprocess.call([str(word) for word in command], cwd=ROOT)
    if code:
        sys.exit(mend or code)


def install(extras: str) -> None:
    """Does nothing once these requirements are in place, and so then needs no network."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(wanted + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / "faultlens-installed.txt"
    if (
        PYTHON.exists()
        and stamp.exists()
        and stamp.read_text() in (digest + extras, digest + "[dev]")
    ):
        return
    print(f"Installing FaultLens into {VENV}. The first time takes a few minutes.", flush=True)
    venv_mend = "No virtual environment could be made. On Debian or Ubuntu, install python3-venv."
    run(sys.executable, "-m", "venv", VENV, mend=venv_mend)
    run(
        PYTHON,
        "-m",
        "pip",
        "install",
        "--constraint",
        "constraints.txt",
        "--editable",
        "." + extras,
    )
    stamp.write_text(digest + extras)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("demo", "test"))
    parser.add_argument("rest", nargs=argparse.REMAINDER, help="passed on to the app or to pytest")
    options = parser.parse_args()
    if sys.version_info[:2] not in SUPPORTED:
        sys.exit(f"FaultLens needs Python 3.11, 3.12 or 3.13. This is {sys.version.split()[0]}.")
    if options.action == "demo":
        install("")
        run(PYTHON, "-m", "faultlens_desktop", "--demo", *options.rest)
    else:
        install("[dev]")
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        run(PYTHON, "-c", QT_CHECK)
        run(PYTHON, "-m", "pytest", *(options.rest or SIDE_BY_SIDE))


if __name__ == "__main__":
    main()
