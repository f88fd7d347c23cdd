"""The Windows installers under Wine. What Wine itself lacks is mended here, not in the product."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

from faultlens_installer.checks.screen import (
    EXERCISE,
    photograph,
    photograph_demo,
    wait_until,
    window_titles,
)
from faultlens_installer.fetching import python_of
from faultlens_installer.targets import WINDOWS
from faultlens_installer.workbench import (
    CACHE,
    cached,
    emptied,
    files_under,
    place,
    require,
    run,
    sha256,
    stage,
)

_PREFIX = CACHE / "wine-trial"
_DRIVE = _PREFIX / "drive_c"
_PROFILE = _DRIVE / "users/operator"
_HOME = _PROFILE / "AppData/Local/FaultLens"
_WORK = _DRIVE / "Plant data 数据"
_MENU = "Microsoft/Windows/Start Menu/Programs/FaultLens.lnk"
_WINDOWS_KEY = r"Software\Microsoft\Windows\CurrentVersion"
_OWN_PATH = ";".join(rf"C:\Tools\number {n}" for n in range(100))  # longer than NSIS's strings
_IN_USE = 32
_ENVIRONMENT = {
    "WINEDEBUG": "fixme-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d",
    "KMP_AFFINITY": "disabled",
    "USER": "operator",
    "LC_ALL": "C.UTF-8",
}
# Rust's libraries ask for this, which Wine 8 has under an older name.
_SHIM = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"

# It keeps Wine's desktop alive. One that a command started would hold that command's pipes open.
_KEEPER = """
Target amd64-unicode
SilentInstall silent
OutFile "{out}"
Section
  System::Call "user32::GetDesktopWindow()"
  FileOpen $0 "C:\\desktop-is-up" w
  Sleep 100000000
SectionEnd
"""


def try_out(setup: Path, portable: Path, later_setup: Path) -> None:
    with stage("Wine: a fresh Windows"):
        _fresh_windows()
    folder = _PROFILE / "AppData/Local/Programs/FaultLens"
    with stage("Wine: silent install for one user"):
        _wine("reg", "add", r"HKCU\Environment", "/v", "Path", "/d", _OWN_PATH, "/f")
        _wine(setup, "/S", "/Monitor=1")
        _require_registered("HKCU", folder, _PROFILE / "AppData/Roaming" / _MENU, at_log_on=True)
        installed = files_under(folder)
    with stage("Wine: selftest"):
        _wine(folder / "faultlens.exe", "selftest")
    with stage("Wine: the pruned libraries"):
        _wine(folder / "runtime/python.exe", EXERCISE)
    with stage("Wine: the demo, from the Start menu"):
        _open("start", "/unix", _PROFILE / "AppData/Roaming" / _MENU, "--demo")
        photograph_demo(_HOME, "windows-demo")
        _require_no_console("faultlens.io.probe")
        _shut_down()
    with stage("Wine: monitoring resumes at log-on"):
        _resume_at_log_on(folder)
        _wine(later_setup, "/S", code=_IN_USE)
        _shut_down()
        require(files_under(folder) == installed, "running FaultLens changed its own folder")
    with stage("Wine: upgrade"):
        _upgrade(folder, later_setup)
    with stage("Wine: uninstall"):
        own_file = place(folder / "notes.txt", "the user's own")
        _uninstall(folder, leaving=[own_file.name])
        require(_OWN_PATH + "\n" in _query(r"HKCU\Environment"), "the PATH is not as it was")
    with stage("Wine: install for all users, and uninstall"):
        folder = _DRIVE / "Program Files/FaultLens"
        _wine(setup, "/S", "/AllUsers")
        _require_registered("HKLM", folder, _DRIVE / "ProgramData" / _MENU, at_log_on=False)
        _wine("cmd", "/c", "faultlens --version")
        _uninstall(folder, leaving=[])
        require(not folder.exists(), "the folder is left")
    with stage("Wine: the portable zip"):
        _try_portable(portable)


def _fresh_windows() -> None:
    for name in ("FAULTLENS_HOME", "QT_QPA_PLATFORM"):
        os.environ.pop(name, None)
    os.environ.update(_ENVIRONMENT)
    runtime = python_of(WINDOWS) / "ucrtbase.dll"

    def fill(prefix: Path) -> None:
        os.environ["WINEPREFIX"] = str(prefix)
        _open("wineboot", "--init").wait()
        _open("winecfg", "-v", "win10").wait()
        run("wineserver", "--wait")
        system = prefix / "drive_c/windows/system32"
        place(system / runtime.name, runtime.read_bytes())
        shim = place(prefix / "shim.def", _SHIM)
        run("ld", "-m", "i386pep", "--shared", "-e0", "-o", system / "bcryptprimitives.dll", shim)
        run("makensis", "-", input=_KEEPER.format(out=system / "keeper.exe"))

    inputs = run("wine", "--version"), sha256(runtime), _ENVIRONMENT, _SHIM, _KEEPER
    base = cached("wine", inputs, fill)
    run("cp", "--archive", "--no-target-directory", base, emptied(_PREFIX))
    os.environ["WINEPREFIX"] = str(_PREFIX)
    os.chdir(emptied(_WORK))
    _boot()


def _boot() -> None:
    subprocess.run(["wineserver", "--persistent"], check=True)
    (sign := _DRIVE / "desktop-is-up").unlink(missing_ok=True)
    _open("keeper.exe")
    wait_until(sign.exists, "Wine did not start")


def _shut_down() -> None:
    run("wineserver", "--kill")
    run("wineserver", "--wait")
    _boot()


def _wine(*words: object, code: int = 0) -> str:
    return run("wine", *words, code=code, timeout=300)


def _open(*words: object) -> "subprocess.Popen[bytes]":
    nowhere = subprocess.DEVNULL
    command = ["wine", *map(str, words)]
    return subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)


def _query(key: str) -> str:
    """Empty if there is no such key."""
    done = subprocess.run(["wine", "reg", "query", key, "/s"], capture_output=True, text=True)
    return "" if done.returncode else done.stdout


def _as_windows(path: Path) -> str:
    return "C:\\" + "\\".join(path.relative_to(_DRIVE).parts)


def _require_registered(hive: str, folder: Path, shortcut: Path, at_log_on: bool) -> None:
    app = f'"{_as_windows(folder)}\\faultlens-desktop.exe"'
    classes = rf"{hive}\Software\Classes"
    require(shortcut.exists(), "there is no Start menu entry")
    require(
        _as_windows(folder) in _query(rf"{hive}\{_WINDOWS_KEY}\Uninstall\FaultLens"), "unlisted"
    )
    require("FaultLens.Archive" in _query(rf"{classes}\.h5"), "not offered for HDF5")
    require(f'{app} "%1"' in _query(rf"{classes}\FaultLens.Archive"), "it cannot open HDF5")
    require((app in _query(rf"{hive}\{_WINDOWS_KEY}\Run")) == at_log_on, "wrong at log-on")
    if hive == "HKCU":  # too long for Wine to search
        path = f"{_OWN_PATH};{_as_windows(folder)}\n"
        require(path in _query(r"HKCU\Environment"), "the PATH is wrong")


def _processes() -> list[str]:
    listed = run("ps", "-e", "-ww", "-o", "args=")
    return [line for line in listed.splitlines() if ".exe" in line and "<defunct>" not in line]


def _require_no_console(child: str) -> None:
    running = _processes()
    require(any("pythonw.exe" in line and child in line for line in running), f"no {child} runs")
    consoles = [line for line in running if "conhost" in line and "--headless" not in line]
    require(not consoles, f"a console is open: {consoles}")


def _events(folder: Path) -> str:
    _wine(folder / "faultlens.exe", "events", "--out", "events.csv")
    return Path("events.csv").read_text("utf-8")


def _resume_at_log_on(folder: Path) -> None:
    _wine(folder / "faultlens.exe", "asset", "Pump", "--source", "demo:storm", "--start")
    _open("wineboot")  # which runs what is to start at log-on
    wait_until(window_titles, "the app did not open at log-on")
    wait_until(lambda: ",Pump," in _events(folder), "the monitor stored no event")
    photograph("windows-log-on")
    _require_no_console("multiprocessing")


def _user_data() -> dict[str, str]:
    return {file: sha256(_HOME / file) for file in files_under(_HOME)}


def _upgrade(folder: Path, later_setup: Path) -> None:
    version, events = _wine(folder / "faultlens.exe", "--version"), _events(folder)
    outdated = place(folder / "runtime/Lib/site-packages/faultlens/outdated.py", "")
    data = _user_data()
    _wine(later_setup, "/S")
    require(_user_data() == data, "the upgrade changed the user's data")
    require(not outdated.exists(), "the upgrade left an old file")
    require(_wine(folder / "faultlens.exe", "--version") != version, "the version is the old one")
    require(_events(folder) == events, "the events differ after the upgrade")
    _require_registered("HKCU", folder, _PROFILE / "AppData/Roaming" / _MENU, at_log_on=True)


def _uninstall(folder: Path, leaving: list[str]) -> None:
    data = _user_data()
    _wine(folder / "uninstall-faultlens.exe", "/S")  # it goes on from a copy of itself
    wait_until(
        lambda: not any("Un_" in line or "Un.exe" in line for line in _processes()), "no end"
    )
    require(files_under(folder) == leaving, f"left behind: {files_under(folder)[:9]}")
    require(not list(_DRIVE.glob(f"**/{_MENU}")), "the Start menu entry is left")
    require(data and _user_data() == data, "uninstalling changed the user's data")
    _shut_down()  # which writes the registry out
    for hive in ("system.reg", "user.reg"):
        lines = (_PREFIX / hive).read_text().splitlines()
        left = [line for line in lines if "faultlens" in line.casefold() and "Z:" not in line]
        require(not left, f"left in the registry: {left}")


def _try_portable(portable: Path) -> None:
    with zipfile.ZipFile(portable) as archive:
        archive.extractall(_WORK)
    folder = _WORK / "FaultLens"
    _wine(folder / "faultlens.exe", "demo", "--out", "demo", "--seconds", 2, "--records", 20)
    _wine(folder / "faultlens.exe", "info", "missing.h5", code=2)
    shutil.rmtree(_HOME)
    _open(folder / "faultlens-desktop.exe", r"demo\simulated-plant.h5")

    def is_recent() -> bool:
        return any(b"simulated-plant.h5" in file.read_bytes() for file in _HOME.glob("*.ini"))

    wait_until(is_recent, "the app did not open the archive")
